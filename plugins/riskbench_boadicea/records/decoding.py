"""Reads the codes of BOADICEA and CanRisk files, and of any column of labels."""

import re
from collections.abc import Mapping

import numpy as np
from attrs import evolve

from riskbench import Categories
from riskbench.toolkit import FloatArray, IntArray
from riskbench_boadicea.pedigree import CANCERS, MARKERS, OLDEST, Cancer, Finding, GeneTest, Sex
from riskbench_boadicea.records.faults import Faults
from riskbench_boadicea.records.formats import GENES
from riskbench_boadicea.records.linking import Links, as_ids, link, without
from riskbench_boadicea.records.marks import read_marks
from riskbench_boadicea.records.parsing import EMPTY, Cells, parse
from riskbench_boadicea.records.records import Records

# 9999 is a usual code for unknown.
YEARS = (1000, 9998)
SEX_CODES = {"F": Sex.FEMALE, "M": Sex.MALE, "U": Sex.UNKNOWN}
MARKER_CODES = {"0": Finding.UNKNOWN, "N": Finding.NO, "P": Finding.YES}
TWIN_MARKS = "123456789A"
_FLAG = {"0": 0, "1": 1}
_TYPES = {"0": 0, "S": GeneTest.SEARCH_NEGATIVE, "T": GeneTest.DIRECT_NEGATIVE}
# A result's code is what it adds to the type's, less one.
_RESULTS = {"0": 0, "N": 1, "P": 3}
_HOXB13_RESULTS = {"0": 0, "N": 1, "HET": 3, "HOM": 5}
_MUTATIONS = {"0": "00", "N": "NN", "1": "PN", "2": "NP", "3": "PP"}
_UNREADABLE = -9


def decode(
    column: Categories, codes: Mapping[str, int], what: str, fault: str, faults: Faults, unknown: int = 0
) -> IntArray:
    """Each label's number, in any letter case; `unknown` for an empty cell, and for one that is at fault."""
    folded = {code.casefold(): number for code, number in codes.items()}
    numbers = [folded.get(level.casefold(), _UNREADABLE) for level in column.levels]
    values = np.array([*numbers, unknown], dtype=np.int8)[column.codes]
    message = "found {found!r} for {what}, expected one of: {codes}"
    faults.add(fault, values == _UNREADABLE, message, found=column, what=what, codes=", ".join(codes))
    return np.where(values == _UNREADABLE, np.int8(unknown), values)


def read_texts(texts: Mapping[str, str]) -> Records:
    """The people of these files, given by name, with the faults that reading finds."""
    cells = parse(texts)
    fields, faults = cells.fields, cells.faults
    marks = without(fields["twin"], "0", EMPTY)
    odd = marks.lookup([len(mark) > 1 or mark not in TWIN_MARKS for mark in marks.levels], 0) > 0
    faults.add(
        "twin-mark", odd, "found the twin mark {mark!r}; the official service takes 1-9 and A", mark=marks
    )
    links = Links(
        family_ids=as_ids(without(fields["family"], EMPTY)),
        ids=without(as_ids(fields["id"]), "0", EMPTY),
        fathers=without(as_ids(fields["father"]), "0", EMPTY),
        mothers=without(as_ids(fields["mother"]), "0", EMPTY),
        marks=marks,
        sex=decode(fields["sex"], SEX_CODES, "the sex", "sex-code", faults, Sex.UNKNOWN),
    )
    pedigrees = evolve(
        link(cells.family, links, faults),
        target=decode(fields["target"], _FLAG, "Target", "target-code", faults) > 0,
        dead=decode(fields["dead"], _FLAG, "Dead", "dead-code", faults) > 0,
        ashkenazi=decode(fields["ashkenazi"], _FLAG, "Ashkn", "ashkenazi-code", faults) > 0,
        age=_years(fields["age"], 0, OLDEST, "age-value", f"an age up to {OLDEST}", faults),
        born=_years(fields["born"], *YEARS, "birth-value", "a year of birth with four digits", faults),
        cancers={name: _cancer(fields[name], name, faults) for name in CANCERS},
        tests=_tests(cells),
        markers={
            name: decode(fields[name], MARKER_CODES, name, "marker-code", faults, Finding.UNKNOWN)
            for name in MARKERS
        },
    )
    names, filled = read_marks(fields["name"])
    return Records(
        pedigrees=pedigrees,
        links=links,
        filled=filled,
        faults=faults,
        row=cells.row,
        file=cells.file,
        line=cells.line,
        names=names,
        text=cells.text,
        headers=cells.headers,
    )


def _years(column: Categories, low: int, high: int, fault: str, expected: str, faults: Faults) -> FloatArray:
    """Numbers for which 0 is unknown."""
    numbers = [float(level) if re.fullmatch(r"[0-9]+\.?[0-9]*", level) else -1 for level in column.levels]
    values = column.lookup(numbers, 0)
    bad = (values != 0) & ((values < low) | (values > high))
    faults.add(fault, bad, f"found {{found!r}}, expected 0 or {expected}", found=column)
    return np.where(bad | (values == 0), np.nan, values)


def _cancer(column: Categories, name: str, faults: Faults) -> Cancer:
    ages = without(column, "AU", "au", "Au")
    age = _years(ages, 0, OLDEST, "diagnosis-value", f"AU or an age up to {OLDEST} for {name} cancer", faults)
    return Cancer((np.isfinite(age) | (ages.codes != column.codes)).astype(np.int8), age)


def _tests(cells: Cells) -> dict[str, IntArray]:
    fields, faults = dict(cells.fields), cells.faults
    if "Mutn" in fields:
        # Format 2.0 has one test and one result for both genes.
        both = decode(
            fields["Mutn"],
            {code: at for at, code in enumerate(_MUTATIONS)},
            "Mutn",
            "test-result",
            faults,
            -1,
        )
        for at, gene in enumerate(GENES[:2]):
            results = Categories(both, tuple(pair[at] for pair in _MUTATIONS.values()))
            for field, column in ((f"{gene}t", fields["Gtest"]), (f"{gene}r", results)):
                fields[field] = fields[field].otherwise(column) if field in fields else column
    tests = {}
    for gene in GENES:
        if f"{gene}t" in fields:
            codes = _HOXB13_RESULTS if gene == "HOXB13" else _RESULTS
            kind = decode(fields[f"{gene}t"], _TYPES, f"the {gene} test", "test-type", faults, -1)
            result = decode(fields[f"{gene}r"], codes, f"the {gene} result", "test-result", faults, -1)
            faults.add("type-without-result", (kind > 0) & (result == 0), f"the {gene} test has no result")
            faults.add(
                "result-without-type", (kind == 0) & (result > 0), f"the {gene} result needs the type S or T"
            )
            tests[gene] = np.where((kind > 0) & (result > 0), kind + result - 1, 0).astype(np.int8)
    return tests
