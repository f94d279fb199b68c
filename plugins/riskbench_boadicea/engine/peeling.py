"""Every member's posterior, and each family's likelihood, from one pass inward and one outward."""

import numpy as np
from attrs import frozen

from riskbench.toolkit import FloatArray, IntArray
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.engine.loops import TooTangled, ratio, untangle
from riskbench_boadicea.engine.matings import Matings
from riskbench_boadicea.pedigree import NOBODY, Pedigrees


@frozen(eq=False)
class Peeled:
    posteriors: FloatArray
    """(people asked for, genotypes, levels). Meaningless where the family's log likelihood is not finite."""
    log_likelihoods: FloatArray
    """By family: minus infinity for impossible data, and NaN for loops that cost too much."""
    tangles: dict[int, IntArray]
    """For each family refused, the people on those loops."""


def peel(
    genetics: Genetics, pedigrees: Pedigrees, founders: FloatArray, evidence: FloatArray, people: IntArray
) -> Peeled:
    """Find the posteriors of these `people`. Of `pedigrees`, only the links are read.

    `founders` is each family's prior, and `evidence` the likelihood of each person's own data. Both end in
    the axes (genotypes, levels).
    """
    everyone, family = np.arange(len(pedigrees)), pedigrees.family
    genome = np.where(pedigrees.twin == NOBODY, everyone, pedigrees.twin)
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
    matters = needed | np.any(beliefs != 1, axis=(1, 2))
    matings = Matings.of(father, mother, matters)
    matters[matings.members] = True

    is_founder = matters & ~has_parents
    beliefs[is_founder] *= founders[family[is_founder]]
    totals = beliefs.sum(axis=(1, 2))
    beliefs *= ratio(np.ones(1), totals)[:, None, None]
    with np.errstate(divide="ignore"):
        log_likelihoods = np.bincount(family[matters], np.log(totals[matters]), len(founders)).astype(float)

    tree, looped = matings.peel_order()
    messages, log_totals = tree.inward(genetics, beliefs[None], needed)
    log_likelihoods += np.bincount(family[tree.pivots], log_totals[0], len(founders))
    tangles = {}
    looped_family = family[matings.members[matings.starts[looped]]]
    for each in np.unique(looped_family).tolist():
        try:
            core = [matings[mating] for mating in looped[looped_family == each]]
            log_likelihoods[each] += untangle(genetics, core, beliefs, needed)
        except TooTangled as refusal:
            log_likelihoods[each], tangles[each] = np.nan, refusal.args[0]
    tree.outward(genetics, beliefs[None], needed, messages)
    return Peeled(beliefs[genome[people]], log_likelihoods, tangles)
