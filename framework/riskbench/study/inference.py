"""From influence to standard errors, and from errors to intervals and p-values."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray, IntArray
from riskbench.metric import Metric, Statistic
from riskbench.metrics.arithmetic import dot

NAMING_COLUMNS = ("metric", "model", "reference", "horizon", "subgroup", "threshold")
RESULT_COLUMNS = (*NAMING_COLUMNS, "estimate", "se", "lower", "upper", "p_value", "n", "events", "note")
# Below this, a difference or an error is what rounding leaves of 0.
ROUNDING = 1e-13


def summed(influence: FloatArray, cluster: IntArray | None) -> FloatArray:
    """The influence of each independent unit."""
    return influence if cluster is None else np.asarray(np.bincount(cluster, influence), dtype=np.float64)


def jackknife_error(statistic: Statistic, cluster: IntArray | None) -> float:
    assert statistic.influence is not None
    units = summed(statistic.influence, cluster)
    return math.sqrt(dot(units, units))


def normal_quantile(confidence: float) -> float:
    return NormalDist().inv_cdf(0.5 + confidence / 2)


def normal_tails(z: float) -> float:
    return math.erfc(z / math.sqrt(2))


def share_interval(share: float, se: float, people: int, z: float) -> tuple[float, float]:
    """Wilson's interval at the sample size that the error implies, so that no events still give a width."""
    variance = share * (1 - share)
    pull = z * z * (se * se / variance if min(variance, se) > ROUNDING else 1 / people)
    half = math.sqrt(pull * variance + pull * pull / 4)
    low, high = ((share + pull / 2 + side) / (1 + pull) for side in (-half, half))
    return min(max(low, 0), share), max(min(high, 1), share)


@frozen
class Scale:
    """Where one row's interval is formed, where it must stay, and what its p-value tests."""

    log: bool
    range: tuple[float, float]
    null: float | None

    @classmethod
    def of(cls, metric: Metric, has_reference: bool) -> "Scale":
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

    def columns(
        self, estimate: float, se: float, quantile: float, tails: Callable[[float], float] = normal_tails
    ) -> dict[str, float]:
        """The numbers of a result row, given the error on this scale."""
        inside = self._clipped(estimate)
        estimate = inside if abs(inside - estimate) < 1e-9 else estimate
        se = 0.0 if se < ROUNDING else se
        centre, p_value = float(self.to(estimate)), math.nan
        if self.null is not None:
            distance = abs(centre - float(self.to(self.null)))
            if se > 0:
                p_value = tails(distance / se)
            elif se == 0 and distance < ROUNDING:
                p_value = 1.0
        lower, upper = (
            self._clipped(self.back(centre + side * se)) if se else estimate for side in (-quantile, quantile)
        )
        return {"estimate": estimate + 0.0, "se": se, "lower": lower, "upper": upper, "p_value": p_value}

    def _clipped(self, value: float) -> float:
        return float(min(max(value, self.range[0]), self.range[1]))
