"""The reverse Kaplan-Meier curve, and how estimating it adds to each row's influence.

Rows are sorted by stratum and time, with events ahead of censorings. Tied censorings then need no care:
their factors, taken one row at a time, multiply to the factor of the whole tie.
"""

from typing import NamedTuple, Self

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray


class Block(NamedTuple):
    """One stratum's rows: all of them, those that end by the horizon, and those followed beyond it."""

    rows: slice
    early: slice
    late: slice


@frozen(eq=False)
class Censoring:
    weight: FloatArray
    blocks: tuple[Block, ...]
    inverse: FloatArray
    """One over the chance of staying uncensored until just before each row."""
    inverse_risk_set: FloatArray
    """For early rows: one over the weight still at risk after a censored row, and 0 for the others."""
    hazard: FloatArray
    """For early rows: a censored row's share of the weight that is still followed, and 0 for the others."""

    @classmethod
    def estimate(cls, weight: FloatArray, censored: BoolArray, blocks: tuple[Block, ...]) -> Self:
        inverse, inverse_risk_set, hazard = np.ones(len(weight)), np.zeros(len(weight)), np.zeros(len(weight))
        for _, early, late in blocks:
            if early.start == early.stop:
                continue
            remaining = np.concatenate([weight[early][1:], [weight[late].sum()]])[::-1].cumsum()[::-1]
            remaining[-1] = remaining[-1] or np.inf
            odds = weight[early] * np.divide(censored[early], remaining, out=inverse_risk_set[early])
            growth = 1 + odds
            np.divide(odds, growth, out=hazard[early])
            growth.cumprod(out=growth)
            inverse[late], inverse[early][1:] = growth[-1], growth[:-1]
        return cls(weight, blocks, inverse, inverse_risk_set, hazard)

    def influence(self, terms: FloatArray) -> FloatArray:
        """Each row's influence, through the curve alone, on a sum of terms proportional to `inverse`."""
        influence = np.zeros(len(terms))
        for rows, early, late in self.blocks:
            if early.start == early.stop:
                continue
            # A censored row raises the weight of all later rows, and every row at risk lessens that rise.
            gained = terms[rows].sum() - terms[early].cumsum()
            gained *= self.inverse_risk_set[early]
            lost = (gained * self.hazard[early]).cumsum()
            np.subtract(gained, lost, out=influence[early])
            influence[late] = -lost[-1]
        influence *= self.weight
        return influence
