"""From hazards and a relative risk to the risk by a horizon, with or without competing events."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import Categories, FloatArray, IntArray, is_unknown
from riskbench.config.printed import parse_number
from riskbench.config.tree import Place
from riskbench.dataset import Dataset
from riskbench.engines.rates import Attributable, CompetingRates, Hazards, Rates, Rule
from riskbench.engines.schedule import YEARS, group_of, year_of
from riskbench.engines.variables import Variables
from riskbench.model import Computed, Years
from riskbench.spec.schema import Kind

NOISE = 1e-9
"""Years by which rounding may carry an age past the end of the rates."""
_MAX_LOG_RATIO = 500  # the event is certain long before this, and exp does not yet overflow
_ROWS_AT_ONCE = 16_384  # so that a step's arrays stay in the processor's cache


@frozen(kw_only=True, slots=False)
class ProjectionNumbers:
    """The part of a spec's `numbers` that gives a population's rates. Subclass it to add keys.

    The fields are those keys, which are filled in when the spec is read.
    """

    incidence: Rates
    """The rates of the event, by age."""
    competing: Mapping[str, CompetingRates] = Factory(dict)
    """The rates of each competing event, by age."""
    attributable: Attributable | None = None
    """The attributable fraction, which turns the incidence into a baseline hazard."""
    integration: Rule = "exact"
    """The rule by which hazards become a risk: `exact`, `yearly` or `icare`."""
    update_at: tuple[str, ...] = ()
    """The ages at which the relative risk is recomputed; or `never`, or `yearly`."""
    place: Place = Place()
    """Where the block stands in its file, for messages."""


class Projection:
    """Turns relative risks and a population's rates into risks by a horizon, for an engine to build on.

    Args:
        numbers: The rates.
        variables: The variables by which they may be split, such as `Predictor.variables`.
    """

    def __init__(self, numbers: ProjectionNumbers, variables: Variables) -> None:
        self.rule = numbers.integration
        self.hazards = Hazards.of(
            numbers.incidence, numbers.competing, numbers.attributable, variables, self.rule
        )
        self._updates = np.append(_update_ages(numbers), np.inf)

    def entry_ages(self, data: Dataset) -> FloatArray:
        """Give the ages from which risk is projected.

        Args:
            data: People with an `age`.

        Returns:
            Exact ages; or ages at the last birthday, under the rules that step by whole years.
        """
        ages = data.numbers("age")
        return ages if self.rule == "exact" else np.floor(ages + NOISE)

    def log_baseline_share(self, data: Dataset) -> FloatArray:
        """Relate the baseline hazard to the population's incidence.

        Args:
            data: People with an `age`, and the variables by which the rates are split.

        Returns:
            The log of their ratio, at each person's age of entry.
        """
        share = self.hazards.baseline_share[group_of(data, self.hazards.keys), year_of(self.entry_ages(data))]
        with np.errstate(divide="ignore"):
            return np.log(share)

    def risks(
        self,
        data: Dataset,
        horizons: Sequence[Years],
        kind: Kind,
        log_ratios: FloatArray,
        updated: Callable[[Dataset], FloatArray] | None = None,
    ) -> Computed:
        """Project risks from the age of entry.

        Args:
            data: People with an `age`, and the variables by which the rates are split.
            horizons: In years, each one number or one for each row.
            kind: `absolute` allows for competing events, and `net` does not.
            log_ratios: The log relative risks at entry.
            updated: Recomputes them for the people who reach an age in `update_at`, which is then their
                `age`.

        Returns:
            The risks, with a reason where the rates do not cover a person. Under the rule `icare` a risk can
            exceed 1 at enormous ratios, and is not capped here.
        """
        steps = _Steps(self.hazards, self.rule, kind)
        groups, ages = group_of(data, self.hazards.keys), self.entry_ages(data)
        first, last = steps.first[groups], steps.last[groups]
        ends = np.array([ages + years for years in horizons])
        covered = (ages >= first) & (ends <= last + NOISE)
        ends = np.where(covered, np.minimum(ends, last), -np.inf)

        risks, survival = np.zeros(ends.shape), np.ones(ends.shape)
        risks[:, np.isnan(log_ratios)] = np.nan
        lost = np.zeros(len(data), dtype=bool)
        rows: slice | IntArray = slice(None)
        starts, updates = ages, self._updates if updated else self._updates[-1:]
        while True:
            stops = updates[np.searchsorted(updates[:-1], starts, side="right")]
            ratios = np.exp(np.minimum(log_ratios, _MAX_LOG_RATIO))
            for horizon, end in enumerate(ends[:, rows]):
                risk, surviving = steps.advance(groups[rows], starts, np.minimum(end, stops), ratios)
                risks[horizon, rows] += np.where(end > starts, survival[horizon, rows] * risk, 0)
                survival[horizon, rows] *= surviving
            going_on = np.flatnonzero(ends[:, rows].max(axis=0) > stops)
            if not (updated and going_on.size):
                break
            rows, starts = np.arange(len(data))[rows][going_on], stops[going_on]
            log_ratios = updated(data[rows].with_columns({"age": starts}))
            lost[rows] |= np.isnan(log_ratios)

        refusals = {
            f"the rates need {name}, which is unknown": is_unknown(data.columns[name])
            for name in self.hazards.keys
        }
        if (missed := ~covered.all(axis=0)).any():
            for low, high in sorted(set(zip(steps.first[:-1], steps.last[:-1], strict=True))):
                alike = (first == low) & (last == high)
                refusals[f"the rates cover only ages {low:g} to {high:g}"] = missed & alike
        refusals["the relative risk cannot be worked out at a later age"] = lost
        return Computed(np.where(covered, risks, np.nan), Categories.first_of(refusals, len(data)))


class _Steps:
    """The hazards in pieces of age, within each of which they are constant."""

    def __init__(self, hazards: Hazards, rule: Rule, kind: Kind) -> None:
        self.rule = rule
        own = hazards.incidence * hazards.baseline_share
        others = [hazards.scaled, hazards.competing] if kind == "absolute" else [own * 0, own * 0]
        rates = np.array([own, own + others[0] * hazards.baseline_share, others[1]])
        known = np.isfinite(rates.sum(axis=0))
        self.first = known.argmax(axis=1).astype(np.float64)
        self.last = np.where(known.any(axis=1), self.first + known.sum(axis=1), -1)
        rates = np.where(known, rates, 0)
        begins = np.append(True, np.diff(rates).any(axis=(0, 1)) | (rule != "exact"))
        self.piece_of_year = np.cumsum(begins) - 1
        self.stops = np.append(np.flatnonzero(begins)[1:], np.inf)
        self.rates = rates[:, :, begins].reshape(3, -1)
        """Three rows: the event's hazard, the total that the relative risk multiplies, and the rest."""

    def advance(
        self, groups: IntArray, starts: FloatArray, ends: FloatArray, ratios: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """The chance of the event between two ages, and of no event of any kind."""
        risks, survival = np.zeros(len(starts)), np.ones(len(starts))
        with np.errstate(invalid="ignore", over="ignore"):
            for at in range(0, len(starts), _ROWS_AT_ONCE):
                rows = slice(at, at + _ROWS_AT_ONCE)
                ages, end, ratio = starts[rows], np.maximum(ends[rows], starts[rows]), ratios[rows]
                pieces, offsets = self.piece_of_year[year_of(ages)], groups[rows] * len(self.stops)
                crossed = self.piece_of_year[year_of(np.ceil(end) - 1)] - pieces
                for _ in range(1 + np.max(crossed, where=end > ages, initial=0)):
                    reached = np.minimum(self.stops.take(pieces, mode="clip"), end)
                    cells = offsets + pieces
                    own, scaled, unscaled = (rates.take(cells, mode="clip") for rates in self.rates)
                    event, surviving = _step(
                        self.rule, own * ratio, scaled * ratio + unscaled, reached - ages
                    )
                    risks[rows] += survival[rows] * event
                    survival[rows] *= surviving
                    ages, pieces = reached, pieces + 1
        return risks, survival


def _step(rule: Rule, own: FloatArray, total: FloatArray, years: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The chance of the event in one piece, and of no event, from its hazard and that of all events."""
    if rule == "icare":
        return own * years, np.exp(-total * years)
    leaving = -np.expm1(-total * years) if rule == "exact" else np.minimum(total * years, 1)
    return leaving * own / np.maximum(total, np.finfo(float).tiny), 1 - leaving


def _update_ages(numbers: ProjectionNumbers) -> FloatArray:
    if numbers.update_at in (("never",), ("yearly",)):
        return np.arange(float(YEARS if numbers.update_at == ("yearly",) else 0))
    try:
        ages = np.unique([parse_number(age) for age in numbers.update_at])
        if np.all((ages % 1 == 0) & (ages >= 0) & (ages <= YEARS)):
            return ages
    except ValueError:
        pass
    found = ", ".join(numbers.update_at)
    raise numbers.place.at("update_at").error(
        f"found {found}, expected whole ages such as [50], never or yearly"
    )
