"""The smooth calibration curve, and the summaries of its distance from the predictions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.metric import ANY_OUTCOME, Metric, Statistic, Undefined
from riskbench.metrics.arithmetic import dot
from riskbench.metrics.logistic import Interior, expit, fit_logistic, logit
from riskbench.metrics.quantiles import quantiles
from riskbench.metrics.regression import combine
from riskbench.metrics.sample import Sample


@frozen(eq=False)
class Smooth:
    basis: Callable[[FloatArray], FloatArray]
    ends: FloatArray
    """The log odds between which 99% of people lie."""
    errors: dict[str, float]
    note: str


def smooth(sample: Sample) -> Smooth:
    sample.require()
    interior = Interior.of(sample)
    interior.require_spread()
    weight = sample.weight[interior.rows]
    low, *knots, high = quantiles(logit(interior.risk), weight, [0.005, 0.1, 0.5, 0.9, 0.995])
    if not np.diff(knots).min() > 1e-9:
        raise Undefined("there are too few distinct risks for a smooth curve")
    basis = partial(spline_basis, knots=knots)
    fit = fit_logistic(sample, interior, basis)
    error = np.abs(expit(combine(fit.coefficients, fit.design)) - interior.risk)
    e50, e90 = quantiles(error, weight, [0.5, 0.9])
    errors = {"ici": dot(weight, error) / weight.sum(), "e50": e50, "e90": e90}
    return Smooth(basis, np.array([low, high]), errors, interior.note)


def spline_basis(x: FloatArray, knots: list[float]) -> FloatArray:
    """A constant, a line and the one further term of a restricted cubic spline with three knots."""
    first, middle, last = knots
    basis = np.zeros((3, len(x)))
    basis[0], basis[1] = 1, x - middle
    for knot, factor in ((first, last - middle), (middle, first - last), (last, middle - first)):
        beyond = np.maximum(x - knot, 0)
        basis[2] += factor / (last - middle) * beyond * beyond * beyond
    return basis


def _error(name: str, sample: Sample) -> Statistic:
    curve = sample.shared(smooth)
    return Statistic(float(curve.errors[name]), note=curve.note)


METRICS = tuple(
    Metric(
        name=name,
        label=name.upper(),
        compute=partial(_error, name),
        method="ICI, E50 and E90 are the mean, median and 90th percentile of the distance between predicted "
        "risk and a three-knot spline of the outcome on the log odds of risk, fitted with censoring weights "
        "(Austin and Steyerberg 2019).",
        range=(0, 1),
        better="lower",
        standard=ANY_OUTCOME,
    )
    for name in ("ici", "e50", "e90")
)
