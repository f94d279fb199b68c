"""The method `update-rates`: local incidence and mortality, from tables or from the cohort itself."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import frozen

from riskbench.columns import Categories, FloatArray, IntArray
from riskbench.dataset import Dataset, Outcome, Status
from riskbench.engines.local_rates import LocalRatesModel, birthdays, cumulative_hazard
from riskbench.engines.projection import NOISE
from riskbench.engines.rates import Rates
from riskbench.engines.relative_risk import RelativeRiskNumbers
from riskbench.engines.schedule import YEARS
from riskbench.engines.wrapping import wrapped
from riskbench.errors import InputError
from riskbench.fit.fitter import Fit, FitData, instead_of
from riskbench.fit.methods.updating import Updater, UpdateSettings
from riskbench.fit.terms import require_someone
from riskbench.model import Model
from riskbench.parallel import run_all
from riskbench.stats.intervals import t_quantile
from riskbench.stats.regression.estimates import CONFIDENCE, printed
from riskbench.stats.statistic import Statistic
from riskbench.stats.uncertainty import Clusters, uncertainty

EVENTS_TO_A_BAND, MOST_BANDS = 100, 10
PER = 100_000
_ROWS_AT_ONCE = 50_000


@frozen(kw_only=True)
class RatesSettings(UpdateSettings):
    incidence: Rates | str | None = None
    mortality: Rates | str | None = None
    """Each is a block of rates; or a file, for a model that has an option of that name."""
    bands: tuple[int, ...] | None = None
    """For rates from the cohort: the lower limits of every band of age but the first."""

    def __attrs_post_init__(self) -> None:
        if self.bands is not None and (self.incidence or self.mortality):
            raise self.place.at("bands").error("`bands` is for rates from the cohort, and tables are given")
        if any(low >= high for low, high in pairwise(self.bands or ())):
            raise self.place.at("bands").error("expected rising ages")


@frozen(eq=False)
class _PersonYears:
    """Follow-up split by attained age, at the ages that the model covers. Arrays are by year and person."""

    ages: IntArray
    years: FloatArray
    expected: FloatArray
    """The model's cumulative hazard over those years."""
    status: IntArray
    excluded: Categories

    def within(self, low: int, high: int, status: Status) -> FloatArray:
        """Each person's events of this status in a band of age, and their expected count or person-years."""
        band = (self.ages >= low) & (self.ages < high)
        exposure = self.expected if status == Status.EVENT else self.years / PER
        return np.array(
            [np.sum(band & (self.status == status), axis=0), np.einsum("sp,sp->p", band, exposure)]
        )


class UpdateRates(Updater[RatesSettings]):
    name = "update-rates"
    settings_type = RatesSettings

    def without_cohort(self) -> Fit | None:
        if not (self.settings.incidence or self.settings.mortality):
            return None
        return self.updated(self._from_tables(), details={"rates": "from tables, without a cohort"})

    def fit(self, data: FitData) -> Fit:
        if found := self.without_cohort():
            return found
        self._require_hazards()
        if data.outcome.time is None:
            raise InputError("rates from the cohort need follow-up times; or give tables under `incidence`")
        return self._from_cohort(data)

    def _require_hazards(self) -> None:
        if "net" not in self.model.kinds or "age" not in self.model.spec.inputs:
            raise InputError(
                f"{self.model.spec.name} gives no net risk from a person's `age`, so it has no rates; "
                "use update-intercept or update-slope"
            )

    def _from_tables(self) -> dict[str, Any]:
        settings, parent, numbers = self.settings, self.model.spec, self.model.numbers
        given = {key: node for key in ("incidence", "mortality") if (node := settings.place.node.child(key))}
        files = {key: node for key, node in given.items() if isinstance(node.value, str)}
        for key in files:
            if key not in parent.options:
                raise settings.place.at(key).error("expected the keys source, status, per and table")
        spec: dict[str, Any] = {"options": {key: {"default": node} for key, node in files.items()}}
        blocks = {key: node.value for key, node in given.items() if isinstance(node.value, dict)}
        if "incidence" in blocks and not (
            isinstance(numbers, RelativeRiskNumbers) and numbers.standardise != "none"
        ):
            advice = "name a file in its own format" if "incidence" in parent.options else "leave it out"
            raise settings.place.at("incidence").error(
                f"{parent.name} has no block of population incidence to replace; {advice}"
            )
        if isinstance(numbers, RelativeRiskNumbers):
            own, changes = parent.place.at("numbers"), {}
            if "incidence" in blocks:
                changes["incidence"] = instead_of(own.node.child("incidence"), blocks["incidence"])
            if "mortality" in blocks:
                changes["competing"] = {
                    name: None for name, rates in numbers.competing.items() if not rates.scaled
                }
                changes["competing"]["death"] = instead_of(
                    own.at("competing", "death").node, blocks["mortality"]
                )
            return spec | {"numbers": changes}
        if blocks:
            self._require_hazards()
            return spec | wrapped(parent, LocalRatesModel.engine, "Local mortality", blocks)
        return spec

    def _from_cohort(self, data: FitData) -> Fit:
        size, outcome, cuts = len(data.inputs), data.outcome, self.settings.bands
        batches = np.split(np.arange(size), range(_ROWS_AT_ONCE, size, _ROWS_AT_ONCE))
        tasks = [(data.inputs[rows], outcome[rows]) for rows in batches]
        person_years = run_all(partial(_person_years, self.model), tasks, label="Expected events")
        excluded = sum((Counter(batch.excluded.counts()) for batch in person_years), Counter[str]())
        if excluded.total() == size:
            require_someone(person_years[0].excluded)

        ratios = _by_band(person_years, Status.EVENT, cuts, data)
        tables, update = {"incidence_ratios": ratios}, {"incidence_ratio": _table(ratios, "ratio")}
        if outcome.competing:
            names = {"expected": "person_years_in_100000s", "ratio": "rate"}
            tables["mortality"] = rates = [
                {names.get(key, key): value for key, value in row.items()}
                for row in _by_band(person_years, Status.COMPETING, cuts, data)
            ]
            source = "Competing events over person-years in the cohort"
            update["mortality"] = {
                "source": source,
                "status": "derived",
                "per": PER,
                "table": _table(rates, "rate"),
            }
        counted = sum(np.count_nonzero(batch.status == Status.EVENT) for batch in person_years)
        scored = np.concatenate([batch.excluded.codes < 0 for batch in person_years])
        source = "Events in the cohort over those expected from the base model, by attained age"
        return self.updated(
            wrapped(self.model.spec, LocalRatesModel.engine, source, update),
            tables=tables,
            left_out=excluded,
            details={
                "events": str(counted),
                "events beyond the model's ages": str(data.event[scored].sum() - counted),
            },
            horizon=1,
        )


def _person_years(model: Model[Any], people: tuple[Dataset, Outcome]) -> _PersonYears:
    """A year of age counts only if the model covers all of it, whatever happens to the person in it."""
    data, outcome = people
    assert outcome.time is not None
    ages, ends = birthdays(data.numbers("age"), outcome.time)
    prediction = model.predict(data, [*ends, outcome.time], "net")
    hazards, reasons = cumulative_hazard(prediction.values), prediction.reasons
    covered, stays = np.isfinite(hazards[:-1]), ends < outcome.time - NOISE
    years, expected = (
        np.where(covered, np.diff(np.where(stays, by_birthday, at_exit), axis=0, prepend=0), 0)
        for by_birthday, at_exit in ((ends, outcome.time), (hazards[:-1], hazards[-1]))
    )
    leaves = np.arange(len(ends))[:, None] == stays.sum(axis=0)
    status = np.where(leaves & covered, outcome.status, Status.CENSORED).astype(np.int8)
    excluded = Categories(np.where(covered[0], -1, reasons.codes), reasons.levels)
    return _PersonYears(ages, years, expected, status, excluded)


def _by_band(
    person_years: Sequence[_PersonYears], status: Status, cuts: Sequence[int] | None, data: FitData
) -> list[dict[str, Any]]:
    """Events over the model's hazard, or competing events over person-time, in each band of age.

    The 95% confidence interval allows for weights and clusters.
    """
    at_events = np.sort(np.concatenate([batch.ages[batch.status == status] for batch in person_years]))
    seen = np.concatenate(
        [np.unique(batch.ages[(batch.years > 0) | (batch.status > 0)]) for batch in person_years]
    )
    first, last = int(seen.min(initial=YEARS)), int(seen.max(initial=0)) + 1
    if cuts is None:
        count = int(np.clip(len(at_events) // EVENTS_TO_A_BAND, 1, MOST_BANDS))
        quantiles = at_events[np.arange(1, count) * len(at_events) // count]
        cuts = np.unique(quantiles[quantiles > at_events.min(initial=last)]).tolist()
    outcome = data.outcome
    weight, rows = 1.0 if outcome.weight is None else outcome.weight, []
    for low, high in pairwise([first, *(cut for cut in cuts if first < cut < last), last]):
        observed, expected = weight * np.hstack([batch.within(low, high, status) for batch in person_years])
        what = "events" if status == Status.EVENT else "competing events"
        if not (observed.any() and expected.any()):
            raise InputError(
                f"there are no {what} from age {low} to {high}, or none expected; widen the `bands`"
            )
        if np.count_nonzero(observed) < min(data.fewest, len(at_events)):
            raise InputError(
                f"there are fewer than {data.fewest} {what} from age {low} to {high}, which the spec would "
                "show; widen the `bands`, or add `suppress_below: 0` to the fit file"
            )
        ratio = observed.sum() / expected.sum()
        clusters = None if outcome.cluster is None else Clusters.of(outcome.cluster, expected)
        error = uncertainty(
            Statistic(ratio, (observed - ratio * expected) / expected.sum()), clusters, log=True
        )
        margin = np.exp(t_quantile(CONFIDENCE, error.freedom) * error.corrected_se)
        counts = {"from_age": low, "to_age": high, "observed": observed.sum(), "expected": expected.sum()}
        rows.append(counts | {"ratio": ratio, "lower": ratio / margin, "upper": ratio * margin})
    return rows


def _table(rows: list[dict[str, Any]], name: str) -> Any:
    return [
        ["from_age", "to_age", name],
        *([row["from_age"], row["to_age"], printed(row[name])] for row in rows),
    ]
