"""From an estimate and its uncertainty to a confidence interval and a p-value."""

import math
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.metric import Metric
from riskbench.stats.intervals import t_quantile, t_tails, wilson_interval
from riskbench.stats.uncertainty import Uncertainty

NAMING_COLUMNS = ("metric", "model", "reference", "horizon", "subgroup", "threshold")
RESULT_COLUMNS = (*NAMING_COLUMNS, "estimate", "se", "lower", "upper", "p_value", "n", "events", "note")
UNCERTAINTY_COLUMNS = ("corrected_se", "freedom", "resolution", "by_drawing")
# Below this, a difference or a standard error is 0 but for rounding.
ROUNDING = 1e-13


@frozen
class Scale:
    """The scale of a row's standard error, the range of its confidence interval, and its null hypothesis."""

    log: bool = False
    range: tuple[float, float] = (0, 1)
    null: float | None = None

    @classmethod
    def of(cls, metric: Metric, has_reference: bool) -> Self:
        log, (low, high) = metric.scale == "log", metric.range
        if not has_reference or metric.subject == "comparison":
            return cls(log, metric.range, metric.ideal)
        return cls(True, (0, math.inf), 1) if log else cls(False, (low - high, high - low), 0)

    def to(self, value: FloatArray | float) -> FloatArray:
        with np.errstate(all="ignore"):
            return np.log(value) if self.log else np.asarray(value, dtype=np.float64)

    def back(self, value: float) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(value)) if self.log else value

    def columns(self, estimate: float, uncertainty: Uncertainty, confidence: float) -> dict[str, float]:
        """The numbers of a result row. Where nothing varies there is no interval."""
        inside = self._clipped(estimate)
        estimate = inside if abs(inside - estimate) < 1e-9 else estimate
        se = 0.0 if uncertainty.se < ROUNDING else uncertainty.se
        lower, upper, distance = self._limits(
            estimate, uncertainty, t_quantile(confidence, uncertainty.freedom)
        )
        p_value = math.nan if math.isnan(distance) else t_tails(distance, uncertainty.freedom)
        lower, upper = self._clipped(lower), self._clipped(upper)
        if not lower < upper:
            lower = upper = math.nan
        return {"estimate": estimate + 0.0, "se": se, "lower": lower, "upper": upper, "p_value": p_value}

    def _limits(
        self, estimate: float, uncertainty: Uncertainty, quantile: float
    ) -> tuple[float, float, float]:
        """The confidence limits, and the estimate's distance from the null in standard errors."""
        se, resolution = uncertainty.corrected_se, uncertainty.resolution
        null = math.nan if self.null is None else self.null
        if math.isnan(se):
            return math.nan, math.nan, math.nan
        if self.range == (0, 1) and not (self.log or uncertainty.by_drawing):
            variance = estimate * (1 - estimate)
            varies = min(variance, se) > ROUNDING
            if resolution:
                size = variance / se**2 if varies else 1 / resolution
                lower, upper = wilson_interval(estimate, size, quantile)
                distance = _z_score(estimate - null, math.sqrt(null * (1 - null) / size))
                return min(lower, estimate), max(upper, estimate), distance
            if varies:
                from scipy.special import expit, logit

                centre, se = float(logit(estimate)), se / variance
                lower, upper = expit(centre + quantile * se * np.array([-1, 1]))
                return lower, upper, _z_score(centre - logit(null), se)
        # Half a person more on either side, as Agresti and Min (2005) add to a table of paired counts.
        se, centre = math.hypot(se, resolution), float(self.to(estimate))
        margin = quantile * se if se > ROUNDING else 0
        distance = _z_score(centre - float(self.to(null)), se)
        return self.back(centre - margin), self.back(centre + margin), distance

    def _clipped(self, value: float) -> float:
        return float(min(max(value, self.range[0]), self.range[1]))


def _z_score(difference: float, se: float) -> float:
    if se > ROUNDING:
        return abs(difference) / se
    return 0 if abs(difference) < ROUNDING else math.nan
