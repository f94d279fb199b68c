"""The preparation `pedigrees`: reads a plain table, and winds pedigrees back to each woman's entry."""

import re

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench import (
    BoolArray,
    DataSettings,
    Faults,
    FloatArray,
    IntArray,
    Place,
    RawColumns,
    Table,
    read_table,
)
from riskbench_boadicea.pedigree import NOBODY, OLDEST, Sex
from riskbench_boadicea.records.checks import check
from riskbench_boadicea.records.plain import Field, read_calendar, read_plain
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.columns import follow_up
from riskbench_boadicea.study.loading import NAME, RECORDS, Recorded
from riskbench_boadicea.study.matching import listed_families, match
from riskbench_boadicea.study.rows import Rows, refusals_of
from riskbench_boadicea.study.settings import AS_RECORDED, PedigreeSettings
from riskbench_boadicea.study.view import as_recorded, at_entry
from riskbench_boadicea.winding import born_later
from riskbench_boadicea.years import is_date

_TARGET_GAPS = ("target-no-age", "target-no-birth")
_TEST_CONFLICTS = ("twin-genotypes", "variant-not-inherited")


class PedigreePreparation:
    name = NAME
    settings_type = PedigreeSettings

    def apply(self, table: Table, settings: PedigreeSettings, data_settings: DataSettings) -> Table:
        table, rows = prepare(table, settings, data_settings)
        return rows.added_to(table, own_columns_win=settings.cohort is not None)


def recorded_in(table: Table, settings: PedigreeSettings, data_settings: DataSettings) -> Recorded:
    recorded = table.attachments.get(RECORDS)
    if isinstance(recorded, Recorded):
        if settings.columns:
            raise settings.columns.place.error("these are pedigree files, whose columns need no mapping")
        return recorded
    if settings.columns is None:
        raise settings.place.error("these data are a plain table, so map its columns under `columns`")
    records = check(read_plain(RawColumns(table, data_settings.read), settings.columns))
    return Recorded(records, records.in_order)


def prepare(table: Table, settings: PedigreeSettings, data_settings: DataSettings) -> tuple[Table, Rows]:
    """The rows of the study (the cohort table's, if there is one) and their people."""
    recorded, settings = recorded_in(table, settings, data_settings), _with_entry(settings, data_settings)
    records, person, pedigrees = recorded.records, recorded.person, recorded.records.pedigrees
    if listed := settings.cohort:
        cohort = read_table([listed.data], DataSettings(read=data_settings.read))
        person = match(pedigrees, RawColumns(cohort, data_settings.read), listed.id, listed.family)
        absent = {"not in any pedigree": person == NOBODY}
        sources = (*cohort.sources, *table.sources)
        table = evolve(cohort, sources=sources, exclusions=absent, simulated=table.simulated)

    if settings.entry_age or settings.entry not in (None, AS_RECORDED):
        rows = _wound_back(records, person, RawColumns(table, data_settings.read), settings)
    else:
        refusals = refusals_of(records, person, _TARGET_GAPS if settings.impute.people == "all" else ())
        view = as_recorded(pedigrees, person, settings.impute)
        dead = {"died before entry": pedigrees.dead[person]} if settings.entry else {}
        rows = Rows(records=records, person=person, view=view, refusals=refusals, exclusions=dead)
    if settings.follow_up:
        rows = _followed(rows, settings.follow_up, settings.place.at("follow_up"))
    if settings.skip:
        skipped = listed_families(records, settings.skip)[pedigrees.family[person]]
        rows = evolve(rows, exclusions={"the family is on the list to skip": skipped, **rows.exclusions})
    return table, rows


def _wound_back(records: Records, person: IntArray, raw: RawColumns, settings: PedigreeSettings) -> Rows:
    """Her age comes from her entry, and a test that is left out must not decide whether she is scored."""
    pedigrees, keep_tests = records.pedigrees, "tests" in settings.known_at_entry
    refusals = refusals_of(records, person, _TARGET_GAPS if keep_tests else _TARGET_GAPS + _TEST_CONFLICTS)
    usable = (person != NOBODY) & (refusals.reasons.codes < 0)
    entry, age = _entries(raw, settings, pedigrees.born[person], usable)
    view = at_entry(pedigrees, person, entry, settings.impute, keep_tests)
    view = view if age is None else evolve(view, age=age)
    return Rows(
        records=records,
        person=person,
        view=view,
        refusals=refusals,
        outdated="headers" not in settings.known_at_entry,
        exclusions={
            "no entry to the study": np.isnan(entry if age is None else age),
            "born after entry": born_later(pedigrees.born[person], entry),
            "the year of birth is unknown": np.isnan(view.age + entry),
            "died before entry": view.pedigrees.dead[view.person],
        },
    )


def _followed(rows: Rows, cancer: str, place: Place) -> Rows:
    pedigrees = rows.records.pedigrees
    if cancer not in pedigrees.cancers:
        raise place.error(f"found {cancer!r}; use one of: {', '.join(pedigrees.cancers)}")
    followed = follow_up(pedigrees, rows.person, rows.view, cancer)
    others = (
        {"not a woman": pedigrees.sex[rows.person] != Sex.FEMALE} if cancer in ("breast", "ovarian") else {}
    )
    exclusions = {**others, **rows.exclusions, **followed.rows}
    return evolve(rows, exclusions=exclusions, more_columns=followed.columns)


def _with_entry(settings: PedigreeSettings, data_settings: DataSettings) -> PedigreeSettings:
    """The outcome's entry serves where none is given. A study never goes without one."""
    outcome = data_settings.outcome
    if settings.entry or settings.entry_age or not (outcome or settings.follow_up):
        return settings
    if outcome and outcome.dates:
        return evolve(settings, entry=outcome.dates.entry)
    if outcome and outcome.ages:
        return evolve(settings, entry_age=outcome.ages.entry)
    raise settings.place.error(
        "say when each woman entered, so that nothing later is known to a model: `entry` is a year, a date, "
        f"a column, or `{AS_RECORDED}` if the pedigrees were drawn up at entry"
    )


def _entries(
    raw: RawColumns, settings: PedigreeSettings, born: FloatArray, usable: BoolArray
) -> tuple[FloatArray, FloatArray | None]:
    """Each row's entry in calendar years, and her age then if that is how it is given."""
    faults, age, column = Faults(), None, str(settings.entry)
    if settings.entry_age:
        cells = raw[settings.entry_age]
        age = cells.numbers(faults)
        faults.add(cells, (age < 0) | (age > OLDEST), "expected an age in years")
        entry = born + np.where(is_date(born), age, np.floor(age))
    elif re.fullmatch(r"\d{4}(-\d\d-\d\d)?", column):
        one = RawColumns(Table(pd.DataFrame({"entry": [column]})), raw.read)
        entry = np.repeat(read_calendar(one, Field(column="entry"), found := Faults()), len(born))
        if found.found or np.isnan(entry[0]):
            raise settings.place.at("entry").error(
                f"found {column!r}, expected a year, or a date such as 1995-06-30"
            )
    else:
        entry = read_calendar(raw, Field(column=column), faults)
    faults.raise_any(usable)
    return np.where(usable, entry, np.nan), age
