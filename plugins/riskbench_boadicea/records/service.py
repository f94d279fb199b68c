"""Warnings that change no calculation here: missing values, and limits of the official service."""

import re

import numpy as np

from riskbench.toolkit import BoolArray
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.markers import markers_of, unused_markers
from riskbench_boadicea.pedigree import GeneTest, Pedigrees, Sex, TextArray
from riskbench_boadicea.records.checks import first_members
from riskbench_boadicea.records.faults import Faults
from riskbench_boadicea.records.records import Records

FAMILY_ID = re.compile(r"(?!0+$|-+$)[\w-]{1,13}", re.ASCII)
PERSON_ID = re.compile(r"(?!0+$)[\w-]{1,7}", re.ASCII)
NAME = re.compile(r"[\w-]+", re.ASCII)
# The warnings for which the official service refuses a file that riskbench has written.
REFUSED = (
    "born-before-1850",
    "born-in-future",
    "twin-alone",
    "twin-many",
    "twin-mark",
    "twin-births",
    "twin-ages",
    "twin-tests",
    "twin-undated",
    "too-many-people",
    "too-many-siblings",
    "too-many-same-year",
    "too-many-twins",
    "sex-unknown",
    "target-ineligible",
    "density-ethnicity",
)
_MAX_PEOPLE, _MAX_SIBLINGS, _MAX_SAME_YEAR, _MAX_TWINS = 275, 20, 12, 10


def check_service(records: Records) -> Records:
    pedigrees, faults = records.pedigrees, records.faults
    _labels(records)
    _shape(pedigrees, faults)
    _missing_values(pedigrees, faults)
    _markers(pedigrees, faults)
    return records


def not_matching(labels: TextArray, form: re.Pattern[str]) -> BoolArray:
    return np.array([not form.fullmatch(label) for label in labels], dtype=bool)


def _labels(records: Records) -> None:
    pedigrees, faults = records.pedigrees, records.faults
    message = "the official service takes {what} letters, digits, underscores or hyphens"
    faults.add(
        "family-id-form",
        first_members(pedigrees, not_matching(pedigrees.family_ids, FAMILY_ID)),
        message,
        what="1 to 13",
    )
    faults.add("id-form", not_matching(pedigrees.ids, PERSON_ID), message, what="1 to 7")
    if records.names:
        faults.add("name-form", not_matching(records.names.labels("NA"), NAME), message, what="only")
        ages = np.array(
            [pedigrees.age, pedigrees.born, *(cancer.age for cancer in pedigrees.cancers.values())]
        )
        faults.add("not-whole", np.any(ages % 1 > 0, axis=0), "the official service takes whole years")


def _shape(pedigrees: Pedigrees, faults: Faults) -> None:
    kin, everyone, family = Kin(pedigrees), np.arange(len(pedigrees)), pedigrees.family
    message = "found {count}, and the official service takes {most}"
    for code, count, most in (
        ("too-many-people", np.diff(pedigrees.starts), _MAX_PEOPLE),
        ("too-many-twins", pedigrees.count(pedigrees.twin == everyone), _MAX_TWINS),
    ):
        faults.add(code, first_members(pedigrees, count > most), message, count=count[family], most=str(most))
    year = np.nan_to_num(pedigrees.born).astype(int)
    for code, key, most in (
        ("too-many-siblings", kin.sibship, _MAX_SIBLINGS),
        ("too-many-same-year", kin.sibship * 10_000 + year, _MAX_SAME_YEAR),
    ):
        _, first, group, sizes = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
        others = sizes[group] - 1
        faults.add(code, (others > most) & (first[group] == everyone), message, count=others, most=str(most))

    twin = pedigrees.first_twin
    no_birth, no_age, alive = np.isnan(pedigrees.born), np.isnan(pedigrees.age), ~pedigrees.dead
    undated = (no_birth != no_birth[twin]) | (alive & alive[twin] & (no_age != no_age[twin]))
    faults.add("twin-undated", undated, "the official service needs the same for both twins")

    targets = pedigrees.count(pedigrees.target)[family]
    faults.add("several-targets", pedigrees.target & (targets > 1), message, count=targets, most="1")
    component = kin.components()
    apart = (targets > 0) & ~np.isin(component, component[pedigrees.target])
    faults.add("unconnected", apart, "no line of parents and children leads to the target")


def _missing_values(pedigrees: Pedigrees, faults: Faults) -> None:
    affected, no_age, no_birth = pedigrees.affected, np.isnan(pedigrees.age), np.isnan(pedigrees.born)
    faults.add("affected-no-birth", affected & no_birth, "has had cancer, and has no year of birth")
    faults.add("affected-no-age", affected & no_age, "has had cancer, and has no age at last follow-up")
    undated = ~affected & ~pedigrees.target & (no_age | no_birth)
    faults.add("unaffected-undated", undated, "lacks an age or a year of birth, so adds no years at risk")
    second = pedigrees.cancer("contralateral").affected
    faults.add("male-second-breast", second & (pedigrees.sex == Sex.MALE), "a man has a second breast cancer")

    cancers = sum(cancer.affected.astype(int) for cancer in pedigrees.cancers.values())
    at_risk = (pedigrees.sex == Sex.FEMALE) & ~pedigrees.dead & ~(pedigrees.age >= 80)
    at_risk &= cancers == pedigrees.cancer("breast").affected
    positive = sum(test >= GeneTest.SEARCH_POSITIVE for test in pedigrees.tests.values())
    message = "has a positive test, and is male, dead, over 79 or has had more than a first breast cancer"
    faults.add("target-ineligible", pedigrees.target & np.greater(positive, 0) & ~at_risk, message)


def _markers(pedigrees: Pedigrees, faults: Faults) -> None:
    unused = unused_markers(markers_of(pedigrees), counted=np.ones(len(pedigrees), dtype=bool))
    message = "PR and HER2 count only if ER is negative, and CK14 with CK5/6 only in a triple-negative tumour"
    faults.add("markers-unused", unused, message)
