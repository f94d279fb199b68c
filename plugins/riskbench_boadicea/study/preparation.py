"""The preparation `pedigrees`: reads a plain table, and truncates pedigrees at each woman's entry."""

import re

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench import DataSettings, Table
from riskbench.toolkit import Faults, FloatArray, IntArray, RawColumns, read_table
from riskbench_boadicea.pedigree import NOBODY, OLDEST
from riskbench_boadicea.records.checks import as_before_imputing, check
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.layout import Field
from riskbench_boadicea.records.marks import MARK_COLUMN, filled_cells, with_cells
from riskbench_boadicea.records.plain import read_calendar, read_plain
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.loading import NAME, RECORDS, Recorded
from riskbench_boadicea.study.matching import listed_families, match
from riskbench_boadicea.study.outcome import NOT_A_WOMAN, followed
from riskbench_boadicea.study.refusals import own_errors
from riskbench_boadicea.study.rows import Rows
from riskbench_boadicea.study.settings import AS_RECORDED, PedigreeSettings
from riskbench_boadicea.study.view import as_recorded, at_entry
from riskbench_boadicea.truncation import born_later
from riskbench_boadicea.years import is_date


class PedigreePreparation:
    name = NAME
    settings_type = PedigreeSettings
    mark = MARK_COLUMN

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


def has_entry(settings: PedigreeSettings, data_settings: DataSettings) -> bool:
    """Whether there is an entry, after which nothing may be known to a model."""
    return bool(data_settings.outcome or settings.entry or settings.entry_age or settings.follow_up)


def without_imputed(table: Table, data_settings: DataSettings) -> Table:
    """The table as it was before `pedigree impute`, whose estimates use information from after entry."""
    recorded = table.attachments.get(RECORDS)
    if isinstance(recorded, Recorded):
        count = int(recorded.records.imputed.sum())
        restored = evolve(recorded, records=as_before_imputing(recorded.records))
        table = evolve(table, attachments={**table.attachments, RECORDS: restored})
    elif cells := filled_cells(RawColumns(table, data_settings.read)):
        count = len({row for rows in cells.values() for row in rows})
        table = with_cells(evolve(table, frame=table.frame.drop(columns=MARK_COLUMN, errors="ignore")), cells)
    else:
        return table
    note = {"people whose values from an earlier imputation were set aside": count} if count else {}
    return evolve(table, notes={**table.notes, **note})


def prepare(table: Table, settings: PedigreeSettings, data_settings: DataSettings) -> tuple[Table, Rows]:
    """The rows of the study (the cohort table's, if there is one) and their people."""
    if has_entry(settings, data_settings):
        table = without_imputed(table, data_settings)
    recorded, settings = recorded_in(table, settings, data_settings), with_entry(settings, data_settings)
    records, person, pedigrees = recorded.records, recorded.person, recorded.records.pedigrees
    one_table = True
    if listed := settings.cohort:
        cohort = without_imputed(
            read_table([listed.data], DataSettings(read=data_settings.read)), data_settings
        )
        one_table = {path.resolve() for path in cohort.sources} == {path.resolve() for path in table.sources}
        person = match(pedigrees, RawColumns(cohort, data_settings.read), listed.id, listed.family)
        absent = {"not in any pedigree": person == NOBODY}
        sources, notes = (*cohort.sources, *table.sources), {**cohort.notes, **table.notes}
        table = evolve(cohort, sources=sources, exclusions=absent, notes=notes, simulated=table.simulated)

    raw = RawColumns(table, data_settings.read)
    if settings.entry_age or settings.entry not in (None, AS_RECORDED):
        rows = _truncated_rows(records, person, raw, settings)
    else:
        dead = {"died before entry": pedigrees.dead[person]} if settings.entry else {}
        view = as_recorded(records, person, settings.impute)
        rows = Rows(records=records, person=person, view=view, exclusions=dead)
    if data_settings.outcome or settings.follow_up:
        rows = _with_outcome(rows, raw if one_table else None, settings, data_settings)
    if settings.skip:
        skipped = listed_families(records, settings.skip)[pedigrees.family[person]]
        rows = evolve(rows, exclusions={"the family is on the list to skip": skipped, **rows.exclusions})
    return table, rows


def _truncated_rows(records: Records, person: IntArray, raw: RawColumns, settings: PedigreeSettings) -> Rows:
    pedigrees, faults = records.pedigrees, Faults()
    entry, age = _entries(raw, settings, pedigrees.born[person], faults)
    # In a family that has errors, an entry that cannot be read excludes that row alone.
    faults.raise_any((person != NOBODY) & ~records.families_with(Impact.FAMILY)[pedigrees.family[person]])
    entry = np.where(person == NOBODY, np.nan, entry)
    view = at_entry(records, person, entry, settings.impute, "tests" in settings.known_at_entry)
    view = view if age is None else evolve(view, age=age)
    return Rows(
        records=records,
        person=person,
        view=view,
        may_follow_entry="headers" not in settings.known_at_entry,
        exclusions={
            "no entry to the study": np.isnan(entry if age is None else age),
            "born after entry": born_later(pedigrees.born[person], entry),
            "the year of birth is unknown": np.isnan(view.age + entry),
            "died before entry": view.pedigrees.dead[view.person],
        },
    )


def _with_outcome(
    rows: Rows, raw: RawColumns | None, settings: PedigreeSettings, data_settings: DataSettings
) -> Rows:
    """A fault after entry excludes only the woman whose record has it, since her outcome is in doubt."""
    records, person, view = rows.records, rows.person, rows.view
    later = (fault for fault in records.faults.of(Impact.FAMILY) if fault.when or fault.code == "dead-code")
    view = evolve(view, refusals=view.refusals.otherwise(own_errors(records, person, later)))
    outcome = followed(records.pedigrees, person, view, raw, settings, data_settings)
    first = {reason: rows for reason, rows in outcome.exclusions.items() if reason == NOT_A_WOMAN}
    return evolve(
        rows, view=view, followed=outcome, exclusions={**first, **rows.exclusions, **outcome.exclusions}
    )


def with_entry(settings: PedigreeSettings, data_settings: DataSettings) -> PedigreeSettings:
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
    raw: RawColumns, settings: PedigreeSettings, born: FloatArray, faults: Faults
) -> tuple[FloatArray, FloatArray | None]:
    """Each row's entry in calendar years, and her age then if that is how it is given."""
    age, column = None, str(settings.entry)
    if settings.entry_age:
        cells = raw[settings.entry_age]
        age = cells.numbers(faults)
        age = cells.refuse(age, (age < 0) | (age > OLDEST), "expected an age in years", faults)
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
    return entry, age
