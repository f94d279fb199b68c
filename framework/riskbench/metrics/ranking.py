"""One model's order of people, kept only as finely as comparisons with a case need."""

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray, IntArray
from riskbench.sample import Sample

SQUARES_PER_LEVEL = 32


@frozen(eq=False)
class Ranking:
    """Slots rise with stratum and then risk. A slot that holds a case holds exactly those tied with it."""

    slot: IntArray
    """Each row's slot."""
    stratum: IntArray
    """Each slot's stratum."""

    def tally(self, sample: Sample, weight: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The weight of each slot's cases, and of its other rows."""
        both = np.bincount(2 * self.slot + sample.event, weight, 2 * len(self.stratum))
        return both[1::2].astype(np.float64), both[::2].astype(np.float64)

    def in_stratum(self, per_slot: FloatArray) -> FloatArray:
        """The total of each slot's stratum."""
        return np.bincount(self.stratum, per_slot).astype(np.float64)[self.stratum]

    def below(self, per_slot: FloatArray) -> FloatArray:
        """The total of the lower slots of the same stratum, and half of the slot's own."""
        totals = np.bincount(self.stratum, per_slot)
        lower: FloatArray = np.cumsum(per_slot) - per_slot / 2 - (np.cumsum(totals) - totals)[self.stratum]
        return lower


def rank(sample: Sample) -> Ranking:
    """Rank a sample that has at least one case."""
    values, size = sample.risk if sample.ranked_by is None else sample.ranked_by, len(sample.risk)
    if sample.strata is None:
        levels = np.unique(values[sample.event])
        return Ranking(_slots(values, levels), np.zeros(2 * len(levels) + 1, dtype=np.intp))
    # One number orders people by stratum and then risk. A further level stands before each stratum.
    values = np.unique(values, return_inverse=True)[1] + sample.strata * float(size)
    levels = np.union1d(values[sample.event], np.flatnonzero(np.bincount(sample.strata)) * size - 0.5)
    stratum = ((levels + 0.5) // size).astype(np.intp).repeat(2)
    return Ranking(_slots(values, levels), np.append(stratum[0], stratum))


def _slots(values: FloatArray, levels: FloatArray) -> IntArray:
    """Twice the number of levels below each value, plus one if it equals a level.

    On a fine grid, most values have a square without a level, which settles them without any sorting.
    """
    squares = min(len(values), SQUARES_PER_LEVEL * len(levels))

    def square(of: FloatArray) -> IntArray:
        share = np.clip((of - levels[0]) / (levels[-1] - levels[0] or 1), -1 / squares, 1 + 1 / squares)
        return np.asarray(share * squares + 1, dtype=np.intp)

    counts = np.bincount(square(levels), minlength=squares + 3)
    table = 2 * np.cumsum(counts)
    table[counts > 0] = -1
    slots: IntArray = table[square(values)]
    unsettled = np.flatnonzero(slots < 0)
    unsettled = unsettled[np.argsort(values[unsettled])]
    ordered = values[unsettled]
    edges = np.column_stack([np.searchsorted(ordered, levels), np.searchsorted(ordered, levels, "right")])
    slots[unsettled] = np.repeat(
        np.arange(edges.size + 1), np.diff(edges.ravel(), prepend=0, append=len(ordered))
    )
    return slots
