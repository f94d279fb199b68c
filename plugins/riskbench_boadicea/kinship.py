"""Sums over each person's relatives, and the shape of families, in time linear in their size."""

from functools import cached_property

import numpy as np
from attrs import frozen

from riskbench import Categories
from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.pedigree import NOBODY, Pedigrees, Sex


@frozen(eq=False, slots=False)
class Kin:
    """Each method takes a value for every person, and gives every person its sum over those relatives.

    Someone who is a relative in two ways is counted twice.
    """

    pedigrees: Pedigrees

    @cached_property
    def children_rows(self) -> IntArray:
        """The people who have both parents."""
        return np.flatnonzero((self.pedigrees.father != NOBODY) & (self.pedigrees.mother != NOBODY))

    @cached_property
    def couples(self) -> tuple[IntArray, IntArray]:
        """The father and the mother of each of `children_rows`."""
        return self.pedigrees.father[self.children_rows], self.pedigrees.mother[self.children_rows]

    @cached_property
    def sibship(self) -> IntArray:
        """For each person, the first of their full siblings, or of their twins for a founder."""
        pedigrees, (father, mother) = self.pedigrees, self.couples
        first = pedigrees.first_twin
        _, index, group = np.unique(father * len(pedigrees) + mother, return_index=True, return_inverse=True)
        first[self.children_rows] = self.children_rows[index[group]]
        return first

    def parents(self, values: FloatArray) -> FloatArray:
        return self._added(self.children_rows, values[self.couples[0]] + values[self.couples[1]])

    def children(self, values: FloatArray) -> FloatArray:
        own = values[self.children_rows]
        return self._added(self.couples[0], own) + self._added(self.couples[1], own)

    def siblings(self, values: FloatArray) -> FloatArray:
        return self._added(self.sibship, values)[self.sibship] - values

    def half_siblings(self, values: FloatArray) -> FloatArray:
        through_both = self.parents(self.children(values)) - 2 * (self.siblings(values) + values)
        return self._added(self.children_rows, through_both[self.children_rows])

    def twins(self, values: FloatArray) -> FloatArray:
        twin = self.pedigrees.twin
        twins = np.flatnonzero(twin != NOBODY)
        return self._added(twins, self._added(twin[twins], values[twins])[twin[twins]] - values[twins])

    def partners(self, values: FloatArray) -> FloatArray:
        once = self.sibship[self.children_rows] == self.children_rows
        father, mother = (parent[once] for parent in self.couples)
        return self._added(father, values[mother]) + self._added(mother, values[father])

    def first_degree(self, values: FloatArray) -> FloatArray:
        return self.parents(values) + self.siblings(values) + self.children(values)

    def second_degree(self, values: FloatArray) -> FloatArray:
        above = self.parents(self.parents(values) + self.siblings(values))
        children = self.children(values)
        return above + self.children(children) + self.siblings(children) + self.half_siblings(values)

    def relationship(self, index: BoolArray) -> Categories:
        """What each person is to the nearest of their family's index cases; unknown if it has none."""
        pedigrees, marked = self.pedigrees, index.astype(float)
        parent, sibling, child = self.children(marked), self.siblings(marked), self.parents(marked)
        aunt = self.siblings(parent)
        relationships = (
            (marked, "index", "index"),
            (parent, "mother", "father"),
            (sibling, "sister", "brother"),
            (child, "daughter", "son"),
            (self.half_siblings(marked), "half_sister", "half_brother"),
            (self.children(parent), "grandmother", "grandfather"),
            (aunt, "aunt", "uncle"),
            (self.parents(sibling), "niece", "nephew"),
            (self.parents(child), "granddaughter", "grandson"),
            (self.parents(aunt), "cousin", "cousin"),
            (self.partners(marked), "partner", "partner"),
        )
        masks: dict[str, BoolArray] = {}
        for related, female, male in relationships:
            masks[female] = (related > 0) & ((pedigrees.sex == Sex.FEMALE) | (female == male))
            masks.setdefault(male, (related > 0) & (pedigrees.sex == Sex.MALE))
        masks["other"] = pedigrees.count(index)[pedigrees.family] > 0
        return Categories.first_of(masks, len(pedigrees))

    def components(self, twins: bool = False) -> IntArray:
        """Each person's connected component, as its first member. With `twins`, twinship is a link too."""
        pedigrees, component = self.pedigrees, np.arange(len(self.pedigrees))
        links = np.array([pedigrees.father, pedigrees.mother, *([pedigrees.twin] if twins else [])])
        below, above = np.nonzero(links != NOBODY)[1], links[links != NOBODY]
        while (apart := component[below] != component[above]).any():
            below, above = below[apart], above[apart]
            ends = component[below], component[above]
            np.minimum.at(component, np.maximum(*ends), np.minimum(*ends))
            while not np.array_equal(jumped := component[component], component):
                component = jumped
        return component

    def _added(self, people: IntArray, values: FloatArray) -> FloatArray:
        return np.bincount(people, values, len(self.pedigrees)).astype(float, copy=False)


def family_maximum(pedigrees: Pedigrees, values: FloatArray) -> FloatArray:
    """For each person, the highest known value in their family."""
    return np.fmax.reduceat(values, pedigrees.starts[:-1])[pedigrees.family]
