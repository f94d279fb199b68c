"""Joins further files to the cohort by id."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import BoolArray
from riskbench.data.joins.linkage import Link, linked
from riskbench.data.joins.long_table import LongTable, Notes
from riskbench.data.mapping.columns import MappedColumns
from riskbench.data.raw import RawColumns
from riskbench.data.settings import Join
from riskbench.data.sources import imputation_marks, read_table
from riskbench.data.table import Table
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.spelling import folded


@frozen(eq=False)
class Joined:
    columns: MappedColumns
    joins: Sequence[Join]
    """In the order of the columns' files, of which the first is the cohort's own and has no join."""
    notes: Notes
    exclusions: dict[str, BoolArray]


def with_joins(cohort: MappedColumns, unprepared: Table) -> Joined:
    """A join without `data` reads `unprepared`, the cohort's own rows."""
    settings, outcome = cohort.settings, cohort.settings.outcome

    @cache
    def file_at(path: Path | None, read: ReadSettings) -> RawColumns:
        return RawColumns(read_table([path], evolve(settings, read=read)) if path else unprepared, read)

    links: dict[tuple[RawColumns, str | None], Link] = {}
    tables: list[LongTable] = []
    notes: Notes = {}
    # A join that needs the entry comes last, as another may supply it.
    for join in sorted(settings.join, key=lambda join: join.period is not None):
        file = file_at(join.path, join.read or settings.read)
        if (file, join.id) not in links:
            links[file, join.id] = linked(cohort, file, join)
        table = LongTable.of(join, file, links[file, join.id], cohort)
        events = _read_by(outcome.event_columns if outcome else (), cohort, tables)
        columns, counts = table.joined(cohort, _outcome_rows(table, events))
        notes |= _worded(join, counts)
        cohort = evolve(cohort, files=[*cohort.files, columns], made={})
        tables.append(table)
    ends = _read_by(outcome.end_columns if outcome else (), cohort, tables)
    for table in ends:
        _refuse_imputed(table)
    exclusions = {
        f"a row of {table.join.label} has no date": _undated_people(table)
        for table in ends
        if table.join.period != "before entry" and table.undated.any()
    }
    return Joined(cohort, [table.join for table in tables], notes, exclusions)


def _read_by(names: Iterable[str], cohort: MappedColumns, tables: Sequence[LongTable]) -> list[LongTable]:
    return [tables[index - 1] for index in sorted(cohort.files_behind(names)) if index]


def _refuse_imputed(table: LongTable) -> None:
    """A joined table is never prepared, so nothing would set its imputed values aside."""
    for mark in imputation_marks().values():
        if mark in table.file:
            raise table.join.place.error(
                f"the outcome reads {table.join.label}, whose column {mark} marks imputed values; "
                "join the table from before imputing"
            )


def _outcome_rows(table: LongTable, events: Iterable[LongTable]) -> BoolArray:
    """The rows of a file that another join of it, by the same date, takes as events."""
    rows = np.zeros(len(table.time), dtype=bool)
    for other in events:
        same = other.file is table.file and folded(other.join.date or "") == folded(table.join.date or "")
        if same and other.join.take in (None, "first"):
            rows |= other.counted
    return rows


def _undated_people(table: LongTable) -> BoolArray:
    """The people who have a row with no date. Their follow-up is unknown, so they are excluded."""
    join = table.join
    if not join.where:
        first = table.file.table.locate(np.flatnonzero(table.undated)[:1])
        raise join.place.at("date").error(
            f"{table.file.source} has no {join.date} on {first}; if an empty date means that nothing "
            f"happened, add `where: known({join.date})`. If every row is an event, add `where: true`, and "
            "those with no date are excluded and counted"
        )
    return table.per_person(table.undated) > 0


def _worded(join: Join, counts: Notes) -> Notes:
    if join.is_long:
        return {f"{join.label}: {note}": count for note, count in counts.items()}
    return {
        f"rows whose id is not in {join.label}": counts["rows that count"] == 0,
        f"rows of {join.label} whose id is not in the cohort": counts["rows whose id is not in the cohort"],
    }
