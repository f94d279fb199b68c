"""A pedigree as a graph of matings, and the order in which to peel the part that has no loops."""

from typing import Self

import numpy as np
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.pedigree import NOBODY


@frozen(eq=False)
class Matings:
    starts: IntArray
    members: IntArray
    """Mating `m` is `members[starts[m]:starts[m + 1]]`: the father, the mother, then the children."""

    @classmethod
    def of(cls, father: IntArray, mother: IntArray, informative: BoolArray) -> Self:
        """The matings that lead to `informative` people. The rest would each sum to 1."""
        informative, newly = informative.copy(), np.flatnonzero(informative)
        while len(newly):
            parents = np.concatenate([father[newly], mother[newly]])
            newly = np.unique(parents[(parents != NOBODY) & ~informative[parents]])
            informative[newly] = True
        children = np.flatnonzero(informative & (father != NOBODY))
        couples, mating = np.unique(father[children] * len(father) + mother[children], return_inverse=True)
        each = np.arange(len(couples))
        people = np.concatenate([*np.divmod(couples, len(father)), children])
        order = np.argsort(np.concatenate([each, each, mating]), kind="stable")
        return cls(np.concatenate([[0], np.cumsum(np.bincount(mating) + 2)]), people[order])

    def __getitem__(self, mating: int) -> IntArray:
        return self.members[self.starts[mating] : self.starts[mating + 1]]

    def peel_order(self) -> tuple["Peeling", IntArray]:
        """Take away, round by round, the matings that have at most one member in any other: the pivot.

        The matings that are left, on loops or between them, come second.
        """
        mating = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        person, degree = self.members, np.bincount(self.members)
        pivots = self.members[self.starts[:-1]]
        order = [mating[:0]]
        while True:
            shared = degree[person] > 1
            free = np.bincount(mating[shared], minlength=len(pivots))[mating] <= 1
            if not free.any():
                break
            pivots[mating[free & shared]] = person[free & shared]
            order.append(np.unique(mating[free]))
            np.subtract.at(degree, person[free], 1)
            mating, person = mating[~free], person[~free]
        steps = np.column_stack([self.starts[:-1], self.starts[1:], pivots])[np.concatenate(order)]
        return Peeling(self.members, steps), np.unique(mating)


@frozen(eq=False)
class Peeling:
    """Matings without loops, in the order in which their pivots absorb them."""

    members: IntArray
    steps: IntArray
    """(matings, 3): each one's start and end in `members`, and its pivot."""

    @property
    def pivots(self) -> IntArray:
        return self.steps[:, 2]

    def inward(
        self, genetics: Genetics, beliefs: FloatArray, needed: BoolArray
    ) -> tuple[FloatArray, FloatArray]:
        """Absorb every mating, in place. Return the messages, and the log of each step's scale."""
        messages = np.ones((len(beliefs), len(self.steps), *beliefs.shape[2:]))
        return messages, self._sweep(genetics, beliefs, needed, messages, inward=True)

    def outward(
        self, genetics: Genetics, beliefs: FloatArray, needed: BoolArray, messages: FloatArray
    ) -> None:
        """Turn the beliefs of those who are needed into posteriors, in place."""
        self._sweep(genetics, beliefs, needed, messages, inward=False)

    def _sweep(
        self, genetics: Genetics, beliefs: FloatArray, needed: BoolArray, messages: FloatArray, inward: bool
    ) -> FloatArray:
        from riskbench_boadicea.engine.kernels import sweep

        log_totals = np.empty(messages.shape[:2])
        sweep(genetics.transmission, self.members, self.steps, needed, beliefs, messages, log_totals, inward)
        return log_totals
