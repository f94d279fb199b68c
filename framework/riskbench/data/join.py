"""Joins further files to the cohort by id."""

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench.columns import BoolArray, IntArray
from riskbench.data.faults import Faults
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
    if settings.id is None and "id" not in cohort:
        raise join.place.error(
            "files are joined by id, never by the order of rows; name the cohort's under `id`"
        )
    name = settings.id or "id"
    ours = cohort.cells(name, settings.place.at("id")).text()
    other = RawColumns(read_table([join.path], settings), settings.read)
    key = other[join.id or (name if name in other or "id" not in other else "id")]
    theirs, keys = key.text(), [key.values.name]
    # Where ids are a family's own, the same id in two families is two people.
    if (cluster := cohort.table.cluster) and cluster != name:
        within = cohort.cells(cluster).text() + " " + ours
        if cluster in other:
            ours, theirs = within, other[cluster].text() + " " + theirs
            keys.append(other[cluster].values.name)
        elif within.nunique() > ours.nunique():
            raise join.place.error(f"the cohort's ids repeat, so {join.path} needs a column {cluster!r} too")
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
    frame = other.table.frame.drop(columns=keys).iloc[rows]
    if not matched.all():
        frame = frame.where(np.broadcast_to(matched[:, None], frame.shape))
    labels = {join.prefix + column: labels for column, labels in other.table.labels.items()}
    table = evolve(other.table, frame=frame.add_prefix(join.prefix), labels=labels)
    return RawColumns(table, settings.read), rows, len(theirs)
