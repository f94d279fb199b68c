"""The cluster-robust covariance of a regression, and its small-sample corrections.

A large cluster pulls the fit towards itself, which shrinks its score. Bell and McCaffrey's (2002) CR2 undoes
that. The degrees of freedom are Satterthwaite's: they follow from the leverage of the large clusters, and
from how unevenly the influence falls on the small ones, as when a level has few events.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from riskbench.columns import FloatArray, IntArray
from riskbench.errors import InputError
from riskbench.stats.regression.estimates import Estimates
from riskbench.stats.regression.likelihood import ROWS_AT_ONCE
from riskbench.stats.uncertainty import FEWEST_FREEDOM

# A cluster with a smaller share of the weight has too little leverage to matter.
LARGE_SHARE = 1 / 200


def cluster_numbers(cluster: IntArray | None, size: int, coefficients: int) -> tuple[IntArray, int]:
    """Each row's cluster from 0, and how many there are."""
    if cluster is None:
        return np.arange(size), size
    numbers = np.cumsum(np.bincount(cluster) > 0)
    if numbers[-1] <= coefficients:
        raise InputError(
            f"robust standard errors for {coefficients} coefficients need more than {numbers[-1]} clusters; "
            "for a few sites, drop `cluster` and give the site a term"
        )
    return numbers[cluster] - 1, int(numbers[-1])


def sandwich(
    fit: Estimates,
    multiples: Any,
    vectors: FloatArray,
    clusters: IntArray,
    weight: FloatArray,
    information: Callable[[IntArray], FloatArray],
) -> Estimates:
    """The model-based `fit`, made robust.

    Each cluster's score is its row of `multiples @ vectors`, and `information` gives that of some rows.
    """
    inverse = fit.model_covariance
    large = np.bincount(clusters, weight) > LARGE_SHARE * weight.sum()
    small_part, fourth_powers, moves = np.zeros(inverse.shape), np.zeros(len(inverse)), vectors @ inverse
    for start in range(0, len(large), ROWS_AT_ONCE):
        influence = multiples[start : start + ROWS_AT_ONCE] @ moves
        influence[large[start : start + ROWS_AT_ONCE]] = 0
        small_part += influence.T @ influence
        influence *= influence
        fourth_powers += np.einsum("gk,gk->k", influence, influence)

    numbers = np.flatnonzero(large)
    scores = multiples[numbers] @ vectors
    parts = [information(np.flatnonzero(clusters == number)) for number in numbers]
    adjusted, instability = _bell_mccaffrey(inverse, scores, np.reshape(parts, (-1, *inverse.shape)))
    influence, corrected = scores @ inverse, small_part + adjusted.T @ adjusted
    with np.errstate(divide="ignore", invalid="ignore"):
        unevenness = np.fmin(fourth_powers / np.diag(corrected) ** 2 / 2, 1 / FEWEST_FREEDOM)
        freedom = 1 / (instability + unevenness)
    covariance = small_part + influence.T @ influence
    return Estimates(fit.names, fit.coefficients, covariance, inverse, corrected, freedom)


def _bell_mccaffrey(
    inverse: FloatArray, scores: FloatArray, information: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Each cluster's adjusted influence; and for each coefficient, one over its degrees of freedom."""
    root = np.linalg.cholesky(inverse)
    leverage = root.T @ information @ root
    shares, axes = np.linalg.eigh(leverage)
    # Where one cluster alone decides a coefficient, its score is 0 and cannot be restored.
    inflation = np.where(shares < 1 - 1e-8, 1 / np.sqrt(np.maximum(1 - shares, 1e-8)), 0)
    contrasts = (axes * inflation[:, None, :]) @ axes.transpose(0, 2, 1) @ root.T
    pulls = leverage @ contrasts
    covariances = -np.einsum("gik,hik->kgh", pulls, pulls)
    own = np.arange(len(scores))
    covariances[:, own, own] += np.einsum("gik,gik->kg", contrasts, pulls)
    instability = np.square(covariances).sum(axis=(1, 2)) / np.diag(inverse) ** 2
    return np.einsum("gi,gik->gk", scores @ root, contrasts), instability
