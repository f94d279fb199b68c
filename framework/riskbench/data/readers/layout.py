"""Finds the header and the rows of data in a grid of cells, as a text file or a sheet holds them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from riskbench.data.table import Table
from riskbench.errors import InputError

TOP_ROWS = 100
MAX_COLUMNS = 20_000


def header_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row with nearly as many words as any: a title has fewer cells, and data have numbers."""
    words = [
        0 if row and row[0].startswith("# ") else sum(bool(re.search(r"[^\W\d_]", cell)) for cell in row)
        for row in rows
    ]
    return next(index for index, count in enumerate(words) if count >= 0.75 * max(words))


def tidied(frame: pd.DataFrame, path: Path, titles: int) -> Table:
    """Drop empty rows, and the header where it comes again, as in files that were pasted together."""
    empty, header = np.arange(len(frame)), np.arange(len(frame))
    for position, name in enumerate(frame.columns):
        column = frame.iloc[:, position]
        if len(empty):
            cells = column if len(empty) == len(frame) else column.iloc[empty]
            empty = empty[
                (cells.isna() | (cells.str.isspace() if cells.dtype == "str" else False)).to_numpy()
            ]
        if len(header) and name:
            cells = column if len(header) == len(frame) else column.iloc[header]
            header = (
                header[cells.str.contains(name, regex=False).to_numpy()]
                if cells.dtype == "str"
                else header[:0]
            )
    header = (
        header[
            [
                frame.iloc[row].fillna("").str.strip(" \ufeff").tolist() == list(frame.columns)
                for row in header
            ]
        ]
        if len(header)
        else header
    )
    if len(empty) or len(header):
        frame = frame.iloc[np.delete(np.arange(len(frame)), np.union1d(empty, header))]
    if frame.empty:
        raise InputError(f"{path}: there are no rows of data below the header")
    notes = {"lines above the header, ignored": titles, "repeats of the header, ignored": len(header)}
    return Table(frame, (path,), notes={note: count for note, count in notes.items() if count})
