"""Finds the header in a grid of cells, as a text file or a sheet holds them."""

import re
from collections.abc import Sequence
from pathlib import Path

from riskbench.errors import InputError
from riskbench.parsing.dates import looks_like_date
from riskbench.parsing.spelling import MISSING

TOP_ROWS = 100
MAX_COLUMNS = 20_000
ROW_NAMES = "row.names"
"""The name of the column that holds R's row names."""
_NUMBER = re.compile(r"[-+−]?[0-9.,]*[0-9][0-9., ]*([eE][-+]?[0-9]+)?")


def header_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row, unless it and those after it are clearly titles above a row of names."""
    filled = [[column for column, cell in enumerate(row) if cell] for row in rows]
    first = next((index for index, columns in enumerate(filled) if columns), 0)
    for index in range(len(rows) - 1, first, -1):
        above = [other for other in range(index) if filled[other]]
        if not all(_may_be_title(rows[other], filled[other], rows[index], filled[index]) for other in above):
            continue
        names = [column for column in filled[index] if is_name(rows[index][column])]
        if _recurs(rows[index], names, rows[index + 1 :]):
            continue
        if names and all(len(filled[other]) <= max(1, len(filled[index]) // 3) for other in above):
            return index
        # Fuller titles could be a header that lacks some names, so the row must differ from those below.
        below = (cell for row in rows[index + 1 :] for cell in row)
        if names == filled[index] and any(map(_is_value, below)):
            return index
    return first


def is_name(cell: str) -> bool:
    return not _is_value(cell) and cell.casefold() not in MISSING


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell[:60])) or looks_like_date(cell)


def _recurs(row: Sequence[str], names: list[int], below: Sequence[Sequence[str]]) -> bool:
    """A word that comes again in its column is data. A whole header may come again in pasted files."""
    matches = (
        sum(row[column] == other[column] for column in names if column < len(other)) for other in below
    )
    return any(0 < count < len(names) for count in matches)


def _may_be_title(row: Sequence[str], filled: list[int], header: Sequence[str], named: list[int]) -> bool:
    """A comment, or a row that does not fit the table. R and pandas leave only the first name empty."""
    if len(named) < 2 or filled == named[1:]:
        return False
    return row[filled[0]].startswith("# ") or len(filled) < len(named) or len(filled) > len(header)


def no_rows(path: Path) -> InputError:
    return InputError(f"{path}: there are no rows of data below the header")
