"""Merged cells in a sheet: a value that spans several rows or columns, and a header of several rows."""

import zipfile
from collections import Counter
from typing import Any
from xml.etree.ElementTree import iterparse

from attrs import frozen

from riskbench.parsing.header import TOP_ROWS, header_row, is_name
from riskbench.parsing.spelling import cell_text

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@frozen
class Merged:
    rows: range
    columns: range


@frozen(eq=False)
class Sheet:
    rows: list[list[Any]]
    merged: list[Merged]

    def header(self, line: int | None) -> tuple[int, list[str]]:
        """The header's last row, and a name for each column."""
        top = [list(map(cell_text, row)) for row in self.rows[: line or TOP_ROWS]]
        merged = [area for area in self.merged if area.rows.start < len(top)]
        last = line - 1 if line else header_row(top)
        while not line and last + 1 < len(top) and _continues(top[last + 1], last, merged):
            last += 1
        first = last
        while any(first - 1 in area.rows and _is_group(area, first, top) for area in merged):
            first -= 1
        _fill(top, merged)
        columns = [
            list(dict.fromkeys(filter(None, cells))) or [""]
            for cells in zip(*top[first : last + 1], strict=True)
        ]
        # A name that is found under several groups takes the group's name before its own.
        counts = Counter(names[-1] for names in set(map(tuple, columns)))
        return last, [" ".join(names) if counts[names[-1]] > 1 else names[-1] for names in columns]

    def fill_below(self, header: int) -> int:
        """Give each merged cell of the data the value that it shows, and count those that gain one."""
        return _fill(self.rows, [area for area in self.merged if area.rows.start > header])


def _continues(below: list[str], row: int, merged: list[Merged]) -> bool:
    """Whether the header goes on: its merged cells reach this row, or the row names its groups' parts."""
    here = [area for area in merged if row in area.rows]
    if any(row + 1 in area.rows for area in here):
        return True
    grouped = {column for area in here if len(area.columns) > 1 for column in area.columns}
    filled = {column for column, cell in enumerate(below) if cell}
    return (
        bool(grouped)
        and grouped <= filled
        and (filled == grouped or all(is_name(below[at]) for at in filled))
    )


def _is_group(area: Merged, below: int, top: list[list[str]]) -> bool:
    """A title, unlike a group, stands alone and is merged across all the names below it."""
    beside = (
        cell for row in top[below - 1 : below + 1] for at, cell in enumerate(row) if at not in area.columns
    )
    return below in area.rows or any(beside)


def _fill(rows: list[list[Any]], merged: list[Merged]) -> int:
    gained = 0
    for area in merged:
        start, stop = area.columns.start, area.columns.stop
        spanned = rows[area.rows.start : area.rows.stop]
        if spanned and start < len(spanned[0]) and (value := spanned[0][start]) != "":
            for row in spanned:
                row[start:stop] = [value for _ in row[start:stop]]
            gained += len(spanned) * len(spanned[0][start:stop]) - 1
    return gained


def merged_in_archive(archive: zipfile.ZipFile) -> dict[str, list[Merged]] | None:
    """Merged cells by sheet, or None to ask the library. That is slower, and finds none in .ods."""
    parts = archive.namelist()
    if "content.xml" in parts:
        return _in_ods(archive) if b"-spanned=" in archive.read("content.xml") else {}
    if "xl/workbook.xml" in parts and not any(b"mergeCell" in archive.read(part) for part in parts):
        return {}
    return None


def _in_ods(archive: zipfile.ZipFile) -> dict[str, list[Merged]]:
    found: dict[str, list[Merged]] = {}
    merged: list[Merged] = []
    row = 0
    with archive.open("content.xml") as file:
        for _, element in iterparse(file):
            if element.tag == f"{_TABLE}table":
                found[element.get(f"{_TABLE}name", "")], merged, row = merged, [], 0
            elif element.tag == f"{_TABLE}table-row":
                column, rows = 0, _count(element, "rows-repeated")
                for cell in element:
                    height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    if height * width > 1 and len(cell):
                        merged.append(
                            Merged(range(row, row + max(height, rows)), range(column, column + width))
                        )
                    column += _count(cell, "columns-repeated")
                row += rows
                element.clear()
    return found


def _count(element: Any, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
