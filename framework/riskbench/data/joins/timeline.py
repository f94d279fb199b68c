"""The arithmetic of long tables: which of a person's rows fall before or after entry, and which tie."""

from typing import Self

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray, IntArray


@frozen(eq=False)
class Timeline:
    """A table's rows, sorted by person and time. Each row of the cohort owns `rows[start:stop]`.

    Of those, the ones at its entry run from `entry` to `after`. The outcome's own come last, from `outcome`.
    """

    rows: IntArray
    moment: IntArray
    """Rises with the sorted rows, and is equal for those of one person at one time."""
    start: IntArray
    entry: IntArray
    outcome: IntArray
    after: IntArray
    stop: IntArray

    @classmethod
    def of(
        cls,
        person: IntArray,
        time: FloatArray,
        is_outcome: BoolArray,
        cohort: IntArray,
        entry: FloatArray,
    ) -> Self:
        """The table's `person` is -1 in rows to ignore; the `cohort`'s is -1 where it has no id."""
        rows = np.flatnonzero(person >= 0)
        rank, distinct = pd.factorize(np.concatenate([time[rows], entry]), sort=True)
        span = max(len(distinct), 1)
        key = 2 * (person[rows].astype(np.int64) * span + rank[: len(rows)]) + is_outcome[rows]
        order = np.argsort(key)
        key, first = key[order], 2 * span * cohort.astype(np.int64)
        at_entry = first + 2 * np.maximum(rank[len(rows) :], 0)
        bounds = (first, at_entry, at_entry + 1, at_entry + 2, first + 2 * span)
        return cls(rows[order], key // 2, *(np.searchsorted(key, bound) for bound in bounds))

    def earliest(self, start: IntArray, stop: IntArray) -> tuple[IntArray, IntArray]:
        """The part of each range that has its first time."""
        if not len(self.rows):
            return start, start
        moment = self.moment[np.minimum(start, len(self.rows) - 1)]
        return start, np.clip(np.searchsorted(self.moment, moment, "right"), start, stop)

    def latest(self, start: IntArray, stop: IntArray) -> tuple[IntArray, IntArray]:
        """The part of each range that has its last time."""
        if not len(self.rows):
            return stop, stop
        return np.clip(np.searchsorted(self.moment, self.moment[stop - 1]), start, stop), stop


@frozen(eq=False)
class Taken:
    """For each row of the cohort, `rows[start:stop]` of a joined file: none, one, or several that tie."""

    rows: IntArray
    start: IntArray
    stop: IntArray

    def any_one(self) -> IntArray:
        """One of each range's rows, or -1."""
        return np.append(self.rows, -1)[np.where(self.stop > self.start, self.start, -1)]

    def ties(self) -> tuple[IntArray, IntArray, IntArray]:
        """The cohort's rows that have several; all of those, group after group; and each group's size."""
        tied = np.flatnonzero(self.stop - self.start > 1)
        sizes = (self.stop - self.start)[tied]
        within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return tied, self.rows[np.repeat(self.start[tied], sizes) + within], sizes
