"""The method `update-rates`: local incidence and mortality, from tables or from the cohort itself."""

from itertools import pairwise
from typing import Any

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, Categories, FloatArray, IntArray
from riskbench.dataset import Outcome, Status
from riskbench.engines.projection import NOISE
from riskbench.engines.rates import Rates
from riskbench.engines.relative_risk import RelativeRiskNumbers
from riskbench.errors import InputError
from riskbench.fit.design import require_events, require_someone
from riskbench.fit.estimates import Z_95, printed
from riskbench.fit.fitter import Fit, FitData, instead_of
from riskbench.fit.local_rates import LocalRatesModel, birthdays, cumulative_hazard
from riskbench.fit.updating import Updater, UpdateSettings
from riskbench.fit.wrapping import wrapped
from riskbench.model import Model

EVENTS_TO_A_BAND, MOST_BANDS = 100, 10
PER = 100_000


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
class _Experience:
    """What a cohort lived through at the ages that the model covers. By year of age and person."""

    ages: IntArray
    years: FloatArray
    expected: FloatArray
    """The model's hazard over those years."""
    status: IntArray


class UpdateRates(Updater[RatesSettings]):
    name = "update-rates"
    settings_type = RatesSettings

    def fit(self, data: FitData) -> Fit:
        settings = self.settings
        if settings.incidence or settings.mortality:
            return self.updated(
                self._from_tables(), details={"rates": "from tables; the cohort played no part"}
            )
        self._require_hazards()
        if data.outcome.time is None:
            raise InputError("rates from the cohort need follow-up times; or give tables under `incidence`")
        return self._from_cohort(data, data.outcome.time)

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

    def _from_cohort(self, data: FitData, time: FloatArray) -> Fit:
        lived, left_out = _experience(self.model, data, time)
        events, deaths = (lived.status == status for status in (Status.EVENT, Status.COMPETING))
        require_events(events.any(axis=0))
        ratios = _by_band(lived, events, lived.expected, self.settings.bands, data.outcome, "events")
        tables, update = {"incidence_ratios": ratios}, {"incidence_ratio": _table(ratios, "ratio")}
        if data.outcome.competing:
            rates = _by_band(
                lived, deaths, lived.years / PER, self.settings.bands, data.outcome, "competing events"
            )
            names = {"expected": "person_years_in_100000s", "ratio": "rate"}
            tables["mortality"] = [
                {names.get(key, key): value for key, value in row.items()} for row in rates
            ]
            source = "Competing events over person-years in the cohort"
            table = _table(tables["mortality"], "rate")
            update["mortality"] = {"source": source, "status": "derived", "per": PER, "table": table}
        source = "Events in the cohort over those expected from the model beneath, by attained age"
        return self.updated(
            wrapped(self.model.spec, LocalRatesModel.engine, source, update),
            tables=tables,
            left_out=left_out.counts(),
            details={
                "events": str(events.sum()),
                "events beyond the model's ages": str(data.event[left_out.codes < 0].sum() - events.sum()),
            },
            horizon=1,
        )


def _experience(model: Model[Any], data: FitData, time: FloatArray) -> tuple[_Experience, Categories]:
    """A year of age counts only if the model covers all of it, whatever happens to the person in it."""
    ages, years = birthdays(data.inputs.numbers("age"), time)
    prediction = model.predict(data.inputs, [*years, time], "net")
    *by_birthday, at_exit = prediction.values
    left_out = Categories(
        np.where(np.isnan(by_birthday[0]), prediction.reasons.codes, -1), prediction.reasons.levels
    )
    require_someone(left_out)

    # Each step's row of risks, and of birthdays, is turned into its part of the answer, to spare memory.
    status, present = np.full(ages.shape, Status.CENSORED, dtype=np.int8), np.ones(len(time), dtype=bool)
    start = accrued = np.zeros(len(time))
    for step, risk in enumerate(by_birthday):
        stays, counts = years[step] < time - NOISE, present & ~np.isnan(risk)
        end, hazard = np.where(stays, years[step], time), cumulative_hazard(np.where(stays, risk, at_exit))
        years[step], risk[:] = np.where(counts, end - start, 0), np.where(counts, hazard - accrued, 0)
        status[step, counts & ~stays] = data.outcome.status[counts & ~stays]
        start, accrued, present = end, hazard, counts & stays
    return _Experience(ages, years, prediction.values[:-1], status), left_out


def _by_band(
    lived: _Experience,
    ended: BoolArray,
    exposure: FloatArray,
    cuts: tuple[int, ...] | None,
    outcome: Outcome,
    what: str,
) -> list[dict[str, Any]]:
    """Events over exposure in each band of age, with a 95% interval that allows for weights and clusters."""
    ages, at_events = lived.ages[(lived.years > 0) | ended], lived.ages[ended]
    first, last = int(ages.min()), int(ages.max()) + 1
    if cuts is None:
        count = int(np.clip(len(at_events) // EVENTS_TO_A_BAND, 1, MOST_BANDS))
        quantiles = np.sort(at_events)[np.arange(1, count) * len(at_events) // count]
        cuts = tuple(np.unique(quantiles[quantiles > at_events.min(initial=last)]).tolist())
    weight, rows = 1.0 if outcome.weight is None else outcome.weight, []
    for low, high in pairwise([first, *(cut for cut in cuts if first < cut < last), last]):
        within = (lived.ages >= low) & (lived.ages < high)
        observed, expected = (weight * np.sum(each, axis=0, where=within) for each in (ended, exposure))
        if not (observed.any() and expected.any()):
            raise InputError(
                f"there are no {what} from age {low} to {high}, or none expected; widen the `bands`"
            )
        ratio = observed.sum() / expected.sum()
        residuals = observed - ratio * expected
        residuals = residuals if outcome.cluster is None else np.bincount(outcome.cluster, residuals)
        margin = np.exp(Z_95 * np.linalg.norm(residuals) / observed.sum())
        counts = {"from_age": low, "to_age": high, "observed": observed.sum(), "expected": expected.sum()}
        rows.append(counts | {"ratio": ratio, "lower": ratio / margin, "upper": ratio * margin})
    return rows


def _table(rows: list[dict[str, Any]], name: str) -> Any:
    return [
        ["from_age", "to_age", name],
        *([row["from_age"], row["to_age"], printed(row[name])] for row in rows),
    ]
