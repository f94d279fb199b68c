"""Reads a plain pedigree table, with one row for each person, through a mapping of its columns."""

import re
from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
import pandas as pd
from attrs import Factory, evolve, frozen

from riskbench import Categories, Cells, FloatArray, IntArray, Place, Problems, RawColumns
from riskbench import Faults as CellFaults
from riskbench_boadicea.pedigree import MARKERS, OLDEST, Cancer, Finding, GeneTest, Pedigrees, Sex
from riskbench_boadicea.records.decoding import SEX_CODES, YEARS, decode
from riskbench_boadicea.records.faults import Faults
from riskbench_boadicea.records.linking import link, without
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.years import age_at, is_date, years_of

_YES_NO = {"yes": 1, "no": 0, "y": 1, "n": 0, "true": 1, "false": 0, "1": 1, "0": 0}
_SEXES = {"female": Sex.FEMALE, "male": Sex.MALE, **SEX_CODES}
_MARKERS = {"positive": Finding.YES, "negative": Finding.NO, "P": Finding.YES, "N": Finding.NO}
_TESTS = {test.name.lower(): test for test in GeneTest} | {"positive": GeneTest.SEARCH_POSITIVE}
_UNDATED = -0.5
_YEAR = re.compile(r"\d{1,4}(\.\d*)?")
_REQUIRED = ("family", "id", "father", "mother", "sex", "born")


@frozen(kw_only=True)
class Field:
    column: str
    codes: Mapping[str, str] = Factory(dict)
    missing: tuple[str, ...] = ()
    place: Place = Place()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(column=text)


@frozen(kw_only=True)
class CancerFields:
    """Without `status`, an age or a date means affected, and an empty cell unaffected."""

    status: Field | None = None
    age: Field | None = None
    date: Field | None = None
    sex: Literal["female", "male"] | None = None
    """For columns that mean another cancer in the other sex."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(age=Field(column=text))

    def __attrs_post_init__(self) -> None:
        if not (self.status or self.age or self.date) or (self.age and self.date):
            raise ValueError("give `status`, or one of `age` and `date`, or both")


@frozen(kw_only=True)
class Layout:
    """A field that is not mapped is the column of its own name, if there is one."""

    family: Field | None = None
    id: Field | None = None
    father: Field | None = None
    mother: Field | None = None
    sex: Field | None = None
    born: Field | None = None
    age: Field | None = None
    last_seen: Field | None = None
    dead: Field | None = None
    died: Field | None = None
    twin: Field | None = None
    ashkenazi: Field | None = None
    target: Field | None = None
    cancers: Mapping[str, CancerFields]
    tests: Mapping[str, Field] = Factory(dict)
    markers: Mapping[str, Field] = Factory(dict)
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if odd := [name for name in self.markers if name not in MARKERS]:
            raise self.place.at("markers").error(f"found {odd[0]!r}; use one of: {', '.join(MARKERS)}")


@frozen(eq=False)
class _Sheet:
    """Reads columns with each family's rows together. A cell that cannot be read is its family's fault."""

    raw: RawColumns
    row: IntArray
    faults: Faults

    def ids(self, field: Field | None) -> Categories:
        if field is None:
            return Categories(np.full(len(self.row), -1), ())
        return without(read_ids(self.raw, field.column)[self.row], "0", *field.missing)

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


def read_ids(raw: RawColumns, column: str) -> Categories:
    """Ids as text. A program that writes parents' ids beside gaps often writes 7 as 7.0."""
    codes, levels = pd.factorize(raw[column].text().str.replace(r"^(\d+)\.0$", r"\1", regex=True))
    return Categories(codes, tuple(levels.tolist()))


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
    sheet = _Sheet(raw, row, faults)
    linked = link(
        family[row],
        family_ids=family_ids[row],
        ids=sheet.ids(fields["id"]),
        fathers=sheet.ids(fields["father"]),
        mothers=sheet.ids(fields["mother"]),
        marks=sheet.ids(fields.get("twin")),
        sex=sheet.coded(fields["sex"], _SEXES, "sex-code", Sex.UNKNOWN),
        faults=faults,
    )
    born = sheet.calendar(fields["born"], "birth-value")
    died = sheet.calendar(fields.get("died"), "age-value")
    age = sheet.ages(fields.get("age"), "age-value")
    # A date of death wins over a recorded age, and that over a date of last contact.
    contact = np.where(np.isnan(age + born), sheet.calendar(fields.get("last_seen"), "age-value"), np.nan)
    seen = np.where(np.isnan(died), contact, died)
    age = np.where(np.isnan(seen + born), age, _age_on(seen, born, "age-value", faults))
    pedigrees = evolve(
        linked,
        born=born,
        age=age,
        seen=seen,
        dead=np.isfinite(died) | (sheet.coded(fields.get("dead"), _YES_NO, "dead-code", 0) > 0),
        ashkenazi=sheet.coded(fields.get("ashkenazi"), _YES_NO, "ashkenazi-code", 0) > 0,
        target=sheet.coded(fields.get("target"), _YES_NO, "target-code", 0) > 0,
        tests={gene: sheet.coded(field, _TESTS, "test-result", 0) for gene, field in layout.tests.items()},
        markers={
            name: sheet.coded(field, _MARKERS, "marker-code", -1) for name, field in layout.markers.items()
        },
    )
    cancers = {
        name: _cancer(sheet, each, pedigrees, fields.get("age")) for name, each in layout.cancers.items()
    }
    return Records(
        pedigrees=evolve(pedigrees, cancers=cancers),
        faults=faults,
        row=row,
        file=Categories(files[row], tuple(map(str, names))),
        line=index.get_level_values(-1).to_numpy()[row],
        unit=str(index.names[-1] or "row"),
    )


def fields_of(raw: RawColumns, layout: Layout) -> dict[str, Field]:
    """The fields of people, once every mapped column is known to be there."""
    fields, problems = {}, Problems()
    for name in (*_REQUIRED, "age", "last_seen", "dead", "died", "twin", "ashkenazi", "target"):
        if getattr(layout, name) or name in raw:
            fields[name] = getattr(layout, name) or Field(column=name)
        elif name in _REQUIRED:
            problems.add(layout.place, f"{raw.source} has no column {name!r}; map it, as in `{name}: COLUMN`")
    if not fields.keys() & {"age", "last_seen"}:
        problems.add(layout.place, "map `age` (at last follow-up or death) or `last_seen` (its date)")
    of_cancers = [
        field for each in layout.cancers.values() for field in (each.status, each.age, each.date) if field
    ]
    for field in (*fields.values(), *of_cancers, *layout.tests.values(), *layout.markers.values()):
        with problems.gathering():
            raw[field.column]
    problems.raise_any()
    return fields


def _age_on(when: FloatArray, born: FloatArray, fault: str, faults: Faults) -> FloatArray:
    age = age_at(np.where(is_date(when), when, when + 0.5), born)
    bad = (age < 0) | (age > OLDEST)
    faults.add(fault, bad, "a date gives the age {age}", age=np.floor(age))
    return np.where(bad, np.nan, age)


def _cancer(sheet: _Sheet, fields: CancerFields, pedigrees: Pedigrees, last_age: Field | None) -> Cancer:
    date = sheet.calendar(fields.date, "diagnosis-value")
    age = sheet.ages(fields.age, "diagnosis-value")
    if fields.age and not fields.status and np.nanmax(age, initial=0) in (1, 2):
        raise fields.age.place.error(
            f"{fields.age.column} holds no age above 2; if it says who is affected, map it as `status`"
        )
    given = ~np.isnan(age) | ~np.isnan(date)
    age = np.where(np.isfinite(age), age, _age_on(date, pedigrees.born, "diagnosis-value", sheet.faults))
    status = given.astype(np.int8)
    if fields.status:
        status = sheet.coded(fields.status, _YES_NO, "cancer-code", Finding.UNKNOWN)
        # One column often holds the age at diagnosis for the affected and at last follow-up for the rest.
        if not (fields.age and last_age and fields.age.column == last_age.column):
            message = "{column} says unaffected, and there is an age or a date of diagnosis"
            sheet.faults.add(
                "diagnosis-unaffected", given & (status == Finding.NO), message, column=fields.status.column
            )
            status = np.where(given & (status == Finding.UNKNOWN), np.int8(Finding.YES), status)
    if fields.sex:
        unassigned = (status == Finding.YES) & (pedigrees.sex == Sex.UNKNOWN)
        sheet.faults.add("cancer-unassigned", unassigned & (fields.sex == "female"), "give this person's sex")
        status = np.where(pedigrees.sex == Sex[fields.sex.upper()], status, np.int8(Finding.UNKNOWN))
    affected = status == Finding.YES
    return Cancer(
        status, np.where(affected, age, np.nan), np.where(affected, date, np.nan) if fields.date else None
    )
