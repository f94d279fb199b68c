"""One model's order of people, kept only as finely as comparisons with a case need."""

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray, IntArray
from riskbench.metrics.sample import Sample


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
    values, size = sample.risk, len(sample.risk)
    if sample.strata is not None:
        values = np.unique(values, return_inverse=True)[1] + sample.strata * float(size)
    order = np.argsort(values)
    ordered, of_cases = values[order], np.sort(values[sample.event])
    starts = np.zeros(size + 1, dtype=bool)
    starts[[0, size]] = True
    starts[np.searchsorted(ordered, of_cases, side="left")] = True
    starts[np.searchsorted(ordered, of_cases, side="right")] = True
    if sample.strata is not None:
        starts[np.cumsum(np.bincount(sample.strata))] = True
    edges = np.flatnonzero(starts)
    slot = np.empty(size, dtype=np.intp)
    slot[order] = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    firsts = order[edges[:-1]]
    return Ranking(slot, np.zeros_like(firsts) if sample.strata is None else sample.strata[firsts])
