"""The engine of a model whose hazard is scaled by age to local incidence, with local mortality if given."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import Categories, FloatArray, IntArray
from riskbench.dataset import Dataset
from riskbench.engines.projection import NOISE
from riskbench.engines.rates import Rates
from riskbench.engines.schedule import YEARS, Schedule, SpecTable, group_of, year_of
from riskbench.engines.variables import Variables
from riskbench.fit.wrapping import Layers, Update, Wrapper
from riskbench.model import Computed, Years
from riskbench.spec.expression import Expression
from riskbench.spec.schema import Kind, Spec


@frozen(kw_only=True)
class LocalRates(Update):
    incidence_ratio: SpecTable | None = None
    """Columns `from_age`, `to_age` and `ratio`, and any inputs that it is split by."""
    mortality: Rates | None = None
    """Of all competing events. Default: those of the model beneath."""


def birthdays(ages: FloatArray, years: FloatArray) -> tuple[IntArray, FloatArray]:
    """By step and person: each year of age that is lived in within so many years, and when it ends."""
    first = np.floor(ages + NOISE)
    steps = np.fmin(np.fmax.reduce(np.ceil(ages + years - NOISE) - first, initial=1), YEARS)
    lived = first + np.arange(steps, dtype=np.float64)[:, None]
    return year_of(lived), np.nan_to_num(lived + 1 - ages)


def cumulative_hazard(net_risk: FloatArray) -> FloatArray:
    return -np.log1p(-np.minimum(net_risk, 1 - 1e-16))


class LocalRatesModel(Wrapper[LocalRates]):
    """Within each year of age, the hazards are taken to be constant."""

    engine = "local_rates"
    update_type = LocalRates

    def __init__(self, spec: Spec, numbers: Layers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        if "net" not in self.inner.kinds or "age" not in spec.inputs:
            raise self.update.place.error("local rates need a model that gives net risk, and its input `age`")
        variables, table, mortality = (
            Variables(spec.inputs),
            self.update.incidence_ratio,
            self.update.mortality,
        )
        self._ratios = Schedule.of(table, Expression("ratio", table.place), variables) if table else None
        self._mortality = mortality.schedule(variables, 0.5) if mortality else None

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return ("absolute", "net") if self._mortality else self.inner.kinds

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        years = np.array([np.broadcast_to(horizon, len(data)) for horizon in horizons], dtype=np.float64)
        lived, ends = birthdays(data.numbers("age"), years.max(axis=0))
        points = [*np.minimum(ends, years.max(axis=0)), *years]
        net = self.inner.compute(data, points, "net")
        inherits = kind == "absolute" and not self._mortality
        absolute = self.inner.compute(data, points, "absolute") if inherits else net
        ratios = _by_step(self._ratios, data, lived, 1.0)
        deaths = _by_step(self._mortality if kind == "absolute" else None, data, lived, 0.0)

        risks, uncovered = np.empty(years.shape), np.zeros(len(data), dtype=bool)
        for index, horizon in enumerate(years):
            within, own = ends < horizon, len(ends) + index
            before, competed = (
                np.where(within, each.values[: len(ends)], each.values[own]) for each in (net, absolute)
            )
            spans = increments(np.minimum(ends, horizon))
            hazard = np.where(spans > NOISE, ratios, 1) * increments(cumulative_hazard(before))
            total = hazard + np.where(spans > NOISE, deaths, 0) * spans
            events = increments(-np.expm1(-np.cumsum(total, axis=0))) * _share(hazard, total)
            if inherits:
                # The share of a step's events that the model beneath finds to come before any competing one.
                events *= _share(increments(competed), increments(before))
            risks[index] = events.sum(axis=0) + 0 * competed[-1]
            uncovered |= np.any(np.isnan(ratios + deaths) & (spans > NOISE), axis=0)
        reasons = Categories.first_of(
            {"the local rates do not cover these ages or this group": uncovered}, len(data)
        )
        for computed in (absolute, net):
            reasons = computed.reasons.otherwise(reasons) if computed.reasons else reasons
        return evolve(net, values=risks.clip(0, 1), reasons=reasons)


def _by_step(schedule: Schedule | None, data: Dataset, lived: IntArray, default: float) -> FloatArray:
    if schedule is None:
        return np.full((1, 1), default)
    groups = group_of(data, schedule.keys)
    return np.where(groups < 0, np.nan, schedule.values[groups, lived if schedule.by_age else 0, 0])


def increments(totals: FloatArray) -> FloatArray:
    return np.diff(totals, axis=0, prepend=0)


def _share(part: FloatArray, whole: FloatArray) -> FloatArray:
    return np.divide(part, whole, out=np.zeros(whole.shape), where=whole != 0)
