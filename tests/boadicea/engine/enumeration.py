"""Pedigree likelihoods straight from their definition, to hold the engine to."""

from itertools import product
from math import comb

import numpy as np


def transmission_table(genetics):
    """P(child's state | father's, mother's), with the axes in the order father, mother, child."""
    loci, genotypes = genetics.loci, len(genetics.alleles)
    major = np.zeros((genotypes,) * 3)
    for father, mother in product(range(genotypes), repeat=2):
        for his, hers in product(genetics.alleles[father], genetics.alleles[mother]):
            major[father, mother, genetics.genotype_of[his, hers]] += 1 / 4

    def hands_on(level, high):
        return comb(level, high) * comb(2 * loci - level, loci - high) / comb(2 * loci, loci)

    polygene = np.zeros((2 * loci + 1,) * 3)
    for father, mother in product(range(2 * loci + 1), repeat=2):
        for his, hers in product(range(loci + 1), repeat=2):
            polygene[father, mother, his + hers] += hands_on(father, his) * hands_on(mother, hers)
    return np.kron(major, polygene)


def enumerated(genetics, pedigrees, founders, evidence, optimize=False):
    """One family's posteriors and likelihood, summed over every assignment of states."""
    table, operands = transmission_table(genetics), []
    genome = [int(twin) if twin >= 0 else person for person, twin in enumerate(pedigrees.twin)]
    for person, (father, mother) in enumerate(zip(pedigrees.father, pedigrees.mother, strict=True)):
        operands += [evidence[person].ravel(), [genome[person]]]
        if genome[person] == person:
            operands += (
                [founders.ravel(), [person]]
                if father < 0
                else [table, [genome[father], genome[mother], person]]
            )
    sums = np.array([np.einsum(*operands, [each], optimize=optimize) for each in genome])
    return (sums / sums[0].sum()).reshape(evidence.shape), sums[0].sum()
