"""A joined file's columns, row for row with the cohort."""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from attrs import evolve, field, fields, frozen

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.data.cells import Cells
from riskbench.data.faults import Fault, Faults
from riskbench.data.joins.timeline import Taken
from riskbench.data.raw import RawColumns
from riskbench.data.settings import Join
from riskbench.data.table import Table
from riskbench.frames import TEXT
from riskbench.parsing.dates import days_between
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.spelling import folded

_TIED = (
    "this person has several rows on that date, and they differ in this column; narrow the join's `where`, "
    "or give it `ties: lowest` or `ties: highest`"
)


@frozen(eq=False)
class _Aligned(Table):
    """A joined file's table, which knows where each row of the cohort stands in that file."""

    file: Table = field(kw_only=True)
    cohort: Table = field(kw_only=True)
    rows: IntArray = field(kw_only=True)

    @classmethod
    def of(cls, file: Table, frame: pd.DataFrame, cohort: Table, rows: IntArray) -> "_Aligned":
        kept = {each.alias: getattr(file, each.name) for each in fields(Table) if each.name != "frame"}
        return cls(frame, **kept, file=file, cohort=cohort, rows=rows)

    def locate(self, rows: IntArray) -> str:
        own = self.rows[rows]
        places = [self.file.locate(own[own >= 0])] if (own >= 0).any() else []
        if (own < 0).any():
            absent = "" if len(self.frame) else " (no row of this file was taken)"
            places.append(f"the cohort's {self.cohort.locate(rows[own < 0])}{absent}")
        return " and ".join(places)


@frozen(eq=False)
class JoinedColumns(RawColumns):
    """Each column is taken when first asked for, so that ties matter only in those that the study uses."""

    file: RawColumns = field(kw_only=True)
    join: Join = field(kw_only=True)
    taken: Taken = field(kw_only=True)
    converted: Mapping[str, "pd.Series[Any]"] = field(kw_only=True)
    """Values, by folded header, that stand in for the file's own and never differ between tied rows."""

    @classmethod
    def of(
        cls,
        file: RawColumns,
        cohort: Table,
        join: Join,
        taken: Taken,
        without: Collection[Hashable],
        converted: Mapping[str, "pd.Series[Any]"],
    ) -> "JoinedColumns":
        names = [join.prefix + str(name).strip() for name in file.table.frame.columns if name not in without]
        header = _Aligned.of(file.table, pd.DataFrame(columns=names), cohort, taken.any_one())
        return cls(header, file.read, file=file, join=join, taken=taken, converted=converted)

    def __getitem__(self, name: str) -> Cells:
        if name not in self._found:
            header = self.names[self._positions(name)[0]]
            own = header[len(self.join.prefix) :]
            cells = evolve(self.file[own], title=f"{self.source}, column {header}", table=self.table)
            if folded(own) in self.converted:
                self._found[name] = _at(
                    evolve(cells, values=self.converted[folded(own)]), self.taken.any_one()
                )
            else:
                self._found[name] = self._tie_broken(cells)
        return self._found[name]

    @cached_property
    def _ties(self) -> tuple[IntArray, IntArray, IntArray]:
        return self.taken.ties()

    def _tie_broken(self, cells: Cells) -> Cells:
        """Choose among tied rows. A value is preferred to an empty cell; values that differ need `ties`."""
        rows, (tied, candidates, sizes) = self.taken.any_one(), self._ties
        if not len(tied):
            return _at(cells, rows)
        among, starts = _at(cells, candidates), np.cumsum(sizes) - sizes
        rank, unread = _ranks(among)
        rank = -rank if self.join.ties == "highest" else rank
        # A cell that cannot be read is taken, so that its fault is reported.
        rank[unread] = -np.inf
        rows[tied] = candidates[np.lexsort((rank, np.repeat(tied, sizes)))[starts]]
        settled = _at(cells, rows)
        if self.join.ties:
            return settled
        differ = np.zeros(len(rows), dtype=bool)
        differ[tied] = np.fmin.reduceat(rank, starts) < np.fmax.reduceat(rank, starts)
        return evolve(settled, inherited=(Fault(settled, differ, _TIED),)) if differ.any() else settled


def counted_columns(file: RawColumns, cohort: Table, name: str, count: FloatArray) -> RawColumns:
    """The one column of a join that counts rows. The file's codes for unknown do not apply to it."""
    table = _Aligned.of(file.table, pd.DataFrame({name: count}), cohort, np.full(len(count), -1))
    return RawColumns(evolve(table, labels={}), ReadSettings())


def _at(cells: Cells, rows: IntArray) -> Cells:
    """The cells of these rows, and an empty one for -1."""
    values = cells.values.iloc[rows].reset_index(drop=True)
    if (rows < 0).any():
        values = (values.astype(TEXT) if values.dtype.kind == "b" else values).where(rows >= 0)
    return evolve(cells, values=values)


def _ranks(cells: Cells) -> tuple[FloatArray, BoolArray]:
    """Numbers that order the cells, with NaN for unknown; and the cells that cannot be read."""
    faults = Faults()
    if cells.kind == "dates":
        rank = days_between(np.zeros(1, "datetime64[D]"), cells.dates(faults))
    elif cells.kind == "numbers":
        rank = cells.numbers(faults).copy()
    else:
        labels = cells.labels(faults)
        rank = labels.lookup(range(len(labels.levels)))
    return rank, ~faults.so_far_clear(np.ones(len(rank), dtype=bool))
