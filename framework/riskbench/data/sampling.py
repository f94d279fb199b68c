"""Who each row is, and how it was sampled: ids, clusters and weights."""

import numpy as np
import pandas as pd
import pyarrow as pa

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.data.cells import Cells
from riskbench.data.faults import Faults
from riskbench.data.mapping.columns import MappedColumns


def read_weights(columns: MappedColumns, faults: Faults) -> FloatArray | None:
    settings = columns.settings
    if settings.weight:
        cells = columns.cells(settings.weight, settings.place.at("weight"))
        weights = cells.numbers(faults)
        faults.add(cells, cells.empty(weights, faults) | (weights < 0), "expected a weight of 0 or more")
        return weights
    if settings.inclusion_probability:
        cells = columns.cells(settings.inclusion_probability, settings.place.at("inclusion_probability"))
        shares = cells.numbers(faults)
        wrong = cells.empty(shares, faults) | (shares < 1e-100) | (shares > 1)
        return 1 / cells.refuse(shares, wrong, "expected a probability above 0 and at most 1", faults)
    return None


def read_clusters(columns: MappedColumns, faults: Faults) -> IntArray | None:
    settings = columns.settings
    if not (name := settings.cluster or columns.table.cluster):
        return None
    cells = columns.cells(name, settings.place.at("cluster"))
    codes = _identities(cells, faults)
    faults.add(cells, codes < 0, "every row needs a cluster; give an unclustered person a value of their own")
    return codes


def read_reentry(columns: MappedColumns, faults: Faults) -> BoolArray | None:
    """The rows in which a person enters again, if the study or a preparation numbers the entries."""
    name = "entry_number" if "entry_number" in columns.settings.inputs else columns.table.entry_number
    return columns.cells(name).numbers(faults) > 1 if name else None


def check_ids(columns: MappedColumns, kept: BoolArray, faults: Faults) -> dict[str, BoolArray]:
    """Refuse repeated ids without clusters: the rows would count as independent, and understate variance."""
    settings = columns.settings
    if settings.cluster or columns.table.cluster or not (settings.id or "id" in columns):
        return {}
    name = settings.id or "id"
    cells = columns.cells(name, settings.place.at("id"))
    if _are_distinct_integers(cells):
        return {}
    codes = _identities(cells, faults)
    repeated = (np.bincount(codes[kept] + 1, minlength=len(codes) + 1)[codes + 1] > 1) & (codes >= 0)
    if settings.id:
        faults.add(cells, codes < 0, "every row needs an id")
    if settings.independent_rows:
        return {"rows that share their id, taken as different people": repeated}
    expected = (
        "these ids are repeated, so a person may have several rows, which would make confidence intervals "
        f"too narrow; set `cluster: {name}`, or keep one row each with a rule under `include`. "
        "If every row is a different person, set `independent_rows: true`"
    )
    faults.add(cells, repeated, expected)
    return {}


def has_further_rows(columns: MappedColumns, kept: BoolArray) -> bool:
    """Whether someone who is kept also has a row that is not, in a study of one row for each person."""
    name = columns.settings.id or "id"
    if columns.settings.cluster or columns.table.cluster or name not in columns:
        return False
    codes = _identities(columns.cells(name), Faults())
    return bool(np.isin(codes[kept & (codes >= 0)], codes[~kept]).any())


def _are_distinct_integers(cells: Cells) -> bool:
    """A fast path: most ids are distinct integers, and sorting them is much quicker than hashing."""
    try:
        numbers = pa.array(cells.values).cast(pa.int64()).to_numpy(zero_copy_only=False)
    except (pa.ArrowException, TypeError):
        return False
    return not cells.values.hasnans and bool(
        np.all(numbers[1:] > numbers[:-1]) or np.diff(np.sort(numbers)).all()
    )


def _identities(cells: Cells, faults: Faults) -> IntArray:
    faults.found += cells.inherited
    return pd.factorize(
        cells.values if cells.values.dtype.kind in "iuf" and not cells.missing else cells.text()
    )[0]
