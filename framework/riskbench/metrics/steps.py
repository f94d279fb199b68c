"""Chooses the points of a curve so that it gives nobody's outcome away.

Someone who knows the predictors knows who lies between two cuts of risk, and a curve tells how many of
them had the event. So cuts are chosen in two stages. The first sees the predictions alone, and keeps every
cut of every curve several people from every other. The second drops cuts until each step holds several
events. A cut that was free to fall at a step's last event would point at that person.
"""

import numpy as np
from attrs import Factory, define

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.metrics.thresholds import NOISE

# A group is remembered by its size in each bucket of people. Two groups differ by at least as many people
# as these sizes do, which spares a pass over the cohort for each pair of groups.
BUCKETS = 64


def is_few(counts: IntArray, fewest: int) -> BoolArray:
    return (counts > 0) & (counts < fewest)


def lowered(cuts: FloatArray) -> FloatArray:
    """A value that equals a cut but for rounding noise reaches it."""
    return cuts * (1 - NOISE * np.sign(cuts))


def spaced(
    passed: IntArray | FloatArray,
    totals: IntArray | FloatArray,
    fewest: int,
    *,
    marked: BoolArray | None = None,
    allowed: BoolArray | None = None,
    flat_end: bool = False,
) -> BoolArray:
    """The points to keep, so that each step is empty or raises every running count by `fewest` or more.

    `passed` has a row for each point, and a column for each of the `totals`. With several columns, the
    last is of people without the event. Marked points are chosen first, and a step between them may hold
    no events. With `flat_end`, so may the last step.
    """
    points, end = passed.tolist(), totals.tolist()
    start, kept = [0.0] * len(end), np.zeros(len(points), dtype=bool)

    def is_step(before: list[float], after: list[float], flat: bool) -> bool:
        rises = [high - low for low, high in zip(before, after, strict=True)]
        # A step may lack events, but one of events alone would name them all.
        return max(rises) < 1e-6 or (rises[-1] if flat and not rises[0] else min(rises)) > fewest - 1e-6

    last, ahead = start, []
    for index in () if marked is None else np.flatnonzero(marked).tolist():
        if is_step(last, points[index], True) and is_step(points[index], end, True):
            kept[index], last = True, points[index]
            ahead.append(last)
    last = start
    for index, point in enumerate(points):
        if kept[index]:
            last = ahead.pop(0)
        elif (allowed is None or allowed[index]) and is_step(last, point, False):
            kept[index] = is_step(point, ahead[0], False) if ahead else is_step(point, end, flat_end)
            last = point if kept[index] else last
    return kept


@define
class Groups:
    """The groups of people whose events the curves may show: those above, and below, each cut so far."""

    fewest: int
    sizes: IntArray = Factory(lambda: np.zeros((1, BUCKETS), dtype=np.int64))

    def are_near(self, groups: IntArray) -> BoolArray:
        """Whether each of these differs by only a few people from one that is here."""
        new, old = np.nonzero(np.abs(groups.sum(axis=1)[:, None] - self.sizes.sum(axis=1)) < self.fewest)
        near = is_few(np.abs(groups[new] - self.sizes[old]).sum(axis=1), self.fewest)
        return np.bincount(new[near], minlength=len(groups)) > 0


class Steps:
    """One model's predictions for one set of people. Cuts are given, and answered for, in rising order."""

    def __init__(self, risk: FloatArray, event: BoolArray, person: IntArray, groups: Groups) -> None:
        """`person` numbers people alike in all the sets that share `groups`."""
        self.groups, self.fewest = groups, groups.fewest
        self.cuts = np.empty(0)
        # The bucket and the event ride in a risk's last bits, far below the noise, so one fast sort serves.
        bits = (risk + 0.0).view(np.int64) & -2 * BUCKETS
        bits |= (person & BUCKETS - 1) << 1 | event
        bits.view(np.float64).sort()
        self._codes = (bits & 2 * BUCKETS - 1).astype(np.uint8)
        self.risks = (bits & -2 * BUCKETS).view(np.float64)
        events = np.count_nonzero(event)
        self.totals = np.array([events, len(event) - events])
        self._guarded = np.empty((0, 2), dtype=np.int64)

    @property
    def has_curves(self) -> bool:
        """Whether there are enough events, and enough people without one, for a single step."""
        return bool(self.totals.min() >= self.fewest)

    def fix(self, thresholds: FloatArray, *, guard: bool = False) -> None:
        """Cuts that results are given at. With `guard`, no other cut comes within a few events of one."""
        tally = self._tally(np.append(thresholds, np.inf))
        self._remember(tally.sum(axis=2), tally[0].sum(axis=1))
        if guard:
            self._guarded = self._passed(tally)

    def apart(self, cuts: FloatArray) -> BoolArray:
        """The first stage: which of these cuts leave no group of a few people, with any cut so far."""
        people = self._tally(cuts).sum(axis=2)
        everyone, above = people[0], people[1:]
        free = ~(self.groups.are_near(above) | self.groups.are_near(everyone - above))
        sizes = above.sum(axis=1, keepdims=True)
        kept = spaced(sizes[::-1], everyone.sum(keepdims=True), self.fewest, allowed=free[::-1])[::-1]
        self._remember(above[kept], everyone)
        self.cuts = np.union1d(self.cuts, cuts[kept])
        return kept

    def kept(
        self,
        cuts: FloatArray,
        marked: BoolArray | None = None,
        *,
        shares: FloatArray | None = None,
        flat_end: bool = True,
    ) -> BoolArray:
        """Both stages. `marked` cuts are the study's thresholds.

        A curve of weighted `shares` of the events, at or above each cut, has full steps in those too.
        """
        allowed, passed = self.apart(cuts), self._passed(self._tally(cuts))
        allowed &= ~is_few(np.abs(passed[:, None] - self._guarded), self.fewest).any(axis=(1, 2))
        weighted = passed[:, 0] if shares is None else shares * self.totals[0]
        return spaced(
            np.insert(passed.astype(np.float64), 1, weighted, axis=1)[::-1],
            self.totals[[0, 0, 1]],
            self.fewest,
            marked=None if marked is None else marked[::-1],
            allowed=allowed[::-1],
            flat_end=flat_end,
        )[::-1]

    def _tally(self, cuts: FloatArray) -> IntArray:
        """Everyone, and then those at or above each cut: by bucket, and without and with the event."""
        parts = np.split(self._codes, np.searchsorted(self.risks, lowered(cuts)))
        counts = np.array([np.bincount(part, minlength=2 * BUCKETS) for part in parts])
        return np.cumsum(counts[::-1], axis=0)[::-1].reshape(-1, BUCKETS, 2)

    @staticmethod
    def _passed(tally: IntArray) -> IntArray:
        passed: IntArray = tally[1:].sum(axis=1)[:, ::-1]
        return passed

    def _remember(self, above: IntArray, everyone: IntArray) -> None:
        self.groups.sizes = np.vstack([self.groups.sizes, above, everyone - above])
