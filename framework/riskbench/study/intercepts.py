"""Turns log odds without an intercept into probabilities, by fitting one intercept to each stratum."""

import numpy as np

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.dataset import Outcome, Status
from riskbench.stats.links import expit

_MOST_STEPS = 200


@np.errstate(over="ignore")
def probabilities(
    scores: FloatArray, outcome: Outcome, strata: IntArray, held_out: list[BoolArray]
) -> FloatArray:
    """NaN for a row that is never held out, or whose stratum lacks cases or controls to fit on."""
    cases = outcome.status == Status.EVENT
    weight = np.ones(len(scores)) if outcome.weight is None else outcome.weight
    fitted = np.full(len(scores), np.nan)
    for rows in held_out:
        intercepts = fit_intercepts(scores, cases, np.where(rows, 0.0, weight), strata)
        fitted[rows] = expit(scores[rows] + intercepts[strata[rows]])
    return fitted


def fit_intercepts(scores: FloatArray, cases: BoolArray, weight: FloatArray, strata: IntArray) -> FloatArray:
    """In each stratum, the intercept at which expected cases equal observed ones."""
    total, observed = np.bincount(strata, weight), np.bincount(strata, weight * cases)
    possible = (observed > 0) & (observed < total)
    with np.errstate(all="ignore"):
        intercepts = np.where(possible, -np.bincount(strata, weight * scores) / total, 0.0)
        for _ in range(_MOST_STEPS):
            risk = expit(scores + intercepts[strata])
            step = (observed - np.bincount(strata, weight * risk)) / np.bincount(
                strata, weight * risk * (1 - risk)
            )
            step = np.where(possible, np.clip(step, -1, 1), 0.0)
            intercepts += step
            if not (np.abs(step) > 1e-12).any():
                break
    return np.where(possible & (np.abs(step) < 1e-9), intercepts, np.nan)
