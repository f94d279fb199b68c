"""Writes pedigrees as BOADICEA or CanRisk text, and logs whatever the format cannot hold."""

import re
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.markers import markers_of
from riskbench_boadicea.pedigree import CANCERS, MARKERS, NOBODY, Finding, GeneTest, Pedigrees, Sex, TextArray
from riskbench_boadicea.records.decoding import TWIN_MARKS
from riskbench_boadicea.records.formats import Format
from riskbench_boadicea.records.marks import marked_names
from riskbench_boadicea.records.service import FAMILY_ID, NAME, PERSON_ID, not_matching

# A label that reads back as itself, and that no spreadsheet takes for a formula.
_PLAIN = re.compile(r"(?!0$|(?i:famid)$)\w[\w.-]*")
_NOT_FOR = {"contralateral": Sex.MALE, "ovarian": Sex.MALE, "prostate": Sex.FEMALE}


@frozen(eq=False)
class Written:
    layout: Format
    family: IntArray
    family_ids: TextArray
    ids: TextArray
    before_target: TextArray
    after_target: TextArray
    """Each person's line, in two parts."""
    losses: Mapping[str, BoolArray]

    def lines(self, people: IntArray, target: BoolArray) -> list[str]:
        flags = np.where(target, "\t1\t", "\t0\t").astype(object)
        return list(self.before_target[people] + flags + self.after_target[people])

    def text(self, families: Sequence[tuple[Sequence[str], Sequence[str]]]) -> str:
        """A whole file, from each family's header lines and people's lines."""
        titles = ("##" if self.layout.canrisk else "") + "\t".join(self.layout.titles)
        lines = [self.layout.first_line]
        for index, (header, people) in enumerate(families):
            lines += [*header, titles] if header or index == 0 else []
            lines += people
        return "\n".join(lines) + "\n"


def write(
    pedigrees: Pedigrees,
    names: TextArray,
    layout: Format,
    for_service: bool,
    filled: Sequence[Mapping[str, BoolArray]] = (),
) -> Written:
    """`for_service` is for a file to each family, and repairs what the official service would refuse.

    `filled` gives, by field, the people whose values are imputed. Their names are marked.
    """
    families = np.arange(len(pedigrees.family_ids))
    files = families if for_service else np.zeros_like(families)
    family_ids = _relabelled(pedigrees.family_ids, files, FAMILY_ID, for_service)
    ids = _relabelled(pedigrees.ids, pedigrees.family, PERSON_ID, for_service)
    odd_name = (not_matching(names, _PLAIN) & (names != "0")) | (for_service and not_matching(names, NAME))
    losses = {
        "the family's id is replaced": (family_ids != pedigrees.family_ids)[pedigrees.family],
        "the id is replaced": ids != pedigrees.ids,
        "the name is replaced by NA": odd_name,
    }
    cells = {
        "id": ids,
        "father": np.append(ids, "0")[pedigrees.father],
        "mother": np.append(ids, "0")[pedigrees.mother],
        "sex": _coded("FMU", pedigrees.sex),
        "twin": _twin_marks(pedigrees),
        "dead": _coded("01", pedigrees.dead.astype(int)),
        "ashkenazi": _coded("01", pedigrees.ashkenazi.astype(int)),
        **_histories(pedigrees, losses),
        **_tests(pedigrees, layout, losses),
    }
    markers = markers_of(pedigrees)
    findings = np.array([markers[name] for name in MARKERS])
    stray = for_service & ~pedigrees.cancer("breast").affected & (findings != Finding.UNKNOWN).any(axis=0)
    losses["tumour markers without a breast cancer are left out"] = stray
    for marker, found in zip(MARKERS, np.where(stray, Finding.UNKNOWN, findings), strict=True):
        cells[marker] = _coded("NP0", found)
    names = marked_names(np.where(odd_name, "NA", names), _unknown_statuses(pedigrees), *filled)
    columns = [_joined(":", [cells[part] for part in field.split(":")]) for field in layout.fields[3:]]
    return Written(
        layout,
        pedigrees.family,
        family_ids,
        ids,
        _joined("\t", [family_ids[pedigrees.family], names]),
        _joined("\t", columns),
        {what: people & ~pedigrees.placeholder for what, people in losses.items()},
    )


def _joined(separator: str, columns: Sequence[TextArray]) -> TextArray:
    return (
        columns[0]
        if len(columns) == 1
        else np.array([*map(separator.join, zip(*columns, strict=True))], object)
    )


def _coded(symbols: Sequence[str], codes: IntArray) -> TextArray:
    return np.array(list(symbols), dtype=object)[codes]


def _whole(years: FloatArray) -> TextArray:
    """0 means unknown, so a first year of life is written as 1."""
    codes, values = pd.factorize(np.nan_to_num(np.maximum(years, 1)).astype(int))
    return _coded([str(value) for value in values], codes)


def _relabelled(labels: TextArray, within: IntArray, form: re.Pattern[str], strict: bool) -> TextArray:
    unfit = (
        not_matching(labels, _PLAIN)
        | pd.DataFrame({"label": labels, "within": within}).duplicated().to_numpy()
    )
    if strict:
        unfit |= not_matching(labels, form)
    taken, labels = set(zip(within, labels, strict=True)) if unfit.any() else set(), labels.copy()
    numbers = count(1)
    for at in np.flatnonzero(unfit):
        fresh = (f"x{number}" for number in numbers)
        labels[at] = next(label for label in fresh if (within[at], label) not in taken)
    return labels


def _twin_marks(pedigrees: Pedigrees) -> TextArray:
    sets = np.concatenate([[0], np.cumsum(pedigrees.twin == np.arange(len(pedigrees)))])
    number = np.where(
        pedigrees.twin == NOBODY, 0, sets[pedigrees.twin + 1] - sets[pedigrees.starts[pedigrees.family]]
    )
    return _coded(
        ["0", *TWIN_MARKS, *map(str, range(len(TWIN_MARKS) + 1, number.max(initial=0) + 1))], number
    )


def _histories(pedigrees: Pedigrees, losses: dict[str, BoolArray]) -> dict[str, TextArray]:
    """The formats have no unknown status. An age of 0 comes nearest, since it counts no years at risk."""
    cancers = {name: pedigrees.cancer(name) for name in CANCERS}
    unknown = {name: cancer.status == Finding.UNKNOWN for name, cancer in cancers.items()}
    wholly_unknown = np.where(
        pedigrees.sex == Sex.MALE, np.all(list(unknown.values()), axis=0), unknown["breast"]
    )
    wholly_unknown &= ~pedigrees.affected
    losses["an unknown cancer status is written as unaffected at an unknown age"] = wholly_unknown
    # An event at a whole age is taken to be in the course of that year, and a last contact at its start.
    age = np.where(pedigrees.dead, pedigrees.age, np.floor(pedigrees.age + 0.5))
    cells = {"age": _whole(np.where(wholly_unknown, np.nan, age)), "born": _whole(pedigrees.born)}
    for name, people in _unknown_statuses(pedigrees).items():
        losses[f"unknown {name} cancer status is written as unaffected"] = people & ~wholly_unknown
    for name, cancer in cancers.items():
        cells[name] = np.where(cancer.affected & np.isnan(cancer.age), "AU", _whole(cancer.age))
    for name in sorted(pedigrees.cancers.keys() - CANCERS):
        losses[f"the format has no column for {name} cancer"] = pedigrees.cancers[name].affected
    inexact = (pedigrees.age % 1 > 0) | (pedigrees.age < 1)
    losses["the age at last follow-up is rounded to the nearest year"] = (
        inexact & ~pedigrees.dead & ~wholly_unknown
    )
    events = np.array([np.where(pedigrees.dead, age, np.nan), *(cancer.age for cancer in cancers.values())])
    losses["an age at diagnosis or death is written in completed years"] = np.any(
        (events % 1 > 0) | (events < 1), axis=0
    )
    what = "a date of birth is written as its year, so a study may misplace an event within a year of entry"
    losses[what] = pedigrees.born % 1 > 0
    return cells


def _unknown_statuses(pedigrees: Pedigrees) -> dict[str, BoolArray]:
    """For each cancer of the formats, those who could have had it and of whom that is unknown."""
    unknown = {
        name: (pedigrees.cancer(name).status == Finding.UNKNOWN)
        & (pedigrees.sex != _NOT_FOR.get(name))
        & ~pedigrees.placeholder
        for name in CANCERS
    }
    unknown["contralateral"] &= pedigrees.cancer("breast").affected
    return unknown


def _tests(pedigrees: Pedigrees, layout: Format, losses: dict[str, BoolArray]) -> dict[str, TextArray]:
    cells = {}
    for gene in layout.genes:
        test = pedigrees.tests.get(gene, np.zeros(len(pedigrees), dtype=np.int8))
        cells[f"{gene}t"] = _coded("0STSTST", test)
        cells[f"{gene}r"] = _coded(
            [*"0NN", "HET", "HET", "HOM", "HOM"] if gene == "HOXB13" else "0NNPPPP", test
        )
    for gene, test in pedigrees.tests.items():
        if gene not in layout.genes:
            losses[f"the format has no column for the {gene} test"] = test != GeneTest.UNTESTED
    return cells
