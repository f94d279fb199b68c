"""Which person of the cohort each row of a further file belongs to."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import BoolArray, IntArray
from riskbench.data.cells import Cells
from riskbench.data.faults import Faults
from riskbench.data.joins.ids import match_ids
from riskbench.data.mapping.columns import MappedColumns
from riskbench.data.raw import RawColumns
from riskbench.data.settings import Join


@frozen(eq=False)
class Link:
    ours: IntArray
    """The person of each of the cohort's rows, as a code below their number, or -1 without an id."""
    theirs: IntArray
    """The person of each of the file's rows, or -1 for someone who is not in the cohort."""
    own: Cells
    """The cohort's ids."""
    key: Cells
    """The file's ids."""
    headers: tuple[Hashable, ...]
    """The file's columns that identify a person."""

    def repeated(self, rows: BoolArray) -> BoolArray:
        """Those of these rows of the file whose person has another among them."""
        rows = rows & (self.theirs >= 0)
        return rows & (np.bincount(self.theirs[rows], minlength=len(self.ours))[self.theirs] > 1)


def linked(cohort: MappedColumns, file: RawColumns, join: Join) -> Link:
    settings = cohort.settings
    if settings.id is None and "id" not in cohort:
        raise join.place.error(
            "files are joined by id, never by the order of rows; name the cohort's under `id`"
        )
    name = settings.id or "id"
    own = cohort.cells(name, settings.place.at("id"))
    key = file[join.id or (name if name in file or "id" not in file else "id")]
    (ours, theirs), headers = match_ids(own, key), [key.values.name]
    if (theirs < 0).any():
        faults = Faults()
        faults.add(key, key.text().isna().to_numpy(), "every row needs an id")
        faults.raise_any()
    if settings.independent_rows and np.bincount(ours + 1)[1:].max(initial=0) > 1:
        raise join.place.error("different people share an id, so rows cannot be joined by it")
    # Where ids are a family's own, the same id in two families is two people.
    if (cluster := cohort.table.cluster) and cluster != name:
        families = cohort.cells(cluster)
        if cluster in file:
            ours, theirs = _within((ours, theirs), match_ids(families, file[cluster]))
            headers.append(file[cluster].values.name)
        elif (families.text() + " " + own.text()).nunique() > ours.max() + 1:
            raise join.place.error(
                f"the cohort's ids repeat, so {file.source} needs a column {cluster!r} too"
            )
    if theirs.max() < 0:
        raise join.place.error(
            f"no id of {file.source} (such as {key.text().iloc[0]!r}) is in the cohort "
            f"(such as {own.text().iloc[0]!r}); ids are text, so 007 is not 7"
        )
    return Link(ours, theirs, own, key, tuple(headers))


def _within(ids: tuple[IntArray, IntArray], families: tuple[IntArray, IntArray]) -> tuple[IntArray, IntArray]:
    """Codes for the pairs of a family and an id, in the cohort and in the file."""
    ours, theirs = (
        np.where((id_ < 0) | (family < 0), -1, family * len(ids[0]) + id_)
        for id_, family in zip(ids, families, strict=True)
    )
    people = pd.Index(pd.unique(ours[ours >= 0]))
    return people.get_indexer(pd.Index(ours)), people.get_indexer(pd.Index(theirs))
