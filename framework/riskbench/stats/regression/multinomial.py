"""Multinomial logistic regression on counts."""

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.stats.regression.design import Design
from riskbench.stats.regression.likelihood import gram, maximise, standardised


def multinomial_fit(design: Design, counts: FloatArray) -> FloatArray:
    """Fit a multinomial logistic regression to counts.

    Args:
        design: The covariates, with one row for each covariate pattern.
        counts: One row for each row of `design.values`, and one column for each level.

    Returns:
        Coefficients of the log odds against the first level: one row for each level, and one column for each
        of the design's, with an intercept last.

    Raises:
        InputError: If a term is constant, collinear or separates the levels.
    """
    values, means, deviations = standardised(design, counts.sum(axis=1))
    values, totals = np.column_stack([values, np.ones(len(values))]), counts.sum(axis=0)
    levels, width = counts.shape[1], values.shape[1]
    start = np.zeros((levels - 1, width))
    start[:, -1] = np.log(totals[1:] / totals[0])
    names = [*design.names, "intercept"] * (levels - 1)
    by_level = np.kron(np.eye(levels)[:, 1:], values).astype(np.float64)
    found, _ = maximise(_Multinomial(counts.T), by_level, names, start.ravel(), totals.min())
    coefficients = np.vstack([np.zeros(width), found.reshape(start.shape)])
    coefficients[:, :-1] /= deviations
    coefficients[:, -1] -= coefficients[:, :-1] @ means
    return coefficients


@frozen(eq=False)
class _Multinomial:
    counts: FloatArray
    """By level and row, as the predictor is."""

    def total(self, predictor: FloatArray) -> float:
        return -float(np.sum(self.counts * self._log_shares(predictor)))

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        shares, people = np.exp(self._log_shares(predictor)), self.counts.sum(axis=0)
        expected = (shares * people).ravel()
        means = np.einsum("lr,klr->rk", shares, design.reshape(-1, *shares.shape))
        return self.counts.ravel() - expected, gram(design.T, expected) - gram(means, people)

    def _log_shares(self, predictor: FloatArray) -> FloatArray:
        by_level = predictor.reshape(self.counts.shape)
        log_shares: FloatArray = by_level - np.logaddexp.reduce(by_level, axis=0)
        return log_shares
