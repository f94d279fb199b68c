"""The engine of a model whose hazard is scaled by age to local incidence, with local mortality if given."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import Categories, FloatArray, IntArray
from riskbench.config.expression import Expression
from riskbench.dataset import Dataset
from riskbench.engines.projection import NOISE
from riskbench.engines.rates import Rates
from riskbench.engines.schedule import YEARS, Schedule, group_of, year_of
from riskbench.engines.variables import Variables
from riskbench.engines.wrapping import Layers, Update, Wrapper, first_reason
from riskbench.model import Computed, Years
from riskbench.spec.schema import Kind, Spec
from riskbench.spec.tables import SpecTable


@frozen(kw_only=True)
class LocalRates(Update):
    incidence_ratio: SpecTable | None = None
    """Columns `from_age`, `to_age` and `ratio`, and any inputs that it is split by."""
    mortality: Rates | None = None
    """Of all competing events. Default: those of the base model."""


def birthdays(ages: FloatArray, years: FloatArray) -> tuple[IntArray, FloatArray]:
    """By step and person: each attained age within `years` of entry, and the time at which it ends."""
    first = np.floor(ages + NOISE)
    steps = np.fmin(np.fmax.reduce(np.ceil(ages + years - NOISE) - first, initial=1), YEARS)
    attained = first + np.arange(steps, dtype=np.float64)[:, None]
    return year_of(attained).astype(np.int16), np.nan_to_num(attained + 1 - ages, copy=False)


def cumulative_hazard(net_risk: FloatArray) -> FloatArray:
    return -np.log1p(-np.minimum(net_risk, 1 - 1e-16))


class LocalRatesModel(Wrapper[LocalRates]):
    """Within each year of age, the hazards are taken to be constant."""

    engine = "local_rates"
    update_type = LocalRates

    def __init__(self, spec: Spec, numbers: Layers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        if "net" not in self.base.kinds or "age" not in spec.inputs:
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
        return ("absolute", "net") if self._mortality else self.base.kinds

    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        years = np.array([np.broadcast_to(horizon, len(data)) for horizon in horizons], dtype=np.float64)
        longest = years.max(axis=0)
        attained, ends = birthdays(data.numbers("age"), longest)
        points = [*np.minimum(ends, longest, out=ends), *years]
        net = self.base.compute(data, points, "net")
        inherits = kind == "absolute" and not self._mortality
        absolute = self.base.compute(data, points, "absolute") if inherits else net
        ratios = _by_age(self._ratios, data, 1.0)
        deaths = _by_age(self._mortality if kind == "absolute" else None, data, 0.0)

        risks, alive, uncovered = np.zeros(years.shape), np.ones(years.shape), np.zeros(len(data), dtype=bool)
        start = net_before = absolute_before = np.zeros(years.shape)
        for step, (ages, birthday) in enumerate(zip(attained, ends, strict=True)):
            end = np.minimum(birthday, years)
            net_by, absolute_by = (
                np.where(birthday < years, each.values[step], each.values[len(ends) :])
                for each in (net, absolute)
            )
            ratio, death = (np.where(end > start + NOISE, rates(ages), 0) for rates in (ratios, deaths))
            hazard = ratio * (cumulative_hazard(net_by) - cumulative_hazard(net_before))
            total = hazard + death * (end - start)
            # The share of the step's events that come before any competing event.
            first = (
                _share(absolute_by - absolute_before, net_by - net_before)
                if inherits
                else _share(hazard, total)
            )
            risks += alive * -np.expm1(-total) * first
            alive *= np.exp(-total)
            uncovered |= np.isnan(ratio + death).any(axis=0)
            start, net_before, absolute_before = end, net_by, absolute_by

        refused = Categories.first_of(
            {"the local rates do not cover these ages or this group": uncovered}, len(data)
        )
        reasons = first_reason(net.reasons, absolute.reasons, refused)
        return evolve(net, values=risks.clip(0, 1), reasons=reasons)


def _by_age(schedule: Schedule | None, data: Dataset, default: float) -> Callable[[IntArray], Any]:
    """Each person's value at a year of age."""
    if schedule is None:
        return lambda _: default
    groups = group_of(data, schedule.keys)
    return lambda ages: np.where(
        groups < 0, np.nan, schedule.values[groups, ages if schedule.by_age else 0, 0]
    )


def _share(part: FloatArray, whole: FloatArray) -> FloatArray:
    return np.divide(part, whole, out=np.zeros(whole.shape), where=whole != 0)
