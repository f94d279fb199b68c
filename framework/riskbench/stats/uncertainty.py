"""From influence to a standard error, with what a confidence interval needs in a small sample."""

import math
from functools import cache
from typing import Self

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import FloatArray, IntArray
from riskbench.stats.arithmetic import dot
from riskbench.stats.statistic import Distance, Statistic

DRAWS = 500
ROUNDING = 1e-14
# An estimate of the degrees of freedom that rests on a handful of people is itself mostly noise.
FEWEST_FREEDOM = 3


@frozen
class Uncertainty:
    se: float = math.nan
    """The infinitesimal jackknife, as it is reported."""
    corrected_se: float = math.nan
    """The standard error behind the confidence interval and the test."""
    freedom: float = math.inf
    """Degrees of freedom of the t distribution."""
    resolution: float = 0.0
    """As in `Statistic`."""
    by_drawing: bool = False
    """Whether `corrected_se` is a margin of error found by drawing, on the estimate's own scale."""


@frozen(eq=False)
class Clusters:
    """Bell and McCaffrey's (2002) corrections for a mean: a cluster's leverage is its share of the weight."""

    codes: IntArray
    inflation: FloatArray
    freedom: float

    @classmethod
    def of(cls, codes: IntArray, weight: FloatArray) -> Self:
        shares = np.bincount(codes, weight) / weight.sum()
        if np.count_nonzero(shares) < 2:
            return cls(codes, np.full(len(shares), np.nan), math.nan)
        rest = np.maximum(1 - shares, 1e-12)
        terms = shares * shares / rest
        # Twice the sum over pairs, taken so that a dominant cluster loses no digits.
        pairs = 2 * dot(terms[1:], np.cumsum(terms)[:-1])
        return cls(codes, 1 / np.sqrt(rest), 1 / (dot(shares, shares) + pairs))

    def totals(self, influence: FloatArray) -> FloatArray:
        return np.asarray(np.bincount(self.codes, influence), dtype=np.float64)


def uncertainty(statistic: Statistic, clusters: Clusters | None, *, log: bool = False) -> Uncertainty:
    """Of a statistic that has influence, or of its logarithm."""
    assert statistic.influence is not None
    squares = np.square(statistic.influence)
    variance = corrected = float(squares.sum())
    # Counts get an interval made for counts. Any other variance may rest on a few people, such as cases.
    freedom = math.inf if statistic.resolution else _satterthwaite(squares, variance)
    if clusters is not None:
        totals = clusters.totals(statistic.influence)
        variance = dot(totals, totals)
        totals *= clusters.inflation
        corrected, freedom = dot(totals, totals), min(clusters.freedom, freedom)
    unit = statistic.estimate if log else 1
    return Uncertainty(
        math.sqrt(variance) / unit, math.sqrt(corrected) / unit, freedom, statistic.resolution / unit
    )


def cross_validated(error: Uncertainty, statistic: Statistic, refitted: Statistic, folds: int) -> Uncertainty:
    """Add what folds share: each person is judged by the others' fit, and in turn helps to fit theirs.

    The variance due to noise in the fits thus enters twice, and the jackknife counts it once. It is measured
    by how far influence moves under another fold's fit, and can at most double the variance.
    """
    if statistic.influence is None or refitted.influence is None:
        return error
    moved, variance = refitted.influence - statistic.influence, dot(statistic.influence, statistic.influence)
    share = min((folds - 1) / 2 * dot(moved, moved) / variance, 1) if variance else 0
    return evolve(error, corrected_se=error.corrected_se * math.sqrt(1 + share))


def bootstrap_uncertainty(se: float, clusters: Clusters | None) -> Uncertainty:
    if clusters is None:
        return Uncertainty(se, se)
    return Uncertainty(se, se * math.sqrt(1 + 1 / clusters.freedom), clusters.freedom)


def _satterthwaite(squares: FloatArray, total: float) -> float:
    fourth_powers = dot(squares, squares)
    return max(2 * total * total / fourth_powers, FEWEST_FREEDOM) if fourth_powers > 0 else math.inf


def covariance_of(influences: tuple[FloatArray, ...], clusters: Clusters | None) -> tuple[FloatArray, float]:
    """The corrected covariance of some estimates, and its degrees of freedom."""
    if clusters is not None:
        influences = tuple(clusters.totals(each) * clusters.inflation for each in influences)
    covariance = np.zeros((len(influences),) * 2)
    for row, column in zip(*np.triu_indices(len(influences)), strict=True):
        covariance[row, column] = covariance[column, row] = dot(influences[row], influences[column])
    return covariance, math.inf if clusters is None else clusters.freedom


def drawn_uncertainty(distance: Distance, clusters: Clusters | None, confidence: float) -> Uncertainty:
    """A margin of error for a distance, from draws of its coefficients, as the equivalent standard error.

    Noise can only add to a distance that is truly 0. So draws are made around the estimate, and also around
    the plausible truth nearest to 0, and the wider margin is taken.
    """
    from scipy.special import chdtri, ndtri, stdtrit

    covariance, freedom = covariance_of(distance.influences, clusters)
    if not np.isfinite(covariance).all():
        return Uncertainty()
    z = ndtri(0.5 + confidence / 2)
    covariance *= (stdtrit(freedom, 0.5 + confidence / 2) / z) ** 2
    variances, axes = np.linalg.eigh(covariance)
    # Two models that are alike leave variances that are only rounding, which a square root would magnify.
    variances[variances < ROUNDING * variances.max()] = 0
    draws = _normal_draws(len(axes)) @ (axes * np.sqrt(variances) @ axes.T)

    truths, start = [np.zeros(len(axes))], 0
    for change in distance.to_ideal:
        own = slice(start, start := start + len(change))
        scaled = np.linalg.pinv(covariance[own, own], hermitian=True) @ change
        plausible = chdtri(len(change), 1 - confidence)
        truths.append(covariance[:, own] @ scaled * math.sqrt(plausible / max(change @ scaled, plausible)))
    values = np.array([distance.at(truth + draws) for truth in truths])
    margin = np.quantile(np.abs(values[:, 1:] - values[:, :1]), confidence, axis=1).max()
    return Uncertainty(corrected_se=float(margin / z), by_drawing=True)


@cache
def _normal_draws(dimensions: int) -> FloatArray:
    """Evenly spread in place of random: multiples of the powers of a generalised golden ratio, modulo 1.

    The first draw is 0.
    """
    from scipy.special import ndtri

    ratio = max(np.roots([1, *[0] * (dimensions - 1), -1, -1]).real)
    steps = ratio ** -np.arange(1.0, dimensions + 1)
    draws: FloatArray = ndtri((0.5 + np.outer(np.arange(DRAWS + 1), steps)) % 1)
    return draws
