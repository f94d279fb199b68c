"""Grows families around an index woman, transmitting genes as the model does."""

import numpy as np
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.engine.genetics import Genetics
from riskbench_boadicea.pedigree import NOBODY

INDEX_AGES = np.arange(29.0, 60.0)
_INDEX_COHORT = 1950.0
_CANDIDATES = 30
_SIBLINGS, _CHILDREN = 2.8, 2.4


@frozen(eq=False)
class Trees:
    """One entry per person. Person `f` is the index woman of family `f`."""

    family: IntArray
    father: IntArray
    mother: IntArray
    female: BoolArray
    age: FloatArray
    """The age that each would have at the family's entry."""
    genotype: IntArray
    level: IntArray
    twin: BoolArray
    """The index woman and her identical twin."""


def grow(
    disease: Disease, case: BoolArray, ashkenazi: BoolArray, twins: BoolArray, rng: np.random.Generator
) -> Trees:
    """Where `case` holds, the genes are drawn given that the index woman has breast cancer young."""
    genetics, count = disease.genetics, len(case)
    priors = disease.founder_priors
    young = _early_onset_risks(disease)
    states = _lines_of_descent(genetics, priors, young[:, -1], case, ashkenazi, rng)
    families, slot = np.arange(count), np.arange(7)[:, None]
    # The index woman, her parents and her grandparents: slot s is the child of slots 2s + 1 and 2s + 2.
    age = np.empty((7, count))
    # A case enters in the year of age after her diagnosis, and a control at an age matched to a case's.
    risks = young[states[0]]
    onset = np.count_nonzero(risks < rng.random((count, 1)) * risks[:, -1:], axis=1)
    age[0] = INDEX_AGES[np.where(case, onset, rng.permutation(onset)) + 1] + rng.random(count)
    for child in range(3):
        age[2 * child + 2] = age[child] + rng.uniform(21, 35, count)
        age[2 * child + 1] = age[2 * child + 2] + rng.uniform(-1, 5, count)
    fathers = np.where(slot < 3, (2 * slot + 1) * count + families, NOBODY).ravel()
    people = {
        "family": np.tile(families, 7),
        "father": fathers,
        "mother": np.where(fathers == NOBODY, NOBODY, fathers + count),
        "female": np.repeat(slot % 2 == 0, count),
        "age": age.ravel(),
        "state": states.ravel(),
    }

    def add(**columns: FloatArray | IntArray | BoolArray) -> IntArray:
        first = len(people["age"])
        for name, values in columns.items():
            people[name] = np.concatenate([people[name], values])
        return np.arange(first, len(people["age"]))

    def add_children(father: IntArray, mother: IntArray, mean: float) -> IntArray:
        couple = np.repeat(np.arange(len(father)), 1 + rng.poisson(mean - 1, len(father)))
        age = people["age"][mother[couple]] - rng.triangular(18, 25, 42, len(couple))
        father, mother, age = father[couple[age > 1]], mother[couple[age > 1]], age[age > 1]
        state = _child_of(genetics, people["state"][father], people["state"][mother], rng)
        female = rng.random(len(age)) < 0.5
        return add(
            family=people["family"][mother], father=father, mother=mother, female=female, age=age, state=state
        )

    twin = add(**{name: values[families[twins]] for name, values in people.items()})
    add_children(people["father"][count : 3 * count], people["mother"][count : 3 * count], _SIBLINGS)
    generation = np.concatenate(
        [families, add_children(people["father"][:count], people["mother"][:count], _SIBLINGS)]
    )
    partnered = generation[rng.random(len(generation)) < 0.85]
    wife, family, nobody = (
        people["female"][partnered],
        people["family"][partnered],
        np.full(len(partnered), NOBODY),
    )
    age = people["age"][partnered] + np.where(wife, 1, -1) * rng.uniform(-1, 5, len(partnered))
    state = _founders(priors, ashkenazi[family], rng)
    partner = add(family=family, father=nobody, mother=nobody, female=~wife, age=age, state=state)
    add_children(np.where(wife, partner, partnered), np.where(wife, partnered, partner), _CHILDREN)

    genotype, level = np.divmod(people.pop("state"), len(genetics.level_shares))
    paired = np.isin(np.arange(len(level)), [*families[twins], *twin])
    return Trees(**people, genotype=genotype, level=level, twin=paired)


def _early_onset_risks(disease: Disease) -> FloatArray:
    """(states, ages): the probability of a diagnosis from the first of `INDEX_AGES` to each later one."""
    hazards = disease.predicted.hazards(np.full(len(INDEX_AGES), _INDEX_COHORT))
    free = np.exp(-hazards.up_to(INDEX_AGES))[:, disease.genetics.classes].reshape(len(INDEX_AGES), -1)
    return np.asarray((free[0] - free[1:]).T)


def _lines_of_descent(
    genetics: Genetics,
    priors: FloatArray,
    risk: FloatArray,
    case: BoolArray,
    ashkenazi: BoolArray,
    rng: np.random.Generator,
) -> IntArray:
    """(7, families): the states of the index woman and her ancestors; for a case, by rejection sampling."""
    states = np.empty((7, len(case)), dtype=np.int64)
    waiting = np.arange(len(case))
    while len(waiting):
        family = np.repeat(waiting, _CANDIDATES)
        drawn = np.empty((7, len(family)), dtype=np.int64)
        drawn[3:] = _founders(priors, np.tile(ashkenazi[family], 4), rng).reshape(4, -1)
        for child in (2, 1, 0):
            drawn[child] = _child_of(genetics, drawn[2 * child + 1], drawn[2 * child + 2], rng)
        fits = np.flatnonzero(~case[family] | (rng.random(len(family)) < risk[drawn[0]]))
        found, first = np.unique(family[fits], return_index=True)
        states[:, found] = drawn[:, fits[first]]
        waiting = np.setdiff1d(waiting, found)
    return states


def _founders(priors: FloatArray, ashkenazi: BoolArray, rng: np.random.Generator) -> IntArray:
    states = np.empty(len(ashkenazi), dtype=np.int64)
    for prior, people in zip(priors, (~ashkenazi, ashkenazi), strict=True):
        states[people] = rng.choice(prior.size, np.count_nonzero(people), p=prior.ravel())
    return states


def _child_of(genetics: Genetics, father: IntArray, mother: IntArray, rng: np.random.Generator) -> IntArray:
    levels = len(genetics.level_shares)
    genotype, level = np.divmod(np.array([father, mother]), levels)
    allele = genetics.alleles[genotype, rng.integers(2, size=genotype.shape)]
    high = rng.hypergeometric(level, levels - 1 - level, genetics.loci).sum(axis=0)
    return np.asarray(genetics.genotype_of[allele[0], allele[1]] * levels + high)
