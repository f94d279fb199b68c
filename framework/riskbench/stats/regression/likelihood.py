"""Maximum likelihood for the regressions, with errors that name a collinear or separating term."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import define

from riskbench.columns import FloatArray, IntArray
from riskbench.errors import InputError, Problems
from riskbench.stats.regression.design import Design
from riskbench.stats.regression.newton import Loss, minimise
from riskbench.stats.statistic import Undefined

ROWS_AT_ONCE = 8192
# Shares of the information that independent columns would have, and of the information at the start.
COLLINEAR, SEPARATED = 1e-10, 1e-8


def sparse(values: FloatArray, rows: IntArray, columns: IntArray, shape: tuple[int, int]) -> Any:
    """A matrix in which values at the same place add up."""
    from scipy.sparse import csr_array

    return csr_array((values, (rows, columns)), shape=shape)


def gram(values: FloatArray, weights: FloatArray) -> FloatArray:
    """The weighted sum of each row's outer product."""
    total = np.zeros((values.shape[1],) * 2)
    for start in range(0, len(values), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        total += values[rows].T @ (values[rows] * weights[rows, None])
    return total


def standardised(design: Design, weight: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The values at mean 0 and variance 1, with the means and standard deviations."""
    problems = Problems()
    for name, spread in zip(design.names, np.ptp(design.values, axis=0), strict=True):
        if not np.isfinite(spread):
            problems.add(f"the term {name}", "it is unknown or infinite for someone")
        elif spread == 0:
            problems.add(
                f"the term {name}", "it is the same for everyone, so it has no effect to fit; drop it"
            )
    problems.raise_any()
    shares = design.totals(weight) / weight.sum()
    means = shares @ design.values
    values = design.values - means
    deviations = np.sqrt(np.einsum("i,ik,ik->k", shares, values, values))
    values /= deviations
    return values, means, deviations


def maximise(
    loss: Loss,
    values: FloatArray,
    names: Sequence[str],
    start: FloatArray,
    information: float,
    offset: FloatArray | float = 0.0,
) -> tuple[FloatArray, FloatArray]:
    """The coefficients of standardised columns, and the inverse of their information.

    `information` is about what one such column would carry at the start, alone.
    """
    watched = _Watched(loss, names, information)
    try:
        with np.errstate(all="ignore"):
            fit = minimise(watched, values.T, start, offset)
    except Undefined:
        raise watched.separation() from None
    return fit.coefficients, fit.inverse


@define
class _Watched:
    """A loss that stops the iteration once the information in some direction is gone."""

    loss: Loss
    names: Sequence[str]
    expected: float
    whitening: FloatArray | None = None
    weakest: FloatArray | None = None

    def total(self, predictor: FloatArray) -> float:
        return self.loss.total(predictor)

    def score_and_information(
        self, predictor: FloatArray, design: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        score, information = self.loss.score_and_information(predictor, design)
        if not np.isfinite(information).all():
            raise self.separation()
        if self.whitening is None:
            sizes, directions = np.linalg.eigh(information)
            if sizes[0] < COLLINEAR * self.expected:
                named = self._along(directions[:, sizes < COLLINEAR * self.expected], 1e-4)
                raise InputError(
                    f"collinear terms: {named}. One follows from the others, or from the strata; drop it"
                )
            self.whitening = directions / np.sqrt(sizes)
        shares, directions = np.linalg.eigh(self.whitening.T @ information @ self.whitening)
        self.weakest = self.whitening @ directions[:, :1]
        if shares[0] < SEPARATED:
            raise self.separation()
        return score, information

    def separation(self) -> InputError:
        assert self.weakest is not None
        return InputError(
            f"separation by {self._along(self.weakest, 0.1)}: the outcome is predicted perfectly, "
            "so a coefficient is infinite; merge levels, simplify the term or drop it"
        )

    def _along(self, directions: FloatArray, least: float) -> str:
        """The named columns that take part. An intercept comes last, and has no name."""
        parts = np.linalg.norm(directions, axis=1)[: len(self.names)]
        return ", ".join(
            name for name, part in zip(self.names, parts, strict=True) if part >= least * parts.max(initial=0)
        )
