"""Newton's method for the small regressions behind calibration. A design has one row per coefficient."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.stats.statistic import Undefined

MOST_STEPS = 100
# Changes in the linear predictor: the tolerance for convergence, and the size that needs no step halving.
CONVERGED, SAFE = 1e-9, 1e-3
WORST_CONDITION = 1e12


class Loss(Protocol):
    def total(self, predictor: FloatArray) -> float: ...

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Each row's score (minus the derivative of the loss in its predictor) and the information matrix."""


@frozen(eq=False)
class Minimum:
    coefficients: FloatArray
    design: FloatArray
    score: FloatArray
    inverse: FloatArray
    """The inverse of the information matrix."""

    def terms(self, coefficient: int) -> FloatArray:
        """Each row's influence on one coefficient, with the row's weight and outcome taken as given."""
        return combine(self.inverse[coefficient], self.design) * self.score


def combine(coefficients: FloatArray, design: FloatArray) -> FloatArray:
    predictor: FloatArray = np.einsum("k,ki->i", coefficients, design)
    return predictor


def cross_products(design: FloatArray, curvature: FloatArray) -> FloatArray:
    """The information matrix of a loss that is a sum over rows."""
    products = np.empty((len(design), len(design)))
    for number, row in enumerate(design):
        products[number, number:] = products[number:, number] = np.einsum(
            "i,ki->k", row * curvature, design[number:]
        )
    return products


def minimise(loss: Loss, design: FloatArray, start: FloatArray, offset: FloatArray | float = 0) -> Minimum:
    coefficients, predictor = start, combine(start, design) + offset
    for _ in range(MOST_STEPS):
        score, information = loss.score_and_information(predictor, design)
        scale = np.sqrt(np.outer(np.diag(information), np.diag(information)))
        if not np.all(scale > 0) or not np.linalg.cond(information / scale) < WORST_CONDITION:
            break
        inverse = np.asarray(np.linalg.inv(information), dtype=np.float64)
        step = inverse @ np.einsum("i,ki->k", score, design)
        change = combine(step, design)
        size = max(change.max(), -change.min())
        if size < CONVERGED:
            return Minimum(coefficients + step, design, score, inverse)
        share = _step_halving(loss.total, predictor, change, size)
        coefficients, predictor = coefficients + share * step, predictor + share * change
    raise Undefined("the fit does not converge, as when the risks separate events from non-events")


def _step_halving(
    total: Callable[[FloatArray], float], predictor: FloatArray, change: FloatArray, size: float
) -> float:
    """The share of a step to take: halved until the loss falls."""
    share = 1.0
    if size > SAFE:
        before = total(predictor)
        while share * size > SAFE and not total(predictor + share * change) <= before:
            share /= 2
    return share
