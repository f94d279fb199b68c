"""Winds pedigrees back to what could have been known at entry to a study.

A whole number for a birth or an entry is a calendar year, and a fraction is a date. A whole age lasts until
the next birthday. Where only years are known, everyone is wound back to their birthday in the year of entry.
"""

from collections.abc import Mapping

import numpy as np
from attrs import evolve, frozen

from riskbench import BoolArray, Categories, FloatArray
from riskbench_boadicea.imputation import Imputed, Rules, estimate_births, last_diagnosis, place_diagnoses
from riskbench_boadicea.pedigree import NOBODY, Cancer, Finding, GeneTest, Pedigrees, any_of


@frozen(eq=False)
class Wound:
    imputed: Imputed
    age: FloatArray
    """Each person's age at entry, whether or not they were followed so far."""
    hidden: Mapping[str, BoolArray]
    """The people of whom something was left out that may have been known at entry."""


def is_whole(years: FloatArray) -> BoolArray:
    return np.equal(years, np.floor(years))


def age_at(entry: FloatArray, born: FloatArray) -> FloatArray:
    return np.where(is_whole(born), np.floor(entry), entry) - born


def _over_by(when: FloatArray, limit: FloatArray) -> BoolArray:
    return np.where(is_whole(when), when + 1 <= limit, when < limit)


def wind_back(pedigrees: Pedigrees, entries: FloatArray, rules: Rules, keep_tests: bool) -> Wound:
    """Wind each family back to its entry. Whatever is recorded after that has no bearing on the result."""
    entry, size = entries[pedigrees.family], len(pedigrees)
    unborn = pedigrees.born > entry
    pedigrees = _without(pedigrees, unborn)
    born, birth_rule = estimate_births(pedigrees, rules.covers(pedigrees), rules)
    born[unborn | (born > entry)] = np.nan
    age = age_at(entry, born)
    # With a date of entry and only a year of birth, this year's birthday may still be to come.
    surely_reached = age - (is_whole(born) & ~is_whole(entry))

    ageless = np.isnan(pedigrees.age)
    placed, diagnosis_rules = place_diagnoses(pedigrees, born, np.where(ageless, age, pedigrees.age), rules)
    cancers: dict[str, Cancer] = {}
    doubtful = np.zeros(size, dtype=bool)
    for name, cancer in placed.items():
        dated = np.isfinite(cancer.dates)
        undated = (diagnosis_rules[name].codes >= 0) & ~dated
        by_age = _over_by(cancer.age, surely_reached) | (undated & ~(pedigrees.age > age))
        known = cancer.affected & (age > 0) & np.where(dated, _over_by(cancer.dates, entry), by_age)
        if name == "contralateral" and "breast" in cancers:
            known &= cancers["breast"].affected
        later = cancer.affected & ~known
        doubtful |= later & (undated | np.where(dated, cancer.dates <= entry, cancer.age <= age))
        cancers[name] = Cancer(
            np.where(later, Finding.NO, cancer.status), np.where(known, np.minimum(cancer.age, age), np.nan)
        )
        diagnosis_rules[name] = _only(diagnosis_rules[name], known)
    wound = evolve(pedigrees, cancers=cancers)

    # Imputing only for the affected must mean those affected at entry, or a later cancer would show.
    birth_rule = _only(birth_rule, rules.covers(wound) & np.isfinite(born))
    born = np.where(birth_rule.codes >= 0, born, pedigrees.born)
    missing = ageless & rules.covers(wound) & np.isfinite(born)
    diagnosed = last_diagnosis(wound)
    age_rule = {
        "the age at the last diagnosis": missing & np.isfinite(diagnosed),
        "the age at entry": missing,
    }
    followed = np.select(
        list(age_rule.values()), [diagnosed, np.minimum(age, rules.longest_life)], pedigrees.age
    )
    breast = wound.cancer("breast").affected
    tested = any_of((test != GeneTest.UNTESTED for test in pedigrees.tests.values()), size)
    wound = evolve(
        wound,
        born=born,
        age=np.minimum(np.fmax(followed, diagnosed), age_at(entry, born)),
        dead=pedigrees.dead & _over_by(pedigrees.age, surely_reached) & np.isfinite(born),
        tests=pedigrees.tests if keep_tests else {},
        markers={name: np.where(breast, found, Finding.UNKNOWN) for name, found in pedigrees.markers.items()},
    )
    return Wound(
        Imputed(wound, {"born": birth_rule, "age": Categories.first_of(age_rule, size), **diagnosis_rules}),
        age_at(entry, born),
        {
            "genetic tests left out, since they may follow entry": tested & (not keep_tests),
            "diagnoses left out that cannot be shown to precede entry": doubtful,
        },
    )


def _only(rule: Categories, kept: BoolArray) -> Categories:
    return Categories(np.where(kept, rule.codes, -1), rule.levels)


def _without(pedigrees: Pedigrees, gone: BoolArray) -> Pedigrees:
    """These people keep their places, as founders of whom nothing is known."""
    twin = pedigrees.twin
    return evolve(
        pedigrees,
        father=np.where(gone, NOBODY, pedigrees.father),
        mother=np.where(gone, NOBODY, pedigrees.mother),
        twin=np.where(np.isin(twin, twin[gone]), NOBODY, twin),
        born=np.where(gone, np.nan, pedigrees.born),
        age=np.where(gone, np.nan, pedigrees.age),
        ashkenazi=pedigrees.ashkenazi & ~gone,
        cancers={
            name: evolve(cancer, status=np.where(gone, Finding.UNKNOWN, cancer.status))
            for name, cancer in pedigrees.cancers.items()
        },
        tests={gene: np.where(gone, GeneTest.UNTESTED, test) for gene, test in pedigrees.tests.items()},
    )
