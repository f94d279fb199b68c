"""Follow-up to one horizon, sorted once and shared by every metric and model."""

from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from attrs import evolve, frozen

from riskbench.censoring.strata import Strata
from riskbench.censoring.weights import Block, Censoring
from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.dataset import Outcome, OutcomeType, Status
from riskbench.errors import InputError
from riskbench.stats.arithmetic import dot, order_of_codes
from riskbench.stats.statistic import Statistic, Undefined

# A row's key is four times its time, in whole ticks, plus its status at the horizon. Ticks absorb rounding
# noise, and the order of the statuses puts an event ahead of a censoring at the same time.
TICKS = 2**30
EVENT, COMPETING, CENSORED, EVENT_FREE = range(4)
LATE = 4 * TICKS + EVENT_FREE
KEY_BITS = 33
ROW_BITS = 63 - KEY_BITS


@frozen(eq=False, slots=False)
class FollowUp:
    """Rows in order of censoring stratum, time and status."""

    outcome: OutcomeType
    horizon: float | None
    rows: IntArray
    """Where each row stands in the outcome, or in the follow-up of which this is a subset."""
    key: IntArray
    weight: FloatArray
    weighted: bool
    strata: Strata | None = None
    starts: tuple[int, ...] = (0,)
    """The first row of each stratum, after merging."""
    merged: int = 0
    """How many people's stratum joined another."""

    @classmethod
    def of(cls, outcome: Outcome, horizon: float | None, strata: Strata | None = None) -> Self:
        """Index an outcome whose weights are all positive."""
        early, keys = _early_keys(outcome, horizon)
        packed = np.sort(keys << ROW_BITS | early)
        late = np.ones(len(outcome.status), dtype=bool)
        late[early] = False
        rows = np.concatenate([packed & (2**ROW_BITS - 1), np.flatnonzero(late)])
        key = np.full(len(rows), LATE)
        key[: len(early)] = packed >> ROW_BITS
        weight = np.ones(len(rows)) if outcome.weight is None else outcome.weight[rows]
        weighted = outcome.weight is not None and bool(np.any(weight != 1))
        whole = cls(outcome.type, horizon, rows, key, weight, weighted)
        if strata is None or outcome.time is None:
            return whole
        return whole.stratified(strata[rows]).traced_through(whole)

    def stratified(self, strata: Strata) -> Self:
        """These rows, which share one censoring curve, with a curve for each stratum."""
        return evolve(self, strata=strata).subset(order_of_codes(strata.codes))

    def unstratified(self, rows: IntArray) -> Self:
        """Some rows, given in rising order, with one censoring curve for them all."""
        order = np.argsort(self.key[rows], kind="stable")
        return evolve(self, strata=None, starts=(0,), merged=0)._taken(rows[order])

    def traced_through(self, source: Self) -> Self:
        """With `rows` pointing to where the rows of `source` came from, and no longer into it."""
        return evolve(self, rows=source.rows[self.rows])

    def subset(self, rows: IntArray) -> Self:
        """Some rows, given in rising order, with censoring estimated among them alone."""
        part = self._taken(rows)
        if part.strata is None:
            return part
        stratum = part.strata.merged(part.weight, part.censored, part.reached)
        merged = int(np.count_nonzero(stratum != part.strata.codes))
        if merged or self.merged:
            order = np.argsort(stratum.astype(np.int64) << KEY_BITS | part.key, kind="stable")
            part, stratum = self._taken(rows[order]), stratum[order]
        changes = np.flatnonzero(stratum[1:] != stratum[:-1]) + 1
        return evolve(part, starts=(0, *changes.tolist()), merged=merged)

    def _taken(self, rows: IntArray) -> Self:
        strata = self.strata and self.strata[rows]
        return evolve(self, rows=rows, key=self.key[rows], weight=self.weight[rows], strata=strata)

    def __len__(self) -> int:
        return len(self.key)

    @cached_property
    def status(self) -> IntArray:
        return self.key.astype(np.int8) & 3

    @cached_property
    def event(self) -> BoolArray:
        return np.equal(self.status, EVENT)

    @cached_property
    def censored(self) -> BoolArray:
        """Lost before the horizon, so that the outcome is unknown."""
        return np.equal(self.status, CENSORED)

    @property
    def reached(self) -> BoolArray:
        """Followed to the horizon, or to a nearer one of their own."""
        reached: BoolArray = (self.key >= 4 * TICKS) | (self.status == EVENT_FREE)
        return reached

    @cached_property
    def complete(self) -> bool:
        """Whether the risk by the horizon can be estimated."""
        return bool(self.reached.any() or not self.censored.any())

    @cached_property
    def events(self) -> int:
        return int(np.count_nonzero(self.event))

    @cached_property
    def total(self) -> float:
        return float(self.weight.sum())

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        blocks = []
        for start, end in pairwise((*self.starts, len(self))):
            split = start + int(self.key[start:end].searchsorted(LATE))
            blocks.append(Block(slice(start, end), slice(start, split), slice(split, end)))
        return tuple(blocks)

    @cached_property
    def censoring(self) -> Censoring:
        return Censoring.estimate(self.weight, self.censored, self.blocks)

    @cached_property
    def ipcw_weight(self) -> FloatArray:
        """The sampling weight times the IPCW weight, which is 0 for someone censored before the horizon."""
        if not self.censored.any():
            return self.weight
        weight = self.weight * self.censoring.inverse
        weight *= ~self.censored
        return weight

    def require_complete(self) -> None:
        if not self.complete:
            raise Undefined("nobody here is followed to the horizon")

    def influence(self, terms: FloatArray) -> FloatArray:
        """Each row's influence on a sum of terms that are proportional to `ipcw_weight`."""
        if not self.censored.any():
            return terms
        influence = self.censoring.influence(terms)
        influence += terms
        return influence

    @property
    def risk(self) -> float:
        """Aalen-Johansen risk by the horizon, or by the end of follow-up if that comes first."""
        return min(dot(self.ipcw_weight, self.event) / self.total, 1)

    @property
    def adjusted(self) -> bool:
        """Whether the risk rests on several censoring curves, and so is not the plain estimate."""
        return len(self.starts) > 1 and bool(self.censored.any())

    @property
    def estimator(self) -> str:
        return "Aalen-Johansen" if self.outcome == "competing" else "Kaplan-Meier"

    @cached_property
    def plain_risk(self) -> float:
        """`risk` under one censoring curve for everyone."""
        return self.unstratified(np.arange(len(self))).risk

    def cases(self) -> Statistic:
        """The weight of those who have the event: `risk` times `total`."""
        terms = self.ipcw_weight * self.event
        note = "" if self.complete else "some people's risk is carried forward from before the horizon"
        return Statistic(float(terms.sum()), self.influence(terms), note)


def followed_to(horizon: float | None, outcome: Outcome, strata: Strata | None = None) -> FollowUp:
    """The follow-up of a whole cohort, which is refused if nobody reaches the horizon."""
    follow_up = FollowUp.of(outcome, horizon, strata)
    if outcome.time is not None and not follow_up.complete:
        raise InputError(
            f"nobody is followed to the horizon of {horizon:g} years: the longest follow-up is "
            f"{outcome.time.max():.6g} years. Choose a shorter horizon, or check `time_unit`"
        )
    return follow_up


def _early_keys(outcome: Outcome, horizon: float | None) -> tuple[IntArray, IntArray]:
    """The rows that end by the horizon, and their keys."""
    if outcome.time is None:
        cases = np.flatnonzero(outcome.status == Status.EVENT)
        return cases, np.zeros_like(cases)
    assert horizon is not None
    rows = np.flatnonzero(outcome.time < horizon * (1 + 0.5 / TICKS))
    ticks = np.rint(outcome.time[rows] * (TICKS / horizon)).astype(np.int64)
    status = np.array([CENSORED, EVENT, COMPETING], dtype=np.int8)[outcome.status[rows]]
    last_lost = min(round((1 - outcome.slack / horizon) * TICKS), TICKS - 1)
    early = np.flatnonzero((ticks <= last_lost) | (status != CENSORED))
    if outcome.completed is not None:
        status[outcome.completed[rows]] = EVENT_FREE
    return rows[early], (4 * ticks + status)[early]
