"""How a major locus and a polygene are inherited. A person's state is a genotype and a polygene level."""

from functools import cached_property
from math import comb
from typing import Any, NamedTuple, Self

import numpy as np
from attrs import frozen

from riskbench.toolkit import FloatArray, IntArray

_VECTOR = 8


class Transmission(NamedTuple):
    """The tables that peeling reads.

    A child's state does not depend on which parent has which genotype, nor on which has which level. So a
    couple's state is an unordered pair of genotypes by an unordered pair of levels.
    """

    pairs: IntArray
    """(genotype pairs, 6): the two genotypes, then their child's four equally likely ones."""
    levels: FloatArray
    """(3, levels, level pairs): whether a level is a pair's first; its second; a quarter of its
    probability in their child."""
    halves: FloatArray
    """For each level pair 1, or a half if its levels are equal, since both orders are summed."""


@frozen(eq=False)
class Genetics:
    alleles: IntArray
    """(genotypes, 2): a parent transmits either with probability 1/2."""
    genotype_of: IntArray
    """(alleles, alleles), symmetric: the genotype of a child who received these two."""
    loci: int
    """The hypergeometric polygene has 2 * loci + 1 levels."""

    @classmethod
    def of(cls, genes: int, loci: int) -> Self:
        """One locus, at which allele 0 is normal and allele k is a variant of the k-th gene."""
        alleles = np.column_stack(np.triu_indices(genes + 1))
        genotype_of = np.empty((genes + 1, genes + 1), dtype=np.int64)
        genotype_of[*alleles.T] = genotype_of[*alleles.T[::-1]] = np.arange(len(alleles))
        return cls(alleles, genotype_of, loci)

    @cached_property
    def classes(self) -> IntArray:
        """The first gene of which each genotype holds a variant, counted from 1; 0 for a non-carrier."""
        return np.where(self.alleles[:, 0] > 0, self.alleles[:, 0], self.alleles[:, 1])

    @property
    def level_shares(self) -> FloatArray:
        return binomial_shares(2 * self.loci)

    @property
    def level_values(self) -> FloatArray:
        """The polygene at each level, in standard deviations."""
        return np.arange(-self.loci, self.loci + 1) / (np.sqrt(self.loci / 2) or 1.0)

    def founders(self, frequencies: FloatArray) -> FloatArray:
        """(genotypes, levels): Hardy-Weinberg proportions, given the frequency of each gene's variant."""
        shares = np.concatenate([[1 - frequencies.sum()], frequencies])
        genotypes = np.bincount(self.genotype_of.ravel(), np.outer(shares, shares).ravel())
        return np.outer(genotypes, self.level_shares)

    def by_class(self, states: FloatArray) -> FloatArray:
        """Sum (..., genotypes, levels) to (..., classes, levels)."""
        return np.eye(len(self.genotype_of))[:, self.classes] @ states

    @cached_property
    def transmission(self) -> Transmission:
        one, other = np.triu_indices(len(self.alleles))
        offspring = self.genotype_of[self.alleles[one, :, None], self.alleles[other, None, :]]

        count = 2 * self.loci + 1
        first, second = np.triu_indices(count)
        ways = [
            [comb(level, high) * comb(count - 1 - level, self.loci - high) for high in range(self.loci + 1)]
            for level in range(count)
        ]
        gametes = np.array(ways) / comb(2 * self.loci, self.loci)
        child = [np.convolve(gametes[a], gametes[b]) for a, b in zip(first, second, strict=True)]
        levels = np.stack([np.eye(count)[:, first], np.eye(count)[:, second], np.transpose(child) / 4])

        # Unsigned indices need no check for wrapping, and empty level pairs fill whole vector registers.
        pairs: Any = np.column_stack([one, other, offspring.reshape(-1, 4)]).astype(np.uint32, order="C")
        padding = (0, -len(first) % _VECTOR)
        levels = np.ascontiguousarray(np.pad(levels, [(0, 0), (0, 0), padding]))
        return Transmission(pairs, levels, np.pad(np.where(first == second, 0.5, 1), padding))


def binomial_shares(trials: int) -> FloatArray:
    return np.array([comb(trials, count) / 2**trials for count in range(trials + 1)])
