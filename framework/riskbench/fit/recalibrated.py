"""The engine of a model whose log odds were given a new intercept, or a new intercept and slope."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import Categories, FloatArray
from riskbench.dataset import Dataset
from riskbench.engines.projection import NOISE
from riskbench.engines.terms import Effect
from riskbench.fit.wrapping import Update, Wrapper
from riskbench.metrics.logistic import expit, logit
from riskbench.model import Computed, Years
from riskbench.spec.printed import Estimate
from riskbench.spec.schema import Kind

TIMED = ("absolute", "net")
_UNCHANGED = Estimate(1.0)


@frozen(kw_only=True)
class Recalibration(Update):
    intercept: Effect
    """One value, or one for each stratum of a score."""
    slope: Estimate = _UNCHANGED
    horizon: float | None = None
    kind: Kind | None = None
    """The kind of risk that was recalibrated, where the model beneath gives risks over time."""


def log_odds(values: FloatArray, kind: Kind) -> FloatArray:
    """A score is taken as it is."""
    with np.errstate(divide="ignore"):
        return values if kind == "score" else logit(values)


class RecalibratedModel(Wrapper[Recalibration]):
    """Each person gets the odds ratio that the update gives her at its horizon, at every horizon."""

    engine = "recalibrated"
    update_type = Recalibration

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self.inner.kinds if self.inner.spec.kind in TIMED else (self.spec.kind,)

    @np.errstate(over="ignore")
    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        update = self.update
        if kind in TIMED and update.horizon is None:
            raise update.place.error("the key 'horizon' is missing")
        years = np.array([np.broadcast_to(horizon, len(data)) for horizon in horizons])
        elsewhere = np.abs(years - (update.horizon or 0)) > NOISE
        if self.inner.spec.kind in TIMED:
            computed = self._over_time(data, horizons, kind)
            note = (
                f"recalibrated for {update.kind} risk at {update.horizon:g} years; that odds ratio was used"
            )
            noted = elsewhere.any(axis=0) | (kind != update.kind)
            return evolve(computed, notes={**computed.notes, note: noted})

        computed = self.inner.compute(data, (), self.inner.spec.kind)
        before = log_odds(computed.values, self.inner.spec.kind)
        risks, reasons = expit(before + self._shift(before, computed.strata)), computed.reasons
        if kind in TIMED:
            refusal = {f"it gives risk at {update.horizon:g} years only": elsewhere.any(axis=0)}
            refused = Categories.first_of(refusal, len(data))
            risks, reasons = (
                np.where(elsewhere, np.nan, risks),
                reasons.otherwise(refused) if reasons else refused,
            )
        return evolve(computed, values=risks, reasons=reasons, strata=None)

    def _over_time(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        update = self.update
        assert update.horizon is not None
        if update.slope.value == 1:
            computed, anchor = self.inner.compute(data, horizons, kind), np.zeros(len(data))
        else:
            computed = self.inner.compute(data, [*horizons, update.horizon], kind)
            fitted = (
                computed
                if update.kind in (kind, None)
                else self.inner.compute(data, [update.horizon], update.kind or kind)
            )
            anchor = log_odds(fitted.values[-1], kind)
            if fitted.reasons:
                computed = evolve(
                    computed, reasons=(computed.reasons or fitted.reasons).otherwise(fitted.reasons)
                )
        before = log_odds(computed.values[: len(horizons)], kind)
        return evolve(computed, values=expit(before + self._shift(anchor, None)))

    def _shift(self, before: FloatArray, strata: Categories | None) -> FloatArray:
        """What is added to the log odds. A risk of exactly 0 or 1 stays as it is."""
        intercepts = self.update.intercept.logs("log", strata.levels if strata else ())[:, 0]
        intercept = strata.lookup(intercepts) if strata else intercepts[0]
        shift: FloatArray = intercept + (self.update.slope.value - 1) * np.where(np.isinf(before), 0, before)
        return shift
