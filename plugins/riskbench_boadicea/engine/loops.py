"""Peeling of pedigrees with loops, by conditioning on loop breakers.

Each block of interlocking loops is cut into a tree, and peeled once for each joint state of its breakers.
"""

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

MAX_WORK = 10_000_000_000
MAX_EXACT_WORK = 4_000_000_000
"""A block's work is its combinations of states, times its people, times the states of a couple."""
MIN_PROBABILITY = 2e-7
"""In a block too costly to sum in full, combinations less likely than this are subsampled."""
_MIN_COUPLE_STATES = 1000  # smaller tables are no quicker
_NUMBERS_AT_ONCE = 500_000
_MESSAGE_PASSING_ROUNDS = 2


class LoopsTooCostly(Exception):
    """Its argument is the people on the loops that cost too much."""


@frozen(eq=False)
class LoopBlock:
    """Matings made into a tree by cloning some parents, the loop breakers. Clones come after `people`."""

    people: IntArray
    cut: IntArray
    """For each clone, the original's index in `people`."""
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
        self, genetics: Genetics, beliefs: FloatArray, needed: BoolArray, may_subsample: bool
    ) -> tuple[FloatArray, float]:
        """The posteriors of the needed among `people`, given their beliefs, and the log of the total."""
        states, weights = self._combinations(genetics, beliefs, may_subsample)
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
        self, genetics: Genetics, beliefs: FloatArray, may_subsample: bool
    ) -> tuple[IntArray, FloatArray]:
        """The breakers' states to sum over, and the weight of each combination."""
        tables = genetics.transmission
        work = len(beliefs) * max(len(tables.pairs) * len(tables.halves), _MIN_COUPLE_STATES)
        possible = [np.flatnonzero(beliefs[breaker]).tolist() for breaker in self.breakers]
        count = prod(map(len, possible))
        if count * work <= (MAX_EXACT_WORK if may_subsample else MAX_WORK):
            every = np.array(list(product(*possible)), dtype=np.int64)
            return every.reshape(count, len(possible)), np.ones(count)

        states, weights, shares = np.zeros((1, 0), dtype=np.int64), np.ones(1), np.ones(1)
        for left in range(len(possible), 0, -1):
            # Refuse early: each breaker to come multiplies the count by about the number of levels.
            if not may_subsample or len(states) * max(beliefs.shape[2], 2) ** left * work > MAX_WORK:
                raise LoopsTooCostly(self.on_loops)
            shares = (self._next_breaker(genetics, beliefs, states) * shares[:, None]).T.ravel()
            # Of unlikely combinations, a systematic sample is kept, with inverse-probability weights.
            inclusion = np.minimum(shares / MIN_PROBABILITY, 1)
            kept = np.flatnonzero(np.diff(np.floor(np.cumsum(inclusion) + 0.5), prepend=0))
            state, previous = np.divmod(kept, len(states))
            states = np.column_stack([states[previous], state])
            weights, shares = weights[previous] / inclusion[kept], shares[kept] / inclusion[kept]
        if len(states) * work > MAX_WORK:
            raise LoopsTooCostly(self.on_loops)
        return states, weights

    def _next_breaker(self, genetics: Genetics, beliefs: FloatArray, states: IntArray) -> FloatArray:
        """The next breaker's approximate distribution given each combination, by loopy belief propagation."""
        uncertain = np.flatnonzero(np.isin(self.cut, self.breakers[states.shape[1] :]))
        originals, clones = self.cut[uncertain], len(beliefs) + uncertain
        needed = np.isin(np.arange(len(beliefs)), originals)
        found = np.empty((len(states), *beliefs.shape[1:]))
        for rows, start in self._copies(beliefs, states):
            to_clones = np.ones_like(start[:, clones])
            to_originals = np.ones_like(to_clones)
            for _ in range(_MESSAGE_PASSING_ROUNDS + 1):
                copies = start.copy()
                copies[:, clones] = to_clones
                np.multiply.at(copies.swapaxes(0, 1), originals, to_originals.swapaxes(0, 1))
                self._peel(genetics, copies, needed)
                to_originals, to_clones = (
                    ratio(copies[:, clones], to_clones),
                    ratio(copies[:, originals], to_originals),
                )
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


def peel_loops(
    genetics: Genetics, matings: Sequence[IntArray], beliefs: FloatArray, needed: BoolArray
) -> float:
    """Peel matings that hold loops, in place, a block at a time. Return the log of their total."""
    order = _block_order(_loop_blocks(matings))
    needed = needed.copy()
    needed[[pivot for _, pivot in order if pivot is not None]] = True
    log_total, messages = 0.0, []
    for block, pivot in reversed(order):
        # Only the root block has messages from the whole family, and so can tell which states are unlikely.
        updated = needed[block.people] if pivot is None else block.people == pivot
        posteriors, log = block.solve(genetics, beliefs[block.people], updated, may_subsample=pivot is None)
        messages.append(ratio(posteriors[updated], beliefs[block.people[updated]]))
        beliefs[block.people[updated]] = posteriors[updated]
        log_total += log
    for (block, pivot), message in zip(order, reversed(messages), strict=True):
        updated = needed[block.people] & (block.people != pivot)
        if pivot is not None and updated.any():
            given = beliefs[block.people]
            given[block.people == pivot] = ratio(beliefs[[pivot]], message)
            posteriors, _ = block.solve(genetics, given, updated, may_subsample=False)
            beliefs[block.people[updated]] = posteriors[updated]
    return log_total


def ratio(dividend: FloatArray, divisor: FloatArray) -> FloatArray:
    """The quotient, with 0 for an impossible state."""
    quotient: FloatArray = dividend / np.where(divisor > 0, divisor, np.inf)
    return quotient


def _loop_blocks(matings: Sequence[IntArray]) -> list[LoopBlock]:
    """Grow a spanning forest, with people as nodes from 0 up and matings from -1 down.

    A link that would close a loop is cut, and joins that loop's matings into one block. Links to children go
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

    blocks = []
    for name in np.unique(label):
        within = {int(mating): index for index, mating in enumerate(np.flatnonzero(label == name))}
        own_cuts = [(within[mating], place) for mating, place in cuts if mating in within]
        blocks.append(LoopBlock.of([matings[mating] for mating in within], own_cuts))
    return blocks


def _block_order(blocks: list[LoopBlock]) -> list[tuple[LoopBlock, int | None]]:
    """Outward from the block with most breakers: each, and the person it shares with an earlier one."""
    blocks_of = defaultdict(list)
    for block in blocks:
        for person in block.people.tolist():
            blocks_of[person].append(block)
    pivots: dict[LoopBlock, int | None] = {}
    for root in sorted(blocks, key=lambda block: -len(block.breakers)):
        waiting: list[tuple[LoopBlock, int | None]] = [(root, None)]
        for block, pivot in waiting:
            if block not in pivots:
                pivots[block] = pivot
                waiting += [
                    (near, person) for person in block.people.tolist() for near in blocks_of.pop(person, ())
                ]
    return list(pivots.items())
