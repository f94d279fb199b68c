"""The engine of a model whose log odds were given a new intercept, or a new intercept and slope."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import Categories, FloatArray
from riskbench.config.printed import Estimate
from riskbench.dataset import Dataset
from riskbench.engines.projection import NOISE
from riskbench.engines.terms import Effect
from riskbench.engines.wrapping import Layers, Update, Wrapper, first_reason
from riskbench.model import Computed, Years
from riskbench.spec.schema import TIMED, Kind, Spec
from riskbench.stats.links import expit, logit

_UNCHANGED = Estimate(1.0)


@frozen(kw_only=True)
class Recalibration(Update):
    intercept: Effect
    """One value, or one for each stratum of a score."""
    slope: Estimate = _UNCHANGED
    horizon: float | None = None
    kind: Kind | None = None
    """The years and the kind of risk at which it was fitted, for a risk over time."""


def log_odds(values: FloatArray, kind: Kind) -> FloatArray:
    """A score is taken as it is."""
    with np.errstate(divide="ignore"):
        return values if kind == "score" else logit(values)


class RecalibratedModel(Wrapper[Recalibration]):
    """A person's odds ratio at the horizon of the update is applied at every other horizon too."""

    engine = "recalibrated"
    update_type = Recalibration

    def __init__(self, spec: Spec, numbers: Layers, options: Mapping[str, str]) -> None:
        super().__init__(spec, numbers, options)
        if spec.kind in TIMED and not (self.update.horizon and self.update.kind in self.kinds):
            raise self.update.place.error(f"expected a `horizon`, and the `kind` {' or '.join(self.kinds)}")

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self.base.kinds if self.base.spec.kind in TIMED else (self.spec.kind,)

    @property
    def published_horizons(self) -> tuple[float, ...] | None:
        return (self.update.horizon,) if self.update.horizon else super().published_horizons

    @np.errstate(over="ignore")
    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        own = self.update.horizon or 0.0
        elsewhere: Any = np.array(
            [np.broadcast_to(np.abs(years - own) > NOISE, len(data)) for years in horizons]
        )
        if self.base.spec.kind in TIMED:
            computed = self._over_time(data, horizons, kind, own)
            note = f"recalibrated for {self.update.kind} risk at {own:g} years; that odds ratio was used"
            noted = elsewhere.any(axis=0) | (kind != self.update.kind)
            return evolve(computed, notes={**computed.notes, note: noted})

        computed = self.base.compute(data, (), self.base.spec.kind)
        before = log_odds(computed.values, self.base.spec.kind)
        risks, refused = expit(before + self._shift(before, computed.strata)), None
        if kind in TIMED:
            risks = np.where(elsewhere, np.nan, risks)
            refused = Categories.first_of(
                {f"it gives risk at {own:g} years only": elsewhere.any(axis=0)}, len(data)
            )
        return evolve(computed, values=risks, reasons=first_reason(computed.reasons, refused), strata=None)

    def _over_time(self, data: Dataset, horizons: Sequence[Years], kind: Kind, own: float) -> Computed:
        if self.update.slope.value == 1:
            computed = anchor = self.base.compute(data, horizons, kind)
            shift = self._shift(np.zeros(len(data)), None)
        else:
            computed = anchor = self.base.compute(data, [*horizons, own], kind)
            if self.update.kind and kind != self.update.kind:
                anchor = self.base.compute(data, [own], self.update.kind)
            shift = self._shift(log_odds(anchor.values[-1], kind), None)
        risks = expit(log_odds(computed.values[: len(horizons)], kind) + shift)
        return evolve(computed, values=risks, reasons=first_reason(computed.reasons, anchor.reasons))

    def _shift(self, before: FloatArray, strata: Categories | None) -> FloatArray:
        """What is added to the log odds. A risk of exactly 0 or 1 stays as it is."""
        intercepts = self.update.intercept.logs("log", strata.levels if strata else ())[:, 0]
        intercept = strata.lookup(intercepts) if strata else intercepts[0]
        shift: FloatArray = intercept + (self.update.slope.value - 1) * np.where(np.isinf(before), 0, before)
        return shift
