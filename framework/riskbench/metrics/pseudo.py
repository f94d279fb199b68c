"""Calibration by regression on pseudo-values, on the complementary log-log scale."""

import numpy as np
from attrs import frozen

from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import FloatArray
from riskbench.metric import Metric
from riskbench.metrics.log_odds import Interior
from riskbench.sample import Sample
from riskbench.stats.arithmetic import dot
from riskbench.stats.regression.newton import cross_products, minimise
from riskbench.stats.statistic import Statistic


def pseudo_values(follow_up: FollowUp) -> FloatArray:
    """The estimated number of cases less that number without each row, for all rows in a few passes."""
    follow_up.require_complete()
    values = np.empty(len(follow_up))
    for rows, _, _ in follow_up.blocks:
        censored, event = follow_up.censored[rows], follow_up.event[rows]
        after = np.arange(len(event) - 1.0, -1, -1)
        inverse = np.cumprod(1 + censored / np.maximum(after, 1))
        # Without a row, those before it have one fewer at risk; those after it change by a common factor.
        without = np.cumprod(np.append(1, 1 + censored / np.maximum(after - 1, 1)))[:-1]
        so_far = np.cumsum(event * inverse)
        earlier = np.cumsum(event * without) - event * without
        values[rows] = so_far[-1] - earlier - (so_far[-1] - so_far) * without / inverse
    return values


@frozen(eq=False)
class _Squares:
    values: FloatArray

    def total(self, predictor: FloatArray) -> float:
        residual = self.values + np.expm1(-np.exp(predictor))
        return dot(residual, residual)

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        hazard = np.exp(predictor)
        slope = np.exp(predictor - hazard)
        return slope * (self.values + np.expm1(-hazard)), cross_products(design, slope * slope)


def pseudo_intercept(sample: Sample) -> Statistic:
    return _fitted(sample, slope=False)


def pseudo_slope(sample: Sample) -> Statistic:
    return _fitted(sample, slope=True) + 1


def _fitted(sample: Sample, *, slope: bool) -> Statistic:
    """The last coefficient of a fit in which the predictions are an offset."""
    sample.require()
    interior = Interior.of(sample)
    if slope:
        interior.require_spread()
    x = np.log(-np.log1p(-interior.risk))
    design = np.stack([np.ones(len(x)), x][: 1 + slope])
    loss = _Squares(pseudo_values(sample.follow_up)[interior.rows])
    fit = minimise(loss, design, np.zeros(len(design)), x)
    return Statistic(float(fit.coefficients[-1]), interior.spread(fit.terms(-1)), interior.note)


METRICS = tuple(
    Metric(
        name=f"pseudo_{name}",
        label=f"Pseudo-value {name}",
        compute=compute,
        method=f"The pseudo-value {name} comes from a least-squares fit of leave-one-out pseudo-values on "
        "the complementary log-log of risk, with a sandwich standard error (van Geloven et al. 2022).",
        ideal=ideal,
        accepts_weights=False,
        jackknife_exception="the sandwich takes the pseudo-values as given",
    )
    for name, compute, ideal in (("intercept", pseudo_intercept, 0), ("slope", pseudo_slope, 1))
)
