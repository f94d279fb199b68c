"""Turns the cells below a header into a Table, without empty rows or repeats of the header."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from riskbench.columns import IntArray
from riskbench.data.table import Table
from riskbench.frames import TEXT
from riskbench.parsing.header import no_rows
from riskbench.parsing.settings import ReadSettings


def tidied(
    frame: pd.DataFrame, path: Path, read: ReadSettings, titles: int, found: Mapping[str, object]
) -> Table:
    """Drop empty rows, and the header where it comes again, as in files that were pasted together.

    `found` holds the value in force for keys of `read`.
    """
    empty, headers = _rows_where_all(frame, _is_empty), _rows_where_all(frame, _is_own_name)
    if len(empty) or len(headers):
        frame = frame.iloc[np.delete(np.arange(len(frame)), np.union1d(empty, headers))]
    if frame.empty:
        raise no_rows(path)
    notes = {"lines above the header, ignored": titles, "repeats of the header, ignored": len(headers)}
    return Table(
        frame,
        (path,),
        notes={note: count for note, count in notes.items() if count},
        inferred={(key, str(value)) for key, value in found.items() if getattr(read, key) is None},
    )


def _rows_where_all(frame: pd.DataFrame, holds: Callable[[Any], Any]) -> IntArray:
    """The rows in which every cell meets a test. Each column tests only the rows that are left."""
    rows = np.arange(len(frame))
    for _, column in frame.items():
        rows = rows[np.asarray(holds(column if len(rows) == len(frame) else column.iloc[rows]))]
        if not len(rows):
            break
    return rows


def _is_empty(cells: Any) -> Any:
    return cells.isna() | cells.str.isspace() if cells.dtype == TEXT else cells.isna()


def _is_own_name(cells: Any) -> Any:
    if not cells.name:
        return _is_empty(cells)
    return cells.astype(TEXT).str.strip(" \ufeff") == cells.name
