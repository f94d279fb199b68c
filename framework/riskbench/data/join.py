"""Joins further files to the cohort by id."""

import numpy as np
import pandas as pd
from attrs import evolve, frozen

from riskbench.columns import BoolArray
from riskbench.data.faults import Faults
from riskbench.data.mapping import MappedColumns
from riskbench.data.raw import RawColumns
from riskbench.data.settings import Join
from riskbench.data.sources import read_table


@frozen(eq=False)
class Joined:
    columns: RawColumns
    """One row for each of the cohort's, empty where it has no match."""
    unmatched: BoolArray
    unused: int


def joined(cohort: MappedColumns, join: Join) -> Joined:
    settings = evolve(cohort.settings, read=join.read) if join.read else cohort.settings
    if settings.id is None and "id" not in cohort:
        raise join.place.error(
            "files are joined by id, never by the order of rows; name the cohort's under `id`"
        )
    name = settings.id or "id"
    ours = cohort.cells(name, settings.place.at("id")).text()
    other = RawColumns(read_table([join.path], settings), settings.read)
    key = other[join.id or (name if name in other or "id" not in other else "id")]
    theirs = key.text()
    faults = Faults()
    faults.add(key, theirs.isna().to_numpy(), "every row needs an id")
    repeated = theirs.duplicated(keep=False) & theirs.notna()
    faults.add(
        key, repeated.to_numpy(), "these ids are repeated, and a joined file may have one row for each"
    )
    faults.raise_any()

    rows = pd.Index(theirs).get_indexer(pd.Index(ours))
    matched = rows >= 0
    if not matched.any():
        raise join.place.error(
            f"no id of {join.path} (such as {theirs.iloc[0]!r}) is in the cohort (such as {ours.iloc[0]!r}); "
            "ids are text, so 007 is not 7"
        )
    frame = other.table.frame.drop(columns=key.values.name).iloc[rows]
    if not matched.all():
        frame = frame.where(np.broadcast_to(matched[:, None], frame.shape))
    labels = {join.prefix + column: labels for column, labels in other.table.labels.items()}
    table = evolve(other.table, frame=frame.add_prefix(join.prefix), labels=labels)
    unused = len(theirs) - np.count_nonzero(np.bincount(rows[matched]))
    return Joined(RawColumns(table, settings.read), ~matched, int(unused))
