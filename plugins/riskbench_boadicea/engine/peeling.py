"""Every member's posterior, and each family's likelihood, from one pass inward and one outward."""

import numpy as np
from attrs import frozen

from riskbench.toolkit import FloatArray, IntArray
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.loops import LoopsTooCostly, peel_loops, ratio
from riskbench_boadicea.engine.matings import Matings
from riskbench_boadicea.pedigree import NOBODY, Pedigrees


@frozen(eq=False)
class Peeled:
    posteriors: FloatArray
    """(people asked for, genotypes, levels). Meaningless where the family's log likelihood is not finite."""
    log_likelihoods: FloatArray
    """By family: minus infinity for impossible data, and NaN for loops that cost too much."""
    costly_loops: dict[int, IntArray]
    """For each family refused, the people on those loops."""


def peel(
    genetics: Genetics, pedigrees: Pedigrees, founders: FloatArray, evidence: FloatArray, people: IntArray
) -> Peeled:
    """Find the posteriors of these `people`. Of `pedigrees`, only the links are read.

    `founders` is each family's prior, and `evidence` the likelihood of each person's own data. Both end in
    the axes (genotypes, levels).
    """
    everyone, family = np.arange(len(pedigrees)), pedigrees.family
    genome = pedigrees.first_twin
    later_twin = genome != everyone
    has_parents = (pedigrees.father != NOBODY) & ~later_twin
    father, mother = (
        np.where(has_parents, genome[link], NOBODY) for link in (pedigrees.father, pedigrees.mother)
    )

    beliefs = evidence.copy()
    np.multiply.at(beliefs, genome[later_twin], evidence[later_twin])
    beliefs[later_twin] = 1
    needed = np.zeros(len(everyone), dtype=bool)
    needed[genome[people]] = True
    informative = needed | np.any(beliefs != 1, axis=(1, 2))
    matings = Matings.of(father, mother, informative)
    informative[matings.members] = True

    is_founder = informative & ~has_parents
    beliefs[is_founder] *= founders[family[is_founder]]
    totals = beliefs.sum(axis=(1, 2))
    beliefs *= ratio(np.ones(1), totals)[:, None, None]
    with np.errstate(divide="ignore"):
        log_likelihoods = np.bincount(family[informative], np.log(totals[informative]), len(founders)).astype(
            float
        )

    tree, looped = matings.peel_order()
    messages, log_totals = tree.inward(genetics, beliefs[None], needed)
    log_likelihoods += np.bincount(family[tree.pivots], log_totals[0], len(founders))
    costly_loops = {}
    looped_family = family[matings.members[matings.starts[looped]]]
    for each in np.unique(looped_family).tolist():
        try:
            core = [matings[mating] for mating in looped[looped_family == each]]
            log_likelihoods[each] += peel_loops(genetics, core, beliefs, needed)
        except LoopsTooCostly as refusal:
            log_likelihoods[each], costly_loops[each] = np.nan, refusal.args[0]
    tree.outward(genetics, beliefs[None], needed, messages)
    return Peeled(beliefs[genome[people]], log_likelihoods, costly_loops)
