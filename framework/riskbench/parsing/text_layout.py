"""What the first lines of a text file show: its separator, its header, and whether rows have names."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from riskbench.errors import InputError
from riskbench.parsing.header import MAX_COLUMNS, ROW_NAMES, TOP_ROWS, header_row
from riskbench.parsing.settings import ReadSettings

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}

_QUOTED_WITH_SPACES = re.compile(r'"[^"]*"( "[^"]*")+\s*')


@frozen
class Layout:
    separator: str
    names: list[str]
    titles: int
    header_start: int
    header_end: int
    """The last line of the header."""
    body_start: int
    width: int
    """The number of cells in a row of data. It may differ from the header's by empty cells at the end."""
    row_names: bool | None
    """None unless the rows have one more cell than the header."""

    @property
    def separator_name(self) -> str:
        return next(name for name, separator in SEPARATORS.items() if separator == self.separator)


def layout_of(top: str, path: Path, read: ReadSettings) -> Layout:
    lines = io.StringIO(top).readlines()
    skipped = (read.header_line or 1) - 1
    if not "".join(lines[skipped:]).strip():
        raise InputError(f"{path}: the file is empty{' from `header_line` on' if skipped else ''}")
    separator = SEPARATORS[read.separator] if read.separator else _separator(lines[skipped:], read)
    found = _top_rows(lines[skipped:], separator)
    spans, rows = list(found), list(found.values())
    header = 0 if read.header_line else header_row(rows)
    names, body, end = rows[header], rows[header + 1 :], skipped + spans[header][1]
    named = max((position + 1 for position, name in enumerate(names) if name), default=0)
    if not 0 < named <= MAX_COLUMNS:
        raise InputError(f"{path}: expected a header with 1 to {MAX_COLUMNS:,} names, found {named:,}")
    row_names = None
    if 2 * sum(len(row) == len(names) + 1 for row in body) > len(body):
        row_names = read.row_names
        if row_names is None:
            written = [lines[skipped + start - 1] for start, _ in spans[header:]]
            row_names = _has_row_names(path, body, written, separator)
    if row_names:
        names, named = [ROW_NAMES, *names], named + 1
    widths = Counter(
        len(row) for row in body if named <= len(row) <= MAX_COLUMNS and not any(row[len(names) :])
    )
    return Layout(
        separator,
        names,
        titles=skipped + header,
        header_start=skipped + spans[header][0],
        header_end=end,
        body_start=sum(map(len, lines[:end])),
        width=max(widths, key=lambda width: (widths[width], width == len(names)), default=len(names)),
        row_names=row_names,
    )


def _separator(lines: list[str], read: ReadSettings) -> str:
    """The one that splits the header, and most rows alike. Spaces serve only where nothing else does."""

    def fit(separator: str) -> tuple[bool, int, int]:
        rows = list(_top_rows(lines, separator).values())
        width = len(rows[0 if read.header_line else header_row(rows)])
        return width > 1, sum(abs(len(row) - width) <= 1 and len(row) > 1 for row in rows), width

    fits = {separator: fit(separator) for separator in ",\t;|"}
    best = max("\t;,|", key=fits.__getitem__)
    if fits[best][0] and not _QUOTED_WITH_SPACES.fullmatch(lines[0]):
        return best
    rows = list(_top_rows(lines, " ").values())
    header, *body = rows[0 if read.header_line else header_row(rows) :]
    # Columns that are lined up with several spaces would shift.
    if len(header) > 1 and all(header[1:]) and 2 * sum(len(row) >= len(header) for row in body) > len(body):
        return " "
    return best if fits[best][0] else ","


def _top_rows(lines: list[str], separator: str) -> dict[tuple[int, int], list[str]]:
    """The first rows that are not blank, each under its first and last line."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    rows: dict[tuple[int, int], list[str]] = {}
    # With the wrong separator, a quote may never close.
    with suppress(csv.Error):
        start = 1
        while len(rows) < TOP_ROWS and (row := next(reader, None)) is not None:
            if any(cells := [cell.strip() for cell in row]):
                rows[start, reader.line_num] = cells
            start = reader.line_num + 1
    return rows or {(1, 1): []}


def _has_row_names(path: Path, body: list[list[str]], lines: list[str], separator: str) -> bool:
    """Rows have one cell too many: a name at their start, as from R, or a separator at their end."""
    first = [row[0] for row in body]
    if not all(first) or len(set(first)) < len(first):
        return False
    filled = sum(bool(row[-1]) for row in body)
    # R quotes the header and the row names, and leaves numbers bare.
    quoted = all(line.startswith('"') for line in lines) and re.search(
        rf"[{separator}][-0-9]", "".join(lines[1:])
    )
    if quoted or filled >= min(2, len(body)):
        return True
    raise InputError(
        f"{path}: the rows have one more cell than the header. If each starts with a row name, as R's "
        "write.table writes it, set `read: {row_names: true}`; if each ends in a separator, set it to false"
    )
