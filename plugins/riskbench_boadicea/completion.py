"""Adds placeholders for missing parents, and splits families into their connected components."""

from typing import NamedTuple

import numpy as np
from attrs import evolve

from riskbench.toolkit import IntArray
from riskbench_boadicea.pedigree import NOBODY, Pedigrees, Sex


class Completed(NamedTuple):
    pedigrees: Pedigrees
    origin: IntArray
    """Each person's index in the original pedigrees. For a placeholder, that of the first child."""
    place: IntArray
    """Each original person's index in the completed pedigrees."""


def completed(pedigrees: Pedigrees, groups: IntArray | None = None) -> Completed:
    """Add a placeholder for each missing parent; the children of one recorded parent share theirs.

    `groups` splits the families: each group, labelled by the index of a member, becomes a family.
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
