"""A joined file with several rows for a person: the rows that count, and those that are taken."""

from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.data.cells import Cells
from riskbench.data.eligibility import truth_of
from riskbench.data.exits import MAX_AGE
from riskbench.data.faults import Faults
from riskbench.data.joins.columns import JoinedColumns, counted_columns
from riskbench.data.joins.ids import nearly_matched
from riskbench.data.joins.linkage import Link
from riskbench.data.joins.timeline import Taken, Timeline
from riskbench.data.mapping.columns import MappedColumns
from riskbench.data.raw import RawColumns
from riskbench.data.settings import DataSettings, Join
from riskbench.parsing.dates import days_between
from riskbench.parsing.spelling import folded

Notes: TypeAlias = dict[str, BoolArray | IntArray | int]
"""A count, or one for each row of the cohort, to be summed over those that the study keeps."""

_REPEATED = (
    "these ids are repeated; for a file with several rows for a person, say which count with `where`, "
    "and which to `take`, such as `first` or `last before entry`"
)
_NEARLY = (
    "the cohort has these ids with other leading zeros or letter case, so their rows would be missed; "
    "write the ids alike in both files"
)


@frozen(eq=False)
class LongTable:
    join: Join
    file: RawColumns
    link: Link
    meets_rule: FloatArray
    """1, 0 or NaN for each row of the file."""
    time: FloatArray
    """Days, or the numbers of a `date` that is an age or a wave; 0 throughout without a `date`."""
    in_days: bool

    @classmethod
    def of(cls, join: Join, file: RawColumns, link: Link, cohort: MappedColumns) -> Self:
        faults, size = Faults(), len(file.table)
        own = MappedColumns(DataSettings(), [file], {})
        meets_rule = truth_of(join.where, own, faults) if join.where else np.ones(size)
        faults.raise_any(link.theirs >= 0)
        faults, counted = Faults(), (meets_rule == 1) & (link.theirs >= 0)
        if not join.take:
            faults.add(link.key, link.repeated(counted), _REPEATED)
        if join.is_long:
            faults.add(link.key, nearly_matched(link.own, link.key, link.ours, link.theirs), _NEARLY)
        faults.raise_any(meets_rule == 1)
        time, in_days = np.zeros(size), False
        if join.date:
            faults, cells = Faults(), own.cells(join.date, join.place.at("date"))
            in_days = _in_days(cells, join, cohort)
            time = _times(cells, in_days, faults)
            faults.raise_any(counted)
        return cls(join, file, link, meets_rule, time, in_days)

    @property
    def counted(self) -> BoolArray:
        return np.asarray((self.meets_rule == 1) & (self.link.theirs >= 0))

    @property
    def undated(self) -> BoolArray:
        return self.counted & np.isnan(self.time)

    def per_person(self, rows: BoolArray) -> IntArray:
        """For each row of the cohort, how many of these rows of the file are its person's."""
        size = len(self.link.ours)
        return np.bincount(self.link.theirs[rows], minlength=size + 1)[self.link.ours]

    def joined(self, cohort: MappedColumns, outcome_rows: BoolArray) -> tuple[RawColumns, Notes]:
        """`outcome_rows` are events of the study, which no input may count even on the day of entry."""
        join, ours = self.join, self.link.ours
        entry = self._entry(cohort) if join.period else np.zeros(len(ours))
        placed = (ours >= 0) & ~np.isnan(entry)
        person = np.where(self.counted & ~np.isnan(self.time), self.link.theirs, -1)
        line = Timeline.of(person, self.time, outcome_rows, np.where(placed, ours, -1), entry)
        start = line.after if join.period == "after entry" else line.start
        stop = line.outcome if join.period == "before entry" else line.stop
        notes = self._notes(line, stop - start, placed)
        if join.pick == "count":
            count = np.where(placed & (self.per_person(self.undated) == 0), stop - start, np.nan)
            return counted_columns(self.file, cohort.table, f"{join.prefix}count", count), notes
        taken = Taken(line.rows, *(line.latest if join.pick == "last" else line.earliest)(start, stop))
        if join.ties:
            notes[f"people with several rows on the date taken, given the {join.ties} values"] = (
                taken.stop - taken.start > 1
            )
        converted: dict[str, pd.Series[Any]] = {}
        if join.date and self.in_days:
            converted[folded(join.date)] = pd.Series(self.file[join.date].dates(Faults()).astype("M8[s]"))
        return JoinedColumns.of(self.file, cohort.table, join, taken, self.link.headers, converted), notes

    def _entry(self, cohort: MappedColumns) -> FloatArray:
        if not (name := entry_of(self.join, cohort.settings)):
            raise self.join.place.at("take").error(
                f"`{self.join.take}` needs each person's entry; name the cohort's column under `entry` here"
            )
        faults = Faults()
        entry = _times(cohort.cells(name, self.join.place.at("entry")), self.in_days, faults)
        # The outcome reports faults in its own entry, and only for those whom the study keeps.
        outcome = cohort.settings.outcome
        if self.join.entry or (outcome and self.in_days != bool(outcome.dates)):
            faults.raise_any()
        elif not self.in_days:
            faults, cells = Faults(), self.file[str(self.join.date)]
            faults.add(cells, self.time > MAX_AGE, "expected an age, as the entry is one")
            faults.raise_any(self.counted)
        return entry

    def _notes(self, line: Timeline, in_period: IntArray, placed: BoolArray) -> Notes:
        matched = self.link.theirs >= 0
        notes: Notes = {
            "rows whose id is not in the cohort": int(np.count_nonzero(~matched)),
            "rows that do not meet its rule": int(np.count_nonzero(matched & (self.meets_rule == 0))),
            "rows for which its rule is unknown": int(np.count_nonzero(matched & np.isnan(self.meets_rule))),
            "rows with no date": int(np.count_nonzero(self.undated)),
            "rows that count": in_period,
        }
        if self.join.period == "before entry":
            notes["rows after entry, ignored"] = line.stop - line.after
            notes["rows on the day of entry, taken as before it"] = line.outcome - line.entry
            notes["rows on the day of entry that are the outcome, ignored"] = line.after - line.outcome
        elif self.join.period:
            notes["rows up to entry, ignored"] = line.after - line.start
        notes["people with no id or no entry, for whom it is unknown"] = ~placed
        notes["people with no row that counts"] = placed & (in_period == 0)
        notes["people who are not in the file at all"] = placed & (self.per_person(matched) == 0)
        if self.join.known_at_entry:
            notes["people whose rows the study declares to be known at entry"] = in_period > 0
        return notes


def entry_of(join: Join, settings: DataSettings) -> str | None:
    return join.entry or (settings.outcome.entry if settings.outcome else None)


def _in_days(cells: Cells, join: Join, cohort: MappedColumns) -> bool:
    """Whether `date` holds dates, or else numbers on the scale of the entry, such as ages."""
    outcome = cohort.settings.outcome
    if cells.kind == "dates":
        return True
    if join.entry:
        return join.entry in cohort and cohort.cells(join.entry).kind == "dates"
    return bool(outcome and outcome.dates and (join.period or cells.kind != "numbers"))


def _times(cells: Cells, in_days: bool, faults: Faults) -> FloatArray:
    if in_days:
        return days_between(np.zeros(1, "datetime64[D]"), cells.dates(faults))
    return cells.numbers(faults)
