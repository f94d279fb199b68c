"""The smooth calibration curve, and the summaries of its distance from the predictions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.metric import ANY_OUTCOME, Metric
from riskbench.metrics.log_odds import Interior, fit_logistic
from riskbench.sample import Sample
from riskbench.stats.arithmetic import dot
from riskbench.stats.links import expit, logit
from riskbench.stats.quantiles import quantiles
from riskbench.stats.regression.newton import combine
from riskbench.stats.splines import spline_basis
from riskbench.stats.statistic import Distance, Statistic, Undefined

SUMMARIES = ("ici", "e50", "e90")
# Drawn curves are compared at this many evenly spaced quantiles of risk.
GRID = 60


@frozen(eq=False)
class Smooth:
    basis: Callable[[FloatArray], FloatArray]
    coefficients: FloatArray
    influences: tuple[FloatArray, ...]
    """Each row's influence on each coefficient."""
    perfect: FloatArray
    """The coefficients of a perfectly calibrated model."""
    ends: FloatArray
    """The log odds between which 99% of people lie."""
    grid: FloatArray
    summaries: dict[str, float]
    note: str

    def summary_after(self, summary: str, changes: FloatArray) -> FloatArray:
        """A summary on the grid, after each row of changes to the coefficients."""
        curves = np.einsum("dk,kg->dg", self.coefficients + changes, self.basis(self.grid))
        distances = np.abs(expit(curves) - expit(self.grid))
        if summary != "ici":
            rank = GRID * int(summary[1:]) // 100
            distances = np.sort(distances)[:, rank - 1 : rank + 1]
        means: FloatArray = distances.mean(axis=1)
        return means


def smooth(sample: Sample) -> Smooth:
    sample.require()
    interior = Interior.of(sample)
    interior.require_spread()
    weight = sample.weight[interior.rows]
    shares = [0.005, 0.995, 0.1, 0.5, 0.9, *(np.arange(GRID) + 0.5) / GRID]
    ends, knots, grid = np.split(quantiles(logit(interior.risk), weight, shares), [2, 5])
    if not np.diff(knots).min() > 1e-9:
        raise Undefined("there are too few distinct risks for a smooth curve")
    basis = partial(_basis, knots=knots.tolist())
    fit = fit_logistic(sample, interior, basis)
    influences = tuple(sample.influence(interior.spread(fit.terms(k))) for k in range(len(fit.design)))
    error = np.abs(expit(combine(fit.coefficients, fit.design)) - interior.risk)
    values = dot(weight, error) / weight.sum(), *quantiles(error, weight, [0.5, 0.9])
    summaries = dict(zip(SUMMARIES, map(float, values), strict=True))
    perfect = np.array([knots[1], 1, 0])
    return Smooth(basis, fit.coefficients, influences, perfect, ends, grid, summaries, interior.note)


def _basis(x: FloatArray, knots: list[float]) -> FloatArray:
    """A constant, a line through the middle knot, and the spline's one cubic term at its natural scale."""
    cubic = spline_basis(x, knots)[1] * (knots[-1] - knots[0]) ** 2
    return np.stack([np.ones(len(x)), x - knots[1], cubic])


def _error(name: str, sample: Sample) -> Statistic:
    curve = sample.shared(smooth)
    distance = Distance(
        curve.influences, partial(curve.summary_after, name), (curve.perfect - curve.coefficients,)
    )
    return Statistic(curve.summaries[name], note=curve.note, distance=distance)


METRICS = tuple(
    Metric(
        name=name,
        label=name.upper(),
        unit="percent",
        compute=partial(_error, name),
        method="ICI, E50 and E90 are the mean, median and 90th percentile of the distance between predicted "
        "risk and a three-knot spline of the outcome on the log odds of risk, fitted with IPCW "
        "(after Austin and Steyerberg 2019). Their intervals come from curves drawn with the "
        "spline's covariance.",
        range=(0, 1),
        better="lower",
        standard=ANY_OUTCOME,
    )
    for name in SUMMARIES
)
