"""The strata within which censoring is estimated, merged until each is followed to the horizon."""

from typing import Self

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import BoolArray, Categories, FloatArray, IntArray

# In a smaller group of the censoring model, a few people would carry very large weights.
FEWEST_REACHING = 20


@frozen(eq=False)
class Strata:
    codes: IntArray
    """From 0."""
    ordered: bool = False
    """Whether these are groups of the censoring model, from the highest hazard of censoring down."""

    @classmethod
    def of_levels(cls, levels: Categories) -> Self:
        return cls(levels.codes + 1)

    def __getitem__(self, rows: IntArray) -> Self:
        return evolve(self, codes=self.codes[rows])

    def merged(self, weight: FloatArray, censored: BoolArray, reached: BoolArray) -> IntArray:
        """Each row's stratum, after those with too few people who reach the horizon have joined another."""
        size = int(self.codes.max()) + 1
        if self.ordered:
            hosts = _joining_neighbours(np.bincount(self.codes[reached], minlength=size))
        else:
            _, lost, kept = (
                np.bincount(3 * self.codes + censored + reached + reached, weight, 3 * size).reshape(-1, 3).T
            )
            hosts = np.where((kept == 0) & (lost > 0), np.argmax(kept), np.arange(size)) * kept.any()
        return self.codes if np.all(hosts == np.arange(size)) else hosts.astype(self.codes.dtype)[self.codes]


def _joining_neighbours(reaching: IntArray) -> IntArray:
    """For each group, the first of the run of neighbours that together have enough people at the horizon."""
    hosts, first, gathered = np.arange(len(reaching)), 0, 0
    left = int(reaching.sum())
    for group, count in enumerate(reaching.tolist()):
        if min(gathered, left) >= FEWEST_REACHING:
            first, gathered = group, 0
        hosts[group], gathered, left = first, gathered + count, left - count
    return hosts
