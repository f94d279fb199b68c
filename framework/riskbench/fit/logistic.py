"""Logistic regression, with weights and clustered errors."""

import numpy as np

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.fit.design import Design, require_events
from riskbench.fit.estimates import Estimates
from riskbench.fit.likelihood import cluster_numbers, gram, maximise, sandwich, sparse, standardised
from riskbench.metrics.logistic import Binomial, expit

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
    """Fit the design and an intercept, which comes last. `robust` errors are summed within clusters.

    The `offset` has one value for each row of `design.values`.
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

    covariance = inverse
    if robust:
        clusters, count = cluster_numbers(cluster, len(event), len(start))
        with np.errstate(over="ignore"):
            residuals = weight * (event - expit(values @ coefficients + offset)[design.kinds])
        covariance = sandwich(
            inverse, sparse(residuals, clusters, design.kinds, (count, len(values))), values
        )
    back = np.diag(np.append(1 / deviations, 1))
    back[-1, :-1] = -means / deviations
    names = (*design.names, INTERCEPT)
    return Estimates(names, coefficients, covariance, inverse).transformed(names, back)


class _Binomial(Binomial):
    """With its information from matrix products, which are faster when columns are many."""

    def slopes(self, predictor: FloatArray, design: FloatArray) -> tuple[FloatArray, FloatArray]:
        risk = expit(predictor)
        return self.cases - self.weight * risk, gram(design.T, self.weight * risk * (1 - risk))
