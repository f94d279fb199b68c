"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

import pandas as pd
from attrs import evolve

from riskbench.data.read_settings import ReadSettings
from riskbench.data.readers.by_suffix import SuffixReader
from riskbench.data.readers.layout import TOP_ROWS, header_row, no_rows, tidied
from riskbench.data.spelling import cell_text
from riskbench.data.table import Table
from riskbench.data.text_files import refuse_above_limit
from riskbench.errors import InputError, choices

SPARSE_CELLS = 5_000_000

_EXTENT = re.compile(rb'<dimension ref="[A-Z0-9]+:([A-Z]+)([0-9]+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)([0-9]+)"[^>/]*><[^/]')


def read_workbook(path: Path, read: ReadSettings) -> Table:
    """The sheet that `read` names, or else the largest."""
    sheets = {
        name: rows for name, rows in _sheets(path, read.sheet).items() if len(rows) > (read.header_line or 1)
    }
    if not sheets:
        raise no_rows(path)
    name = max(sheets, key=lambda name: len(sheets[name]) * len(sheets[name][0]))
    start, header = _header(rows := sheets[name], read)
    if len(alike := [other for other in sheets if _header(sheets[other], read)[1] == header]) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(alike)} have the same columns; name one in `read: {{sheet: ...}}`"
        )
    columns = [_column(cells[1:]) for cells in zip(*rows[start:], strict=True)]
    frame = pd.concat(columns, axis=1).set_axis(header, axis=1)
    frame.index = pd.RangeIndex(start + 2, len(rows) + 1, name="row")
    table = tidied(frame, path, titles=sum(map(any, rows[:start])))
    others = {f"sheets other than {name}, not read": len(sheets) - 1} if len(sheets) > 1 else {}
    return evolve(table, notes={**table.notes, **others})


def _header(rows: list[list[Any]], read: ReadSettings) -> tuple[int, list[str]]:
    top = [list(map(cell_text, row)) for row in rows[: read.header_line or TOP_ROWS]]
    start = read.header_line - 1 if read.header_line else header_row(top)
    return start, top[start]


def _sheets(path: Path, wanted: str | None) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    refuse_above_limit(path, path.stat().st_size)
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                refuse_above_limit(path, sum(part.file_size for part in archive.infolist()))
                _refuse_distant_cells(path, archive)
        with CalamineWorkbook.from_path(path) as book:
            if wanted and wanted not in book.sheet_names:
                raise InputError(f"{path}: there is no sheet {wanted!r}; {choices(wanted, book.sheet_names)}")
            names = [wanted] if wanted else book.sheet_names
            return {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                for name in names
            }
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError) as error:
        raise InputError(f"{path}: this cannot be read as a workbook ({error})") from None


def _refuse_distant_cells(path: Path, archive: zipfile.ZipFile) -> None:
    """The library fills the whole rectangle in memory, however few of its cells hold anything."""
    for part in archive.infolist():
        most = max(SPARSE_CELLS, part.file_size)
        with archive.open(part) as file:
            # The stated extent includes cells that are only formatted, so it alone refuses nothing.
            if _area(_EXTENT.findall(top := file.read(4096))) <= most:
                continue
            cells = _FILLED_CELL.findall(top + file.read())
        if _area(cells) > most:
            last = b"".join(max(cells, key=lambda cell: _area([cell]))).decode()
            raise InputError(
                f"{path}: a sheet is nearly empty, yet reaches the cell {last}; clear stray cells"
            )


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    """Of the rectangle from A1 that holds these cells, each given by its letters and its row."""
    letters = max((letters for letters, _ in cells), key=lambda text: (len(text), text), default=b"")
    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
    return columns * max((int(row) for _, row in cells), default=0)


def _column(cells: tuple[Any, ...]) -> "pd.Series[Any]":
    if set(map(type, filter(None, cells))) <= {float, int} and not any(cell is False for cell in cells):
        return pd.Series([None if cell == "" else cell for cell in cells], dtype="float64")
    return pd.Series([_text(cell) for cell in cells], dtype="str")


def _text(cell: Any) -> str | None:
    if not isinstance(cell, float):
        # An error such as #DIV/0! stays as it is shown, and does not pass for an empty cell.
        return str(getattr(cell, "value", cell)) or None
    # A fourth decimal keeps a stored 1.234 from being taken for ambiguous text.
    text = cell_text(cell)
    return f"{text}0" if text[-4:-3] == "." else text


EXCEL = SuffixReader("excel", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), read_workbook)
