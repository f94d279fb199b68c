"""Finds the header and the rows of data in a grid of cells, as a text file or a sheet holds them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np
import pandas as pd

from riskbench.columns import IntArray
from riskbench.data.table import Table
from riskbench.errors import InputError

TOP_ROWS = 100
MAX_COLUMNS = 20_000

_LETTER = re.compile(r"[^\W\d_]")


def header_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row with the most words over numbers: a title has fewer cells, and data have numbers."""
    usual = median_high(map(len, rows))

    def score(row: Sequence[str]) -> tuple[bool, int]:
        cells = [cell for cell in row if cell]
        is_remark = not cells or cells[0].startswith("# ") or len(cells) > 2 * usual
        return not is_remark, sum(1 if _LETTER.search(cell) else -1 for cell in cells)

    return max(range(len(rows)), key=lambda index: score(rows[index]))


def tidied(frame: pd.DataFrame, path: Path, titles: int) -> Table:
    """Drop empty rows, and the header where it comes again, as in files that were pasted together."""
    empty, headers = _rows_where_all(frame, _is_empty), _rows_where_all(frame, _is_own_name)
    if len(empty) or len(headers):
        frame = frame.iloc[np.delete(np.arange(len(frame)), np.union1d(empty, headers))]
    if frame.empty:
        raise no_rows(path)
    notes = {"lines above the header, ignored": titles, "repeats of the header, ignored": len(headers)}
    return Table(frame, (path,), notes={note: count for note, count in notes.items() if count})


def no_rows(path: Path) -> InputError:
    return InputError(f"{path}: there are no rows of data below the header")


def _rows_where_all(frame: pd.DataFrame, holds: Callable[[Any], Any]) -> IntArray:
    """Few rows pass the first column, so the others cost next to nothing."""
    rows = np.arange(len(frame))
    for _, column in frame.items():
        rows = rows[np.asarray(holds(column if len(rows) == len(frame) else column.iloc[rows]))]
        if not len(rows):
            break
    return rows


def _is_empty(cells: Any) -> Any:
    return cells.isna() | cells.str.isspace() if cells.dtype == "str" else cells.isna()


def _is_own_name(cells: Any) -> Any:
    return cells.astype("str").str.strip(" \ufeff") == cells.name if cells.name else _is_empty(cells)
