"""Truncates pedigrees at baseline, to what could have been known at entry to a study.

Where only years are known, each person's record is truncated at their birthday in the year of entry.
"""

from collections.abc import Mapping

import numpy as np
from attrs import evolve, frozen

from riskbench import Categories
from riskbench.toolkit import BoolArray, FloatArray
from riskbench_boadicea.imputation import (
    AGE_BY_DATE,
    Imputed,
    Rules,
    age_by_date,
    estimate_births,
    known_births,
    last_diagnosis,
    place_diagnoses,
)
from riskbench_boadicea.pedigree import NOBODY, Cancer, Finding, Pedigrees
from riskbench_boadicea.years import age_at, is_date, surely_before


@frozen(eq=False)
class Truncated:
    imputed: Imputed
    age: FloatArray
    """Each person's age at entry, whether or not they were followed so far."""
    omitted: Mapping[str, BoolArray]
    """By note, the people with information that was omitted although it may have been known at entry."""


def truncate_at_entry(pedigrees: Pedigrees, entries: FloatArray, rules: Rules, keep_tests: bool) -> Truncated:
    """Truncate each family at its entry. Whatever is recorded after that has no bearing on the result."""
    entry, size = entries[pedigrees.family], len(pedigrees)
    unborn = born_later(known_births(pedigrees), entry)
    pedigrees = _without(pedigrees, unborn)
    born, birth_rule = estimate_births(pedigrees, rules.covers(pedigrees), rules)
    born[unborn | born_later(born, entry)] = np.nan
    age, ageless = age_at(entry, born), np.isnan(pedigrees.age)
    last = np.where(ageless, age_by_date(pedigrees.seen, born), pedigrees.age)

    placed, diagnosis_rules = place_diagnoses(pedigrees, born, np.where(np.isnan(last), age, last), rules)
    cancers: dict[str, Cancer] = {}
    doubtful = np.zeros(size, dtype=bool)
    for name, cancer in placed.items():
        dated = np.isfinite(cancer.dates)
        undated = (diagnosis_rules[name].codes >= 0) & ~dated
        # A diagnosis at an unknown age may be as late as the end of the person's record.
        earlier = np.where(undated, ~(last > age), precedes(cancer.dates, cancer.age, entry, born))
        if name == "breast":
            second = pedigrees.cancer("contralateral")
            earlier |= undated & precedes(second.dates, second.age, entry, born)
        known = cancer.affected & (age > 0) & earlier
        if name == "contralateral" and "breast" in cancers:
            known &= cancers["breast"].affected
        later = cancer.affected & ~known
        unsure = undated | (birth_rule.codes >= 0) | (cancer.age <= age)
        doubtful |= later & np.where(dated, cancer.dates <= entry, unsure)
        cancers[name] = Cancer(
            np.where(later, Finding.NO, cancer.status), np.where(known, np.minimum(cancer.age, age), np.nan)
        )
        diagnosis_rules[name] = _only(diagnosis_rules[name], known)
    truncated = evolve(pedigrees, cancers=cancers)

    # Imputing only for the affected must mean those affected at entry, or a later cancer would leak in.
    birth_rule = _only(birth_rule, rules.covers(truncated) & np.isfinite(born))
    born = np.where(birth_rule.codes >= 0, born, pedigrees.born)
    age, diagnosed = age_at(entry, born), last_diagnosis(truncated)
    missing = ageless & rules.covers(truncated) & np.isfinite(born)
    age_rule = {
        AGE_BY_DATE: missing & np.isfinite(last),
        "the age at the last diagnosis": missing & np.isfinite(diagnosed),
        "the age at entry": missing,
    }
    ages = [last, diagnosed, np.minimum(age, rules.longest_life)]
    breast = truncated.cancer("breast").affected
    truncated = evolve(
        truncated,
        born=born,
        age=np.minimum(np.fmax(np.select(list(age_rule.values()), ages, pedigrees.age), diagnosed), age),
        seen=np.full(size, np.nan),
        dead=pedigrees.dead & precedes(pedigrees.seen, last, entry, born) & np.isfinite(born),
        tests=pedigrees.tests if keep_tests else {},
        markers={name: np.where(breast, found, Finding.UNKNOWN) for name, found in pedigrees.markers.items()},
    )
    return Truncated(
        Imputed(
            truncated, {"born": birth_rule, "age": Categories.first_of(age_rule, size), **diagnosis_rules}
        ),
        age,
        {
            "genetic tests left out, since they may follow entry": pedigrees.tested & (not keep_tests),
            "diagnoses left out that cannot be shown to precede entry": doubtful,
        },
    )


def precedes(date: FloatArray, age: FloatArray, entry: FloatArray, born: FloatArray) -> BoolArray:
    """Whether what happened on this date, or else at this age, was surely before entry."""
    # With a date of entry and only a year of birth, this year's birthday may still be to come.
    surely_reached = age_at(entry, born) - (is_date(entry) & ~is_date(born))
    return np.where(np.isnan(date), surely_before(age, surely_reached), surely_before(date, entry))


def born_later(born: FloatArray, entry: FloatArray) -> BoolArray:
    """Those whose birth may follow entry."""
    return np.isfinite(born + entry) & ~surely_before(born, entry)


def _only(rule: Categories, kept: BoolArray) -> Categories:
    return Categories(np.where(kept, rule.codes, -1), rule.levels)


def _without(pedigrees: Pedigrees, gone: BoolArray) -> Pedigrees:
    """These people keep their places, as founders of whom nothing is known."""
    twin = pedigrees.twin
    return evolve(
        pedigrees.blanked(gone),
        father=np.where(gone, NOBODY, pedigrees.father),
        mother=np.where(gone, NOBODY, pedigrees.mother),
        twin=np.where(np.isin(twin, twin[gone]), NOBODY, twin),
    )
