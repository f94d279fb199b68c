"""Reads a plain pedigree table, with one row for each person, through a mapping of its columns."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from attrs import evolve, frozen

from riskbench import Categories, Table
from riskbench.toolkit import BoolArray, Cells, FloatArray, IntArray, RawColumns
from riskbench.toolkit import Faults as CellFaults
from riskbench_boadicea.pedigree import OLDEST, Cancer, Finding, GeneTest, Pedigrees, Sex
from riskbench_boadicea.records.decoding import SEX_CODES, YEARS, decode
from riskbench_boadicea.records.faults import Faults, When
from riskbench_boadicea.records.layout import CancerFields, Field, Layout, columns_of_values, fields_of
from riskbench_boadicea.records.linking import Links, as_ids, link, masked, without
from riskbench_boadicea.records.marks import filled_cells
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.years import age_at, is_date, years_of

_YES_NO = {"yes": 1, "no": 0, "y": 1, "n": 0, "true": 1, "false": 0, "1": 1, "0": 0}
_SEXES = {"female": Sex.FEMALE, "male": Sex.MALE, **SEX_CODES}
_MARKERS = {"positive": Finding.YES, "negative": Finding.NO, "P": Finding.YES, "N": Finding.NO}
_TESTS = {test.name.lower(): test for test in GeneTest} | {"positive": GeneTest.SEARCH_POSITIVE}
_UNDATED = -0.5
_YEAR = re.compile(r"\d{1,4}(\.\d*|,0{1,2})?")


@frozen(eq=False)
class _ColumnReader:
    """Reads columns with each family's rows together. A cell that cannot be read is its family's fault."""

    raw: RawColumns
    row: IntArray
    faults: Faults

    def ids(self, field: Field | None) -> Categories:
        if field is None:
            return Categories(np.full(len(self.row), -1), ())
        return without(read_ids(self.raw, field.column)[self.row], "0", *field.missing)

    def references(self, field: Field | None, family: IntArray, ids: Categories | None = None) -> Categories:
        """Parents or twin marks. A code for unknown is nobody, unless it is one of the family's `ids`."""
        named = self.ids(field)
        if field is None:
            return named
        unknown = np.zeros(len(named), dtype=bool)
        if (cells := _cells(self.raw, field)).missing:
            unknown = named.lookup(map(cells.is_missing, named.levels), 0) > 0
        if ids and unknown.any():
            people = pd.MultiIndex.from_arrays([family, ids.labels()])
            unknown &= ~pd.MultiIndex.from_arrays([family, named.labels()]).isin(people)
        return masked(named, unknown)

    def coded(self, field: Field | None, words: Mapping[str, int], fault: str, unknown: int) -> IntArray:
        if field is None:
            return np.full(len(self.row), unknown, dtype=np.int8)
        meanings = {word.casefold(): number for word, number in words.items()}
        if odd := [word for word in field.codes.values() if word.casefold() not in meanings]:
            raise field.place.at("codes").error(f"found {odd[0]!r}; use one of: {', '.join(words)}")
        codes = {code: meanings[word.casefold()] for code, word in field.codes.items()} or words
        labels = _cells(self.raw, field).spelled_as(codes).labels(CellFaults(), list(codes))[self.row]
        return decode(labels, codes, field.column, fault, self.faults, unknown)

    def ages(self, field: Field | None, fault: str) -> FloatArray:
        """As in pedigree files, 0 is unknown. `AU` is infinite."""
        if field is None:
            return np.full(len(self.row), np.nan)
        found, cells, undated = CellFaults(), _cells(self.raw, field), fault == "diagnosis-value"
        ages = cells.numbers(found, {"au": _UNDATED} if undated else None)
        au = undated & (ages == _UNDATED)
        ages = cells.refuse(
            ages, ((ages < 0) & ~au) | (ages > OLDEST), f"expected an age up to {OLDEST}", found
        )
        return self._checked(np.select([au, ages == 0], [np.inf, np.nan], ages), found, field, fault)

    def calendar(self, field: Field | None, fault: str) -> FloatArray:
        if field is None:
            return np.full(len(self.row), np.nan)
        return self._checked(read_calendar(self.raw, field, found := CellFaults()), found, field, fault)

    def _checked(self, values: FloatArray, found: CellFaults, field: Field, fault: str) -> FloatArray:
        for each in found.found:
            cells = self.raw[field.column].distinct[self.row]
            message = "found {cell!r} in {column}; " + each.expected.replace("{", "{{").replace("}", "}}")
            self.faults.add(fault, each.rows[self.row], message, cell=cells, column=field.column)
        return values[self.row]


def _cells(raw: RawColumns, field: Field) -> Cells:
    return evolve(raw[field.column], missing=(*raw.read.missing, *field.missing))


def with_labels(raw: RawColumns, layout: Layout) -> Table:
    """The table with value labels in place of their codes, wherever it is the labels that are read."""
    fields, columns = fields_of(raw, layout), {}
    flags = [fields.get(name) for name in ("dead", "ashkenazi", "target")]
    coded: list[tuple[Field | None, Mapping[str, int]]] = [
        (fields["sex"], _SEXES),
        *((field, _YES_NO) for field in (*flags, *(each.status for each in layout.cancers.values()))),
        *((field, _TESTS) for field in layout.tests.values()),
        *((field, _MARKERS) for field in layout.markers.values()),
    ]
    for field, words in coded:
        if field and (cells := raw[field.column]).value_labels:
            columns[str(cells.values.name)] = cells.spelled_as(field.codes or words).values.to_numpy()
    return evolve(raw.table, frame=raw.table.frame.assign(**columns))


def read_ids(raw: RawColumns, column: str) -> Categories:
    codes, levels = pd.factorize(raw[column].text())
    return as_ids(Categories(codes, tuple(levels.tolist())))


def read_calendar(raw: RawColumns, field: Field, faults: CellFaults) -> FloatArray:
    """Years as whole numbers and dates as fractions of their years, in any mixture. 0 is unknown."""
    cells = _cells(raw, field)
    is_year = cells.distinct.lookup([bool(_YEAR.fullmatch(text)) for text in cells.distinct.levels], 0) > 0
    if raw.read.date_origin and np.any(cells.numbers(CellFaults()) > YEARS[1] + 1):
        is_year[:] = False
    years = evolve(cells, values=cells.values.where(is_year)).numbers(faults)
    odd = (years != 0) & ((years < YEARS[0]) | (years > YEARS[1]))
    expected = "expected a year with four digits, or a date; list a code for unknown under `missing`"
    years = cells.refuse(np.where(years == 0, np.nan, years), odd, expected, faults)
    return np.where(is_year, years, years_of(evolve(cells, values=cells.values.mask(is_year)).dates(faults)))


def read_plain(raw: RawColumns, layout: Layout) -> Records:
    fields = fields_of(raw, layout)
    index = raw.table.frame.index
    several = index.nlevels > 1
    files, names = (
        pd.factorize(index.get_level_values(0)) if several else (np.zeros(len(index), int), [raw.source])
    )
    family_ids = read_ids(raw, fields["family"].column)
    family = pd.factorize(files * (len(family_ids.levels) + 1) + family_ids.codes + 1)[0]
    row, faults = np.argsort(family, kind="stable"), Faults()
    reader = _ColumnReader(raw, row, faults)
    ids = reader.ids(fields["id"])
    links = Links(
        family_ids=family_ids[row],
        ids=ids,
        fathers=reader.references(fields["father"], family[row], ids),
        mothers=reader.references(fields["mother"], family[row], ids),
        marks=reader.references(fields.get("twin"), family[row]),
        sex=reader.coded(fields["sex"], _SEXES, "sex-code", Sex.UNKNOWN),
    )
    linked = link(family[row], links, faults)
    born = reader.calendar(fields["born"], "birth-value")
    died = reader.calendar(fields.get("died"), "age-value")
    age = reader.ages(fields.get("age"), "age-value")
    # A date of death wins over a recorded age, and that over a date of last contact.
    contact = np.where(np.isnan(age + born), reader.calendar(fields.get("last_seen"), "age-value"), np.nan)
    seen = np.where(np.isnan(died), contact, died)
    age = np.where(np.isnan(seen + born), age, _age_on(seen, born, "age-value", faults))
    pedigrees = evolve(
        linked,
        born=born,
        age=age,
        seen=seen,
        dead=np.isfinite(died) | (reader.coded(fields.get("dead"), _YES_NO, "dead-code", 0) > 0),
        ashkenazi=reader.coded(fields.get("ashkenazi"), _YES_NO, "ashkenazi-code", 0) > 0,
        target=reader.coded(fields.get("target"), _YES_NO, "target-code", 0) > 0,
        tests={gene: reader.coded(field, _TESTS, "test-result", 0) for gene, field in layout.tests.items()},
        markers={
            name: reader.coded(field, _MARKERS, "marker-code", -1) for name, field in layout.markers.items()
        },
    )
    cancers = {
        name: _cancer(reader, each, pedigrees, fields.get("age")) for name, each in layout.cancers.items()
    }
    return Records(
        pedigrees=evolve(pedigrees, cancers=cancers),
        links=links,
        faults=faults,
        filled={name: rows[row] for name, rows in _filled(raw, layout, fields).items()},
        row=row,
        file=Categories(files[row], tuple(map(str, names))),
        line=index.get_level_values(-1).to_numpy()[row],
        unit=str(index.names[-1] or "row"),
    )


def _filled(raw: RawColumns, layout: Layout, fields: Mapping[str, Field]) -> dict[str, BoolArray]:
    filled, cells = {}, filled_cells(raw)
    for name, pair in columns_of_values(layout, fields).items():
        if rows := [
            row for field in pair if field for row in cells.get(str(raw[field.column].values.name), ())
        ]:
            filled[name] = np.isin(np.arange(len(raw.table)), rows)
    return filled


def _age_on(when: FloatArray, born: FloatArray, fault: str, faults: Faults) -> FloatArray:
    age = age_at(np.where(is_date(when), when, when + 0.5), born)
    bad = (age < 0) | (age > OLDEST)
    faults.add(fault, bad, "a date gives the age {age}", When(when, age), age=np.floor(age))
    return np.where(age < 0, np.nan, np.minimum(age, OLDEST))


def _cancer(
    reader: _ColumnReader, fields: CancerFields, pedigrees: Pedigrees, last_age: Field | None
) -> Cancer:
    date = reader.calendar(fields.date, "diagnosis-value")
    age = reader.ages(fields.age, "diagnosis-value")
    if fields.age and not fields.status and np.nanmax(age, initial=0) in (1, 2):
        raise fields.age.place.error(
            f"{fields.age.column} holds no age above 2; if it says who is affected, map it as `status`"
        )
    given = ~np.isnan(age) | ~np.isnan(date)
    by_date = _age_on(date, pedigrees.born, "diagnosis-value", reader.faults)
    # A whole age, or a year in place of a date, leaves a year or so of doubt.
    differ = np.isfinite(age) & (np.abs(np.floor(by_date) - np.floor(age)) > 1)
    message = "the age is {age}, and the date gives {other}"
    reader.faults.add(
        "diagnosis-age-date", differ, message, When(date, age), age=age, other=np.floor(by_date)
    )
    age = np.where(np.isfinite(age) & ~(is_date(date) & is_date(pedigrees.born)), age, by_date)
    status = given.astype(np.int8)
    if fields.status:
        status = reader.coded(fields.status, _YES_NO, "cancer-code", Finding.UNKNOWN)
        # One column often holds the age at diagnosis for the affected and at last follow-up for the rest.
        if not (fields.age and last_age and fields.age.column == last_age.column):
            message = "{column} says unaffected, and there is an age or a date of diagnosis"
            denied = given & (status == Finding.NO)
            reader.faults.add(
                "diagnosis-unaffected", denied, message, When(date, age), column=fields.status.column
            )
            status = np.where(given & (status == Finding.UNKNOWN), np.int8(Finding.YES), status)
    if fields.sex:
        unassigned = (status == Finding.YES) & (pedigrees.sex == Sex.UNKNOWN)
        reader.faults.add(
            "cancer-unassigned", unassigned & (fields.sex == "female"), "give this person's sex"
        )
        status = np.where(pedigrees.sex == Sex[fields.sex.upper()], status, np.int8(Finding.UNKNOWN))
    affected = status == Finding.YES
    return Cancer(
        status, np.where(affected, age, np.nan), np.where(affected, date, np.nan) if fields.date else None
    )
