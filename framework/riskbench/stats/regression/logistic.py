"""Logistic regression, with weights and cluster-robust standard errors."""

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.stats.arithmetic import dot
from riskbench.stats.links import expit
from riskbench.stats.regression.design import Design, require_events
from riskbench.stats.regression.estimates import Estimates
from riskbench.stats.regression.likelihood import gram, maximise, sparse, standardised
from riskbench.stats.regression.newton import cross_products
from riskbench.stats.regression.sandwich import cluster_numbers, sandwich

INTERCEPT = "intercept"


def logistic_fit(
    design: Design,
    event: BoolArray,
    weight: FloatArray | None = None,
    cluster: IntArray | None = None,
    *,
    offset: FloatArray | float = 0.0,
    robust: bool = False,
) -> Estimates:
    """Fit a logistic regression with an intercept.

    Args:
        design: The covariates.
        event: Each person's outcome.
        weight: Sampling weights.
        cluster: Non-negative codes, for cluster-robust standard errors.
        offset: One number, or one for each row of `design.values`.
        robust: Whether to use the sandwich variance. Without it, `cluster` is ignored.

    Returns:
        The coefficients, with `intercept` last.

    Raises:
        InputError: If an outcome is absent or clusters are too few, or a term is constant, collinear or
            separates the outcomes.
    """
    require_events(event, nonevents=True)
    weight = np.ones(len(event)) if weight is None else weight
    values, means, deviations = standardised(design, weight)
    values = np.column_stack([values, np.ones(len(values))])
    loss = _Binomial(design.totals(weight * event), design.totals(weight))
    cases, controls = weight[event].sum(), weight[~event].sum()
    start = np.append(np.zeros(len(means)), np.log(cases / controls) - np.mean(offset))
    coefficients, inverse = maximise(
        loss, values, design.names, start, 1 / (1 / cases + 1 / controls), offset
    )

    names = (*design.names, INTERCEPT)
    estimates = Estimates.model_based(names, coefficients, inverse)
    if robust:
        clusters, count = cluster_numbers(cluster, len(event), len(start))
        with np.errstate(over="ignore"):
            risk = expit(values @ coefficients + offset)[design.patterns]

        def information(rows: IntArray) -> FloatArray:
            return gram(values[design.patterns[rows]], weight[rows] * risk[rows] * (1 - risk[rows]))

        residuals = sparse(weight * (event - risk), clusters, design.patterns, (count, len(values)))
        estimates = sandwich(estimates, residuals, values, clusters, weight, information)
    back = np.diag(np.append(1 / deviations, 1))
    back[-1, :-1] = -means / deviations
    return estimates.transformed(names, back)


@frozen(eq=False)
class Binomial:
    cases: FloatArray
    weight: FloatArray

    def total(self, predictor: FloatArray) -> float:
        return dot(self.weight, np.logaddexp(0, predictor)) - dot(self.cases, predictor)

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        risk = expit(predictor)
        expected = self.weight * risk
        return self.cases - expected, cross_products(design, expected * (1 - risk))


class _Binomial(Binomial):
    """With its information from matrix products, which are faster when columns are many."""

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        risk = expit(predictor)
        return self.cases - self.weight * risk, gram(design.T, self.weight * risk * (1 - risk))
