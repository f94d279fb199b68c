"""Faults in how people are linked, and in what is recorded of them. Each check sees every family at once."""

from datetime import date

import numpy as np
from attrs import evolve

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.imputation import Rules, known_births
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.pedigree import CANCERS, NOBODY, Cancer, Finding, GeneTest, Pedigrees, Sex
from riskbench_boadicea.records.faults import Faults, When
from riskbench_boadicea.records.records import Records

MAX_GENERATIONS = 100
YOUNGEST_PARENT = 12
OLDEST_MOTHER = 55
YOUNGEST_PATIENT = 10


def check(records: Records) -> Records:
    """Add the faults that bear on a calculation to those that reading found."""
    pedigrees, faults = records.pedigrees, records.faults
    records = evolve(records, reading_faults=tuple(faults.found))
    check_relatives(pedigrees, records.text is not None or bool(pedigrees.dead.any()), faults)
    _dates(pedigrees, faults)
    _cancers(pedigrees, faults)
    if records.text is not None:
        _undated(pedigrees, faults)
    _targets(records)
    return records


def check_relatives(pedigrees: Pedigrees, deaths_recorded: bool, faults: Faults) -> None:
    """The faults that involve several people."""
    kin = Kin(pedigrees)
    _descent(pedigrees, faults)
    _parents(pedigrees, kin, deaths_recorded, faults)
    _twins(pedigrees, faults)
    _tests(pedigrees, kin, faults)


def as_before_imputing(records: Records) -> Records:
    """The records without the values that are marked as filled in, checked again."""
    if not records.filled:
        return records
    pedigrees, nobody = records.pedigrees, np.zeros(len(records.pedigrees), dtype=bool)
    cancers = {}
    for name, cancer in pedigrees.cancers.items():
        filled = records.filled.get(name, nobody)
        status = np.where(filled & ~cancer.affected, np.int8(Finding.UNKNOWN), cancer.status)
        cancers[name] = Cancer(status, np.where(filled, np.nan, cancer.age))
    born, age = (
        np.where(records.filled.get(name, nobody), np.nan, getattr(pedigrees, name))
        for name in ("born", "age")
    )
    pedigrees = evolve(pedigrees, born=born, age=age, cancers=cancers)
    faults = evolve(records.faults, found=list(records.reading_faults))
    return check(evolve(records, pedigrees=pedigrees, faults=faults, filled={}))


def first_members(pedigrees: Pedigrees, families: BoolArray) -> BoolArray:
    """The first person of each of these families, against whom a fault of the whole family is reported."""
    people = np.zeros(len(pedigrees), dtype=bool)
    people[pedigrees.starts[:-1][families]] = True
    return people


def _of(values: FloatArray, link: IntArray) -> FloatArray:
    return np.where(link == NOBODY, np.nan, values[link])


def _descent(pedigrees: Pedigrees, faults: Faults) -> None:
    """Strip the oldest and the youngest generation in turn. Whoever can never be stripped is in a cycle."""
    left = np.arange(len(pedigrees))
    present = np.append(np.ones(len(pedigrees), dtype=bool), False)
    for _ in range(MAX_GENERATIONS // 2):
        father, mother = pedigrees.father[left], pedigrees.mother[left]
        has_child = np.zeros_like(present)
        has_child[father] = has_child[mother] = True
        stays = has_child[left] & (present[father] | present[mother])
        if stays.all():
            faults.add(
                "own-ancestor", present[:-1], "a line of descent through this person returns to its start"
            )
            return
        present[left[~stays]] = False
        left = left[stays]
    deep = first_members(pedigrees, pedigrees.count(present[:-1]) > 0)
    faults.add("too-many-generations", deep, f"the limit is {MAX_GENERATIONS}; check the parents' ids")


def _parents(pedigrees: Pedigrees, kin: Kin, deaths_recorded: bool, faults: Faults) -> None:
    father, mother, born, age = pedigrees.father, pedigrees.mother, pedigrees.born, pedigrees.age
    for role, parent, code, wrong, gestation in (
        ("father", father, "father-not-male", Sex.FEMALE, 1),
        ("mother", mother, "mother-not-female", Sex.MALE, 0),
    ):
        known, gap = parent != NOBODY, born - _of(born, parent)
        values = {"id": pedigrees.ids[parent], "born": np.floor(born), "parent": np.floor(born[parent])}
        who = f"the {role} {{id!r}}"
        years = f"born in {{born}}, and {who} in {{parent}}"
        faults.add(code, known & (pedigrees.sex[parent] == wrong), f"{who} is {wrong.name.lower()}", **values)
        faults.add("child-older-than-parent", gap <= 0, years, **values)
        faults.add("parent-too-young", (gap > 0) & (gap < YOUNGEST_PARENT), years, **values)
        faults.add("mother-too-old", (gap > OLDEST_MOTHER) & (role == "mother"), years, **values)
        # With whole years, an age at death may fall one short of the difference in years of birth.
        orphan = pedigrees.dead[parent] & (gap > age[parent] + 1 + gestation)
        faults.add("born-after-death", orphan, years + ", who died at {age}", age=age[parent], **values)
        older = ~pedigrees.dead[parent] & (age >= _of(age, parent)) & deaths_recorded
        message = f"aged {{age}}, and {who} is alive at {{other}}"
        faults.add("age-above-living-parent", older, message, age=age, other=age[parent], **values)
    everyone = np.arange(len(pedigrees))
    both = np.isin(everyone, father) & np.isin(everyone, mother)
    faults.add("father-and-mother", both, "this person is named both as a father and as a mother")
    fathers, mothers = kin.couples
    related = np.zeros(len(pedigrees), dtype=bool)
    related[kin.children_rows] = (
        (father[mothers] == fathers)
        | (mother[fathers] == mothers)
        | ((father[fathers] == father[mothers]) & (father[fathers] != NOBODY))
        | ((mother[fathers] == mother[mothers]) & (mother[fathers] != NOBODY))
    )
    faults.add("parents-closely-related", related, "check the parents' ids")


def _dates(pedigrees: Pedigrees, faults: Faults) -> None:
    born, age, next_year = np.floor(pedigrees.born), pedigrees.age, date.today().year + 1
    faults.add("born-before-1850", born < 1850, "born in {born}", born=born)
    faults.add("born-in-future", born >= next_year, "born in {born}", born=born)
    future = (born < next_year) & (born + age >= next_year)
    faults.add("age-in-future", future, "born in {born} and aged {age}", born=born, age=age)


def _twins(pedigrees: Pedigrees, faults: Faults) -> None:
    twin = pedigrees.first_twin
    father, mother, sex, alive = pedigrees.father, pedigrees.mother, pedigrees.sex, ~pedigrees.dead
    sexes = (sex != sex[twin]) & (sex != Sex.UNKNOWN) & (sex[twin] != Sex.UNKNOWN)
    differences = [
        ("twin-parents", (father != father[twin]) | (mother != mother[twin]), "parents"),
        ("twin-sexes", sexes, "sex"),
        ("twin-births", np.abs(pedigrees.born - pedigrees.born[twin]) >= 1, "year of birth"),
        ("twin-ages", alive & alive[twin] & (np.abs(pedigrees.age - pedigrees.age[twin]) >= 1), "age"),
    ]
    for gene, test in pedigrees.tests.items():
        positive, excluded = test >= GeneTest.SEARCH_POSITIVE, test == GeneTest.DIRECT_NEGATIVE
        differs = (positive != positive[twin]) & (test > 0) & (test[twin] > 0)
        differences.append(("twin-genotypes", differs & (excluded | excluded[twin]), f"{gene} result"))
        differences.append(("twin-tests", differs & ~(excluded | excluded[twin]), f"{gene} result"))
    other = pedigrees.ids[twin]
    for code, differs, what in differences:
        faults.add(code, differs, "differs from the identical twin {id!r} in {what}", id=other, what=what)


def _cancers(pedigrees: Pedigrees, faults: Faults) -> None:
    for name, cancer in pedigrees.cancers.items():
        # A whole age at last follow-up lasts until the next birthday.
        late = (cancer.age > pedigrees.age) & (np.floor(cancer.age) != pedigrees.age)
        message = "{name} cancer at {at} is after the last follow-up at {age}"
        faults.add(
            "diagnosis-after-age", late, message, _when(cancer), name=name, at=cancer.age, age=pedigrees.age
        )
        early = (cancer.age < YOUNGEST_PATIENT) & (name in CANCERS)
        message = "{name} cancer at {at}; give the age at diagnosis, or AU if it is unknown"
        faults.add("diagnosis-in-childhood", early, message, _when(cancer), name=name, at=cancer.age)
    male, female = pedigrees.sex == Sex.MALE, pedigrees.sex == Sex.FEMALE
    ovarian, prostate = pedigrees.cancer("ovarian"), pedigrees.cancer("prostate")
    faults.add("male-ovarian", male & ovarian.affected, "a man has ovarian cancer", _when(ovarian))
    faults.add("female-prostate", female & prostate.affected, "a woman has prostate cancer", _when(prostate))
    first, second = pedigrees.cancer("breast"), pedigrees.cancer("contralateral")
    alone = second.affected & ~first.affected
    faults.add("second-without-first", alone, "give the first breast cancer too", _when(second))
    message = "the second breast cancer at {second} is before the first at {first}"
    early = second.age < first.age
    faults.add("second-before-first", early, message, _when(second), first=first.age, second=second.age)
    years = pedigrees.count(np.isfinite(known_births(pedigrees)))
    undatable = (pedigrees.count(pedigrees.affected) > 0) & (years == 0)
    faults.add(
        "no-birth-years", first_members(pedigrees, undatable), "give at least one member's year of birth"
    )
    for marker, finding in pedigrees.markers.items():
        stray = (finding != Finding.UNKNOWN) & ~first.affected
        faults.add("marker-without-cancer", stray, f"{marker} is given without a breast cancer")


def _when(cancer: Cancer) -> When:
    return When(cancer.dates, cancer.age)


def _undated(pedigrees: Pedigrees, faults: Faults) -> None:
    older = pedigrees.age > Rules().latest_diagnosis
    for name, cancer in pedigrees.cancers.items():
        message = "the official service puts this {name} cancer at the last age, {age}; give its age if known"
        undated = older & cancer.affected & np.isnan(cancer.age)
        faults.add("diagnosis-undated", undated, message, name=name, age=pedigrees.age)


def _tests(pedigrees: Pedigrees, kin: Kin, faults: Faults) -> None:
    for gene, test in pedigrees.tests.items():
        if (positive := test >= GeneTest.SEARCH_POSITIVE).any():
            lacking = kin.parents((test == GeneTest.DIRECT_NEGATIVE).astype(float)) == 2
            message = "{gene} is positive, and direct tests of both parents are negative"
            faults.add("variant-not-inherited", positive & lacking, message, gene=gene)


def _targets(records: Records) -> None:
    pedigrees, faults = records.pedigrees, records.faults
    targets = pedigrees.count(pedigrees.target)
    if records.text is not None or targets.any():
        faults.add(
            "no-target",
            first_members(pedigrees, targets == 0),
            "mark one person; until then each woman is a target",
        )
    unaffected = pedigrees.target & ~pedigrees.affected
    faults.add("target-no-age", unaffected & np.isnan(pedigrees.age), "give the target's age, or impute it")
    message = "give the target's year of birth, or impute it"
    faults.add("target-no-birth", unaffected & np.isnan(pedigrees.born), message)

    described = np.zeros(len(targets), dtype=bool)
    described[list(records.headers)] = True
    faults.add(
        "header-unused",
        first_members(pedigrees, described & (targets != 1)),
        "headers need exactly one target",
    )
    conflicts = np.full(len(pedigrees), "", dtype=object)
    for person in np.flatnonzero(pedigrees.target & described[pedigrees.family]):
        conflicts[person] = _conflict(records.headers[pedigrees.family[person]].values, pedigrees.age[person])
    faults.add("header-conflict", conflicts != "", "{conflict}", conflict=conflicts)


def _conflict(values: dict[str, float | str], age: float) -> str:
    if values.get("births") == 0 and "age_first_birth" in values:
        return "there is an age at first birth, and parity is 0"
    ages = [name for name in ("age_menarche", "age_first_birth", "age_menopause") if name in values]
    years = [*(float(values[name]) for name in ages), age]
    for name, this, following in zip(ages, years, years[1:], strict=False):
        if this > following:
            return f"{name} is {this:g}, which is after a later event or the target's age"
    return ""
