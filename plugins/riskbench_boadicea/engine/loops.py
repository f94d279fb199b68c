"""Loops. Each knot of interlocking loops is cut open, and peeled once for each state of the people cut."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from math import prod
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.matings import Matings, Peeling

MOST_WORK = 10_000_000_000
MOST_EXACT_WORK = 4_000_000_000
"""A knot's work is its combinations of states, times its people, times the states of a couple."""
LEAST_SHARE = 2e-7
"""In a knot too costly to sum in full, combinations less likely than this are thinned."""
_LEAST_COUPLE_STATES = 1000  # smaller tables are no quicker
_NUMBERS_AT_ONCE = 500_000
_ROUNDS_OF_GUESSING = 2


class TooTangled(Exception):
    """Its argument is the people on the loops that cost too much."""


@frozen(eq=False)
class Knot:
    """Matings made into a tree by giving some parents a stand-in, who is numbered after `people`."""

    people: IntArray
    cut: IntArray
    """For each stand-in, her original's place in `people`."""
    on_loops: IntArray
    tree: Peeling

    @classmethod
    def of(cls, matings: Sequence[IntArray], cuts: Sequence[tuple[int, int]]) -> Self:
        """A cut is a mating, and 0 for its father or 1 for its mother."""
        starts = np.array([0, *accumulate(map(len, matings))])
        people, members, counts = np.unique(np.concatenate(matings), return_inverse=True, return_counts=True)
        places = np.array([starts[mating] + parent for mating, parent in cuts], dtype=np.int64)
        cut = members[places]
        members[places] = len(people) + np.arange(len(places))
        return cls(people, cut, people[counts > 1], Matings(starts, members).peel_order()[0])

    @property
    def breakers(self) -> IntArray:
        return np.unique(self.cut)

    def solve(
        self, genetics: Genetics, beliefs: FloatArray, needed: BoolArray, may_thin: bool
    ) -> tuple[FloatArray, float]:
        """The posteriors of the needed among `people`, given their beliefs, and the log of the total."""
        states, weights = self._combinations(genetics, beliefs, may_thin)
        posteriors, log_total = np.zeros_like(beliefs), -np.inf
        for rows, copies in self._copies(beliefs, states):
            logs = self._peel(genetics, copies, needed) + np.log(weights[rows])
            log_sum = np.logaddexp.reduce(logs, initial=log_total)
            if log_sum > -np.inf:
                posteriors *= np.exp(log_total - log_sum)
                posteriors += np.tensordot(np.exp(logs - log_sum), copies[:, : len(beliefs)], 1)
                log_total = log_sum
        return posteriors, log_total

    def _combinations(
        self, genetics: Genetics, beliefs: FloatArray, may_thin: bool
    ) -> tuple[IntArray, FloatArray]:
        """The breakers' states to sum over, and the weight of each combination."""
        tables = genetics.transmission
        work = len(beliefs) * max(len(tables.pairs) * len(tables.halves), _LEAST_COUPLE_STATES)
        possible = [np.flatnonzero(beliefs[breaker]).tolist() for breaker in self.breakers]
        count = prod(map(len, possible))
        if count * work <= (MOST_EXACT_WORK if may_thin else MOST_WORK):
            every = np.array(list(product(*possible)), dtype=np.int64)
            return every.reshape(count, len(possible)), np.ones(count)

        states, weights, shares = np.zeros((1, 0), dtype=np.int64), np.ones(1), np.ones(1)
        for left in range(len(possible), 0, -1):
            # Refuse early: each breaker to come multiplies the count by about the number of levels.
            if not may_thin or len(states) * max(beliefs.shape[2], 2) ** left * work > MOST_WORK:
                raise TooTangled(self.on_loops)
            shares = (self._next_breaker(genetics, beliefs, states) * shares[:, None]).T.ravel()
            # Of unlikely combinations, an evenly spaced sample is kept, and weighted up to stand for all.
            chances = np.minimum(shares / LEAST_SHARE, 1)
            kept = np.flatnonzero(np.diff(np.floor(np.cumsum(chances) + 0.5), prepend=0))
            state, previous = np.divmod(kept, len(states))
            states = np.column_stack([states[previous], state])
            weights, shares = weights[previous] / chances[kept], shares[kept] / chances[kept]
        if len(states) * work > MOST_WORK:
            raise TooTangled(self.on_loops)
        return states, weights

    def _next_breaker(self, genetics: Genetics, beliefs: FloatArray, states: IntArray) -> FloatArray:
        """The next breaker's rough distribution given each combination, from messages passed round."""
        uncertain = np.flatnonzero(np.isin(self.cut, self.breakers[states.shape[1] :]))
        originals, stand_ins = self.cut[uncertain], len(beliefs) + uncertain
        needed = np.isin(np.arange(len(beliefs)), originals)
        found = np.empty((len(states), *beliefs.shape[1:]))
        for rows, start in self._copies(beliefs, states):
            guess = np.ones_like(start[:, stand_ins])
            reply = np.ones_like(guess)
            for _ in range(_ROUNDS_OF_GUESSING + 1):
                copies = start.copy()
                copies[:, stand_ins] = guess
                np.multiply.at(copies.swapaxes(0, 1), originals, reply.swapaxes(0, 1))
                self._peel(genetics, copies, needed)
                reply, guess = ratio(copies[:, stand_ins], guess), ratio(copies[:, originals], reply)
            found[rows] = copies[:, self.breakers[states.shape[1]]]
        return found.reshape(len(states), beliefs[0].size)

    def _copies(self, beliefs: FloatArray, states: IntArray) -> Iterator[tuple[slice, FloatArray]]:
        """A few combinations at a time: everyone's beliefs, with the first breakers held in those states."""
        template = np.concatenate([beliefs, np.ones_like(beliefs[self.cut])])
        at_once = max(_NUMBERS_AT_ONCE // template.size, 1)
        for first in range(0, len(states), at_once):
            rows = slice(first, first + at_once)
            copies = np.repeat(template[None], len(states[rows]), axis=0)
            for breaker, state in zip(self.breakers, states[rows].T, strict=False):
                held = (state[:, None] == np.arange(beliefs[0].size)).reshape(-1, 1, *beliefs.shape[1:])
                copies[:, [breaker, *(len(beliefs) + np.flatnonzero(self.cut == breaker))]] *= held
            yield rows, copies

    def _peel(self, genetics: Genetics, copies: FloatArray, needed: BoolArray) -> FloatArray:
        needed = np.concatenate([needed, needed[self.cut]])
        messages, log_totals = self.tree.inward(genetics, copies, needed)
        self.tree.outward(genetics, copies, needed, messages)
        return np.asarray(log_totals.sum(axis=1))


def untangle(
    genetics: Genetics, matings: Sequence[IntArray], beliefs: FloatArray, needed: BoolArray
) -> float:
    """Peel matings that hold loops, in place, a knot at a time. Return the log of their total."""
    order = _from_the_worst_outward(_knots(matings))
    needed = needed.copy()
    needed[[pivot for _, pivot in order if pivot is not None]] = True
    log_total, messages = 0.0, []
    for knot, pivot in reversed(order):
        # Only a knot that has heard from the whole family can tell which states are unlikely.
        updated = needed[knot.people] if pivot is None else knot.people == pivot
        posteriors, log = knot.solve(genetics, beliefs[knot.people], updated, may_thin=pivot is None)
        messages.append(ratio(posteriors[updated], beliefs[knot.people[updated]]))
        beliefs[knot.people[updated]] = posteriors[updated]
        log_total += log
    for (knot, pivot), message in zip(order, reversed(messages), strict=True):
        updated = needed[knot.people] & (knot.people != pivot)
        if pivot is not None and updated.any():
            given = beliefs[knot.people]
            given[knot.people == pivot] = ratio(beliefs[[pivot]], message)
            beliefs[knot.people[updated]] = knot.solve(genetics, given, updated, may_thin=False)[0][updated]
    return log_total


def ratio(dividend: FloatArray, divisor: FloatArray) -> FloatArray:
    """The quotient, with 0 for an impossible state."""
    quotient: FloatArray = dividend / np.where(divisor > 0, divisor, np.inf)
    return quotient


def _knots(matings: Sequence[IntArray]) -> list[Knot]:
    """Grow a spanning forest, with people as nodes from 0 up and matings from -1 down.

    A link that would close a loop is cut, and ties that loop's matings into one knot. Links to children go
    in first, so that only parents are cut.
    """
    links = [(mating, place) for mating, members in enumerate(matings) for place in range(len(members))]
    above: dict[int, int] = {}
    label, cuts = np.arange(len(matings)), []

    def to_root(node: int) -> list[int]:
        path = [node]
        while path[-1] in above:
            path.append(above[path[-1]])
        return path

    for mating, place in sorted(links, key=lambda link: link[1] < 2):
        person = int(matings[mating][place])
        one, other = to_root(person), to_root(~mating)
        if one[-1] != other[-1]:
            above.update(zip(one, [~mating, *one], strict=False))
            continue
        common = set(one) & set(other)
        loop = [*(set(one) ^ set(other)), next(node for node in one if node in common)]
        label[np.isin(label, label[[~node for node in loop if node < 0]])] = label[mating]
        cuts.append((mating, place))

    knots = []
    for name in np.unique(label):
        within = {int(mating): index for index, mating in enumerate(np.flatnonzero(label == name))}
        own_cuts = [(within[mating], place) for mating, place in cuts if mating in within]
        knots.append(Knot.of([matings[mating] for mating in within], own_cuts))
    return knots


def _from_the_worst_outward(knots: list[Knot]) -> list[tuple[Knot, int | None]]:
    """Each knot with the person whom it shares with an earlier one, if any."""
    knots_of = defaultdict(list)
    for knot in knots:
        for person in knot.people.tolist():
            knots_of[person].append(knot)
    pivots: dict[Knot, int | None] = {}
    for root in sorted(knots, key=lambda knot: -len(knot.breakers)):
        waiting: list[tuple[Knot, int | None]] = [(root, None)]
        for knot, pivot in waiting:
            if knot not in pivots:
                pivots[knot] = pivot
                waiting += [
                    (near, person) for person in knot.people.tolist() for near in knots_of.pop(person, ())
                ]
    return list(pivots.items())
