"""Made-up pedigrees for rows that have none, so that a spec can be checked."""

import numpy as np

from riskbench.toolkit import FloatArray
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.pedigree import NOBODY, Cancer, Finding, GeneTest, Members, Pedigrees, Sex

YEAR = 2025
"""Ages are as in this year, which sets the birth cohort."""

# The woman, her father, her mother, a sister and a brother.
_FATHER = np.array([1, NOBODY, NOBODY, 1, 1])
_SEX = np.array([Sex.FEMALE, Sex.MALE, Sex.FEMALE, Sex.FEMALE, Sex.MALE])
_YEARS_OLDER = np.array([0, 28, 25, 2, 4])


def sample_members(disease: Disease, ages: FloatArray, seed: int | None) -> Members:
    """Each row alone and unaffected; with a seed, among relatives who have random cancers and tests."""
    size = 1 if seed is None else len(_SEX)
    role, first = np.tile(np.arange(size), len(ages)), np.repeat(np.arange(len(ages)) * size, size)
    father = np.where((_FATHER[role] == NOBODY) | (seed is None), NOBODY, first + _FATHER[role])
    sex = np.where(role == 0, disease.predicted.sex, _SEX[role])
    age = np.repeat(ages, size) + _YEARS_OLDER[role]

    random, relative = np.random.default_rng(seed or 0), (role > 0) & (age > 30)
    onsets: dict[str, FloatArray] = {}
    for site in disease.sites.values():
        onset = onsets.setdefault(site.constraint.cancer.diagnosis, np.full(len(age), np.nan))
        affected = relative & (sex == site.sex) & (random.random(len(age)) < 0.15)
        onset[affected] = np.floor(random.uniform(30, age[affected]))
    tested = np.where(relative & (random.random(len(age)) < 0.2), GeneTest.SEARCH_NEGATIVE, GeneTest.UNTESTED)
    pedigrees = Pedigrees(
        starts=np.arange(len(ages) + 1) * size,
        family_ids=np.arange(len(ages)).astype(str).astype(object),
        ids=role.astype(str).astype(object),
        father=father,
        mother=np.where(father == NOBODY, NOBODY, father + 1),
        twin=np.full(len(age), NOBODY),
        sex=sex,
        dead=np.zeros(len(age), dtype=bool),
        age=age,
        born=np.floor(YEAR - age),
        ashkenazi=np.zeros(len(age), dtype=bool),
        target=role == 0,
        cancers={
            name: Cancer(np.where(np.isnan(at), Finding.NO, Finding.YES), at) for name, at in onsets.items()
        },
        tests=dict.fromkeys(disease.numbers.genes, tested),
    )
    return Members.of(pedigrees, np.flatnonzero(role == 0))
