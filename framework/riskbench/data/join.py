"""Joins further files to the cohort by id."""

import numpy as np
from attrs import evolve

from riskbench.columns import BoolArray, IntArray
from riskbench.data.faults import Faults
from riskbench.data.linkage import linked
from riskbench.data.mapping import MappedColumns
from riskbench.data.raw import RawColumns
from riskbench.data.settings import Join
from riskbench.data.sources import read_table


def with_joins(cohort: MappedColumns) -> tuple[MappedColumns, dict[str, BoolArray | int]]:
    """Also gives the cohort's rows that have no match, and how many of each file's have none."""
    notes: dict[str, BoolArray | int] = {}
    for join in cohort.settings.join:
        columns, rows, size = _joined(cohort, join)
        cohort = evolve(cohort, files=[*cohort.files, columns])
        notes[f"rows whose id is not in {join.path.name}"] = rows < 0
        used = int(np.count_nonzero(np.bincount(rows[rows >= 0])))
        notes[f"rows of {join.path.name} whose id is not in the cohort"] = size - used
    return cohort, notes


def _joined(cohort: MappedColumns, join: Join) -> tuple[RawColumns, IntArray, int]:
    """The file's columns in the cohort's order, which of its rows each is or -1, and its size."""
    settings = evolve(cohort.settings, read=join.read) if join.read else cohort.settings
    other = RawColumns(read_table([join.path], settings), settings.read)
    link = linked(cohort, other, join)
    faults = Faults()
    faults.add(
        link.key,
        link.repeated(link.theirs >= 0),
        "these ids are repeated, and a joined file may have one row for each",
    )
    faults.raise_any()
    row_of = np.full(len(cohort) + 1, -1)
    row_of[link.theirs] = np.arange(len(link.theirs))
    rows = np.where(link.ours < 0, -1, row_of[link.ours])
    matched, keys = rows >= 0, list(link.headers)
    frame = other.table.frame.drop(columns=keys).iloc[rows]
    if not matched.all():
        frame = frame.where(np.broadcast_to(matched[:, None], frame.shape))
    labels = {join.prefix + column: labels for column, labels in other.table.labels.items()}
    table = evolve(other.table, frame=frame.add_prefix(join.prefix), labels=labels)
    return RawColumns(table, settings.read), rows, len(other.table)
