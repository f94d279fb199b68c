"""Imputes years of birth, ages and ages at diagnosis by fixed rules, and says which rule gave each value."""

from collections.abc import Mapping
from datetime import date
from typing import Literal

import numpy as np
from attrs import evolve, frozen

from riskbench import Categories
from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.kinship import Kin, family_maximum
from riskbench_boadicea.pedigree import OLDEST, Cancer, Pedigrees, any_of

_BIRTH_RULES = (
    "the year of last follow-up less the age then",
    "the year of an identical twin",
    "the mean of the siblings' years",
    "the mean of the partners' years",
    "a generation before the first child",
    "a generation after the parents",
    "the mean of the family's years",
)
AGE_BY_DATE = "the date of last follow-up less the year of birth"
_NARROWEST_GENERATION = 15
_MAX_ROUNDS = 100


@frozen(kw_only=True)
class Rules:
    people: Literal["affected", "all"] = "affected"
    """Whose values are imputed: only what is needed to date a diagnosis, or everyone's."""
    generation: int = 25
    """A parent's age at the first birth."""
    latest_diagnosis: int = 70
    """An unknown age at diagnosis is the lesser of this and the age at last follow-up (MacInnis 2013)."""
    longest_life: int = 80

    def __attrs_post_init__(self) -> None:
        if not (_NARROWEST_GENERATION <= self.generation <= 50):
            raise ValueError(f"`generation` runs from {_NARROWEST_GENERATION} to 50 years")
        if not (1 <= self.latest_diagnosis <= OLDEST and 1 <= self.longest_life <= OLDEST):
            raise ValueError(f"`latest_diagnosis` and `longest_life` are ages from 1 to {OLDEST}")

    def covers(self, pedigrees: Pedigrees) -> BoolArray:
        return (pedigrees.affected | (self.people == "all")) & ~pedigrees.placeholder


@frozen(eq=False)
class Imputed:
    pedigrees: Pedigrees
    rules: Mapping[str, Categories]
    """For `born`, `age` and each cancer: the rule that gave a person's value, if one did."""

    def people(self, *fields: str) -> BoolArray:
        """Who had one of these fields imputed; by default, any field."""
        return any_of((self.rules[field].codes >= 0 for field in fields or self.rules), len(self.pedigrees))


def impute(pedigrees: Pedigrees, rules: Rules) -> Imputed:
    """Complete pedigrees as they stand at their last follow-up."""
    wanted, size = rules.covers(pedigrees), len(pedigrees)
    known_age = np.fmax(pedigrees.age, last_diagnosis(pedigrees))
    born, birth_rule = estimate_births(pedigrees, wanted, rules)
    guessed = birth_rule.codes >= 0
    latest_birth = np.floor(np.fmin(pedigrees.seen, date.today().year) - np.fmax(known_age, 1))
    born = np.where(guessed, np.fmin(born, latest_birth), born)

    last_year = family_maximum(pedigrees, np.where(guessed, np.nan, born + known_age))
    at_last_year = np.clip(np.floor(last_year - born), 1, rules.longest_life)
    missing = wanted & np.isnan(pedigrees.age)
    dated_age = age_by_date(pedigrees.seen, born)
    age_rule = {
        AGE_BY_DATE: missing & np.isfinite(dated_age),
        "the age at the last diagnosis": missing & np.isfinite(known_age),
        "the age in the family's last recorded year": missing & np.isfinite(at_last_year),
        "the latest age at diagnosis": missing & pedigrees.affected,
    }
    ages = [dated_age, known_age, at_last_year, np.full(size, float(rules.latest_diagnosis))]
    age = np.select(list(age_rule.values()), ages, pedigrees.age)
    cancers, diagnosis_rules = place_diagnoses(pedigrees, born, age, rules)
    age = np.fmax(age, np.floor(last_diagnosis(evolve(pedigrees, cancers=cancers))))
    return Imputed(
        evolve(pedigrees, born=born, age=age, cancers=cancers),
        {"born": birth_rule, "age": Categories.first_of(age_rule, size), **diagnosis_rules},
    )


def age_by_date(when: FloatArray, born: FloatArray) -> FloatArray:
    """An age that can be recorded, however poor an imputed year of birth is."""
    return np.clip(np.floor(when - born), 1, OLDEST)


def last_diagnosis(pedigrees: Pedigrees) -> FloatArray:
    ages = [np.full(len(pedigrees), np.nan), *(cancer.age for cancer in pedigrees.cancers.values())]
    latest: FloatArray = np.fmax.reduce(ages)
    return latest


def place_diagnoses(
    pedigrees: Pedigrees, born: FloatArray, last_age: FloatArray, rules: Rules
) -> tuple[dict[str, Cancer], dict[str, Categories]]:
    """Give every diagnosis an age, keeping a first breast cancer no later than a second."""
    cancers: dict[str, Cancer] = {}
    placed = {}
    for name, cancer in sorted(pedigrees.cancers.items()):
        by_date = age_by_date(cancer.dates, born)
        age = np.where(np.isfinite(by_date), by_date, np.fmin(last_age, rules.latest_diagnosis))
        if name == "breast":
            age = np.fmin(age, pedigrees.cancer("contralateral").age)
        elif name == "contralateral":
            age = np.fmax(age, cancers.get("breast", pedigrees.cancer("breast")).age)
        undated = cancer.affected & np.isnan(cancer.age)
        cancers[name] = evolve(cancer, age=np.where(undated, age, cancer.age))
        used = {
            "the date of diagnosis less the year of birth": undated & np.isfinite(by_date),
            f"the lesser of {rules.latest_diagnosis} and the age at last follow-up": undated,
        }
        placed[name] = Categories.first_of(used, len(pedigrees))
    return cancers, placed


def known_births(pedigrees: Pedigrees) -> FloatArray:
    """Years of birth that are recorded, or that follow from the person's own record."""
    return np.where(np.isnan(pedigrees.born), np.floor(pedigrees.seen - pedigrees.age), pedigrees.born)


def estimate_births(pedigrees: Pedigrees, wanted: BoolArray, rules: Rules) -> tuple[FloatArray, Categories]:
    """Propagate years of birth through the family, one link a round. Only the `wanted` keep theirs."""
    kin, born = Kin(pedigrees), known_births(pedigrees)
    recorded = np.isfinite(born)
    rule = np.where(recorded, 0, -1).astype(np.int8)
    total = np.bincount(pedigrees.family[recorded], np.floor(born[recorded]), len(pedigrees.family_ids))
    family_mean = _mean(total.astype(float), pedigrees.count(recorded).astype(float))[pedigrees.family]
    wanted = wanted & np.isnan(pedigrees.born) & np.isfinite(family_mean)
    if wanted.any():
        # A connected component with no year at all starts from one member, who is given the family's mean.
        component = kin.components()
        seeds = (component == np.arange(len(component))) & ~np.isin(component, component[recorded])
        born[seeds], rule[seeds] = np.round(family_mean[seeds]), len(_BIRTH_RULES) - 1
    for _ in range(_MAX_ROUNDS):
        if np.isfinite(born[wanted]).all():
            break
        born, rule = _propagate(kin, born, rule, rules.generation)
    far = wanted & np.isnan(born)
    born[far], rule[far] = np.round(family_mean[far]), len(_BIRTH_RULES) - 1
    return np.where(wanted, born, pedigrees.born), Categories(np.where(wanted, rule, -1), _BIRTH_RULES)


def _propagate(kin: Kin, born: FloatArray, rule: IntArray, generation: int) -> tuple[FloatArray, IntArray]:
    known, years = np.isfinite(born).astype(float), np.floor(np.nan_to_num(born))
    first_child, younger_parent = np.full(len(born), np.nan), np.full(len(born), np.nan)
    for parent in kin.couples:
        np.fmin.at(first_child, parent, np.floor(born[kin.children_rows]))
    younger_parent[kin.children_rows] = np.floor(np.fmax(born[kin.couples[0]], born[kin.couples[1]]))
    twins, siblings, partners, parents = (
        _mean(total(years), total(known)) for total in (kin.twins, kin.siblings, kin.partners, kin.parents)
    )
    born, rule = born.copy(), rule.copy()
    estimates = (twins, siblings, partners, first_child - generation, parents + generation)
    for code, estimate in enumerate(estimates, start=1):
        filled = np.isnan(born) & np.isfinite(estimate)
        if estimate is not twins:
            estimate = np.fmax(estimate, younger_parent + _NARROWEST_GENERATION)
            estimate = np.fmin(estimate, first_child - _NARROWEST_GENERATION)
        born[filled], rule[filled] = np.round(estimate[filled]), code
    return born, rule


def _mean(total: FloatArray, count: FloatArray) -> FloatArray:
    return total / np.where(count > 0, count, np.nan)
