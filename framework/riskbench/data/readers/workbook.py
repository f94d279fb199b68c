"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd
from attrs import evolve

from riskbench.data.readers.merged import Merged, Sheet, merged_in_archive
from riskbench.data.readers.tidying import tidied
from riskbench.data.table import Table
from riskbench.errors import InputError, choices
from riskbench.frames import TEXT
from riskbench.parsing.files import refuse_above_limit
from riskbench.parsing.header import no_rows
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.spelling import cell_text

SPARSE_CELLS = 5_000_000

_EXTENT = re.compile(rb'<dimension ref="[A-Z0-9]+:([A-Z]+)([0-9]+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)([0-9]+)"[^>/]*><[^/]')


def read_workbook(path: Path, read: ReadSettings) -> Table:
    """The sheet that `read` names, or else the largest that is not hidden."""
    found, hidden = _sheets(path, read.sheet)
    sheets = {name: sheet for name, sheet in found.items() if len(sheet.rows) > (read.header_line or 1)}
    if not sheets and hidden:
        raise InputError(
            f"{path}: no visible sheet has rows of data; to read a hidden one ({', '.join(hidden)}), "
            "name it in `read: {sheet: ...}`"
        )
    if not sheets:
        raise no_rows(path)
    name = max(sheets, key=lambda name: len(sheets[name].rows) * len(sheets[name].rows[0]))
    sheet = sheets[name]
    last, header = sheet.header(read.header_line)
    if len(alike := [other for other in sheets if sheets[other].header(read.header_line)[1] == header]) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(alike)} have the same columns; name one in `read: {{sheet: ...}}`"
        )
    notes = {
        f"sheets other than {name}, not read": len(sheets) - 1,
        "hidden sheets, not read": len(hidden),
        "cells that take the value of a merged cell": sheet.fill_below(last),
    }
    columns = [_column(cells[1:]) for cells in zip(*sheet.rows[last:], strict=True)]
    frame = pd.concat(columns, axis=1).set_axis(header, axis=1)
    frame.index = pd.RangeIndex(last + 2, len(sheet.rows) + 1, name="row")
    titles = sum(map(any, sheet.rows[:last]))
    table = tidied(frame, path, read, titles, {"sheet": name, "header_line": last + 1})
    return evolve(table, notes={**table.notes, **{note: count for note, count in notes.items() if count}})


def _sheets(path: Path, wanted: str | None) -> tuple[dict[str, Sheet], list[str]]:
    """The wanted sheet; or else the visible ones, and the names of the others."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    refuse_above_limit(path, path.stat().st_size)
    try:
        found = None
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                refuse_above_limit(path, sum(part.file_size for part in archive.infolist()))
                _refuse_distant_cells(path, archive)
                found = merged_in_archive(archive)
        with CalamineWorkbook.from_path(path) as book:
            visible = {
                about.name: about.visible == SheetVisibleEnum.Visible
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            }
            if wanted and wanted not in visible:
                raise InputError(f"{path}: there is no sheet {wanted!r}; {choices(wanted, visible)}")
            sheets = {}
            for name in [wanted] if wanted else filter(visible.get, visible):
                sheet = book.get_sheet_by_name(name, load_merged_cells=found is None)
                merged = _merged(sheet) if found is None else found.get(name, [])
                sheets[name] = Sheet(sheet.to_python(skip_empty_area=False, preserve_errors=True), merged)
            return sheets, [name for name in visible if not wanted and not visible[name]]
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        OSError,
        UnicodeError,
        NotImplementedError,
    ) as error:
        raise InputError(f"{path}: this cannot be read as a workbook ({error})") from None


def _merged(sheet: Any) -> list[Merged]:
    return [
        Merged(range(top, bottom + 1), range(left, right + 1))
        for (top, left), (bottom, right) in sheet.merged_cell_ranges
    ]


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
    return pd.Series([_text(cell) for cell in cells], dtype=TEXT)


def _text(cell: Any) -> str | None:
    if not isinstance(cell, float):
        # An error such as #DIV/0! stays as it is shown, and does not pass for an empty cell.
        return str(getattr(cell, "value", cell)) or None
    # A fourth decimal keeps a stored 1.234 from being taken for ambiguous text.
    text = cell_text(cell)
    return f"{text}0" if text[-4:-3] == "." else text
