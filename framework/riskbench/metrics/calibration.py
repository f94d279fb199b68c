"""Weak calibration: the intercept and slope of the outcome on the log odds of risk."""

from collections.abc import Callable

import numpy as np

from riskbench.columns import FloatArray
from riskbench.metric import ANY_OUTCOME, Metric
from riskbench.metrics.log_odds import Interior, fit_logistic
from riskbench.sample import Sample
from riskbench.stats.links import logit
from riskbench.stats.statistic import Statistic


def calibration_intercept(sample: Sample) -> Statistic:
    return _last_coefficient(sample, Interior.of(sample), lambda x: np.ones((1, len(x))), offset=True)


def calibration_slope(sample: Sample) -> Statistic:
    interior = Interior.of(sample)
    interior.require_spread()
    centre = logit(interior.risk.mean(keepdims=True))
    return _last_coefficient(sample, interior, lambda x: np.stack([np.ones(len(x)), x - centre]))


def dispersion(sample: Sample) -> Statistic:
    return _last_coefficient(sample, Interior.of(sample), lambda x: x[None])


def _last_coefficient(
    sample: Sample, interior: Interior, basis: Callable[[FloatArray], FloatArray], *, offset: bool = False
) -> Statistic:
    fit = fit_logistic(sample, interior, basis, offset=offset)
    influence = sample.influence(interior.spread(fit.terms(-1)))
    return Statistic(float(fit.coefficients[-1]), influence, interior.note)


METRICS = (
    Metric(
        name="calibration_intercept",
        label="Calibration intercept",
        compute=calibration_intercept,
        method="The calibration intercept comes from a logistic regression with IPCW, in which "
        "the log odds of risk are an offset (Cox 1958).",
        ideal=0,
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="calibration_slope",
        label="Calibration slope",
        compute=calibration_slope,
        method="The calibration slope is the coefficient of the log odds of risk in a logistic regression "
        "with IPCW (Cox 1958).",
        ideal=1,
        standard=ANY_OUTCOME,
    ),
    Metric(
        name="dispersion",
        label="Dispersion",
        compute=dispersion,
        method="Dispersion is the coefficient of the log odds of risk in a logistic regression without an "
        "intercept (MacInnis et al. 2013), and is not the calibration slope.",
        ideal=1,
    ),
)
