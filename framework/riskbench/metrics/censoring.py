"""The reverse Kaplan-Meier curve, and how estimating it adds to each row's influence.

Rows are sorted by stratum and time, with events ahead of censorings. Tied censorings then need no care:
their factors, taken one row at a time, multiply to the factor of the whole tie.
"""

from typing import NamedTuple, Self

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray


class Block(NamedTuple):
    """One stratum's rows: all of them, those that end by the horizon, and those that outlast it."""

    rows: slice
    early: slice
    late: slice


@frozen(eq=False)
class Censoring:
    weight: FloatArray
    blocks: tuple[Block, ...]
    inverse: FloatArray
    """One over the chance of staying uncensored until just before each row."""
    heirs: tuple[FloatArray, ...]
    """For each block's early rows: one over the weight that outlasts a censored row, and 0 for the others."""

    @classmethod
    def estimate(cls, weight: FloatArray, censored: BoolArray, blocks: tuple[Block, ...]) -> Self:
        inverse, heirs = np.empty(len(weight)), []
        for rows, early, late in blocks:
            leaving = weight[early]
            remaining = np.append(leaving[1:], weight[late].sum())[::-1].cumsum()[::-1]
            remaining[-1] = remaining[-1] or np.inf
            heirs.append(censored[early] / remaining)
            growth = np.cumprod(np.append(1, 1 + leaving * heirs[-1]))
            inverse[rows] = growth[-1]
            inverse[early] = growth[:-1]
        return cls(weight, blocks, inverse, tuple(heirs))

    def influence(self, terms: FloatArray) -> FloatArray:
        """Each row's influence, through the curve alone, on a sum of terms proportional to `inverse`."""
        influence = np.empty(len(terms))
        for (rows, early, late), heirs in zip(self.blocks, self.heirs, strict=True):
            handed_on = (terms[rows].sum() - np.cumsum(terms[early])) * heirs
            leaving = self.weight[early] * heirs
            diluted = np.cumsum(handed_on * leaving / (1 + leaving))
            np.subtract(handed_on, diluted, out=influence[early])
            influence[late] = -diluted[-1:].sum()
        influence *= self.weight
        return influence
