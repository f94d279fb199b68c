"""Makes recorded families into what a calculation needs: two parents each, or one linked piece each."""

from typing import NamedTuple

import numpy as np
from attrs import evolve

from riskbench.toolkit import IntArray
from riskbench_boadicea.pedigree import NOBODY, Pedigrees, Sex


class Completed(NamedTuple):
    pedigrees: Pedigrees
    origin: IntArray
    """Who each person was before. For a placeholder, the first child."""
    place: IntArray
    """Where each of the earlier people now stands."""


def completed(pedigrees: Pedigrees, groups: IntArray | None = None) -> Completed:
    """Add a placeholder for each missing parent; the children of one recorded parent share theirs.

    `groups` splits the families: those who share a number, which is one of theirs, become a family.
    """
    size, everyone = len(pedigrees), np.arange(len(pedigrees))
    lone = np.flatnonzero((pedigrees.father == NOBODY) != (pedigrees.mother == NOBODY))
    if groups is None and not len(lone):
        return Completed(pedigrees, everyone, everyone)
    fatherless = pedigrees.father[lone] == NOBODY
    recorded = np.maximum(pedigrees.father[lone], pedigrees.mother[lone])
    _, first, shared = np.unique(2 * recorded + fatherless, return_index=True, return_inverse=True)

    origin = np.concatenate([everyone, lone[first]])
    group = (pedigrees.family if groups is None else groups)[origin]
    order = np.argsort(group, kind="stable")
    place, origin, added = np.argsort(order), origin[order], order >= size
    starts = np.flatnonzero(np.diff(group[order], prepend=-1, append=-1))
    family_ids = pedigrees.family_ids[pedigrees.family[origin[starts[:-1]]]]
    built = pedigrees.rebuilt(origin, starts, family_ids, place.__getitem__).blanked(added)

    father, mother, twin = (
        np.where(added, NOBODY, link) for link in (built.father, built.mother, built.twin)
    )
    father[place[lone[fatherless]]] = place[size + shared[fatherless]]
    mother[place[lone[~fatherless]]] = place[size + shared[~fatherless]]
    sex = built.sex.copy()
    sex[place[size:]] = np.where(fatherless[first], Sex.MALE, Sex.FEMALE)
    ids = np.where(added, "(placeholder)", built.ids)
    built = evolve(built, ids=ids, father=father, mother=mother, twin=twin, sex=sex, placeholder=added)
    return Completed(built, origin, place[:size])
