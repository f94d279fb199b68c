"""CSV and TSV files. Every cell stays text until something says what its column is."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from attrs import frozen

from riskbench.columns import IntArray
from riskbench.data.faults import MOST_ROWS
from riskbench.data.read_settings import ReadSettings
from riskbench.data.readers.by_suffix import SuffixReader
from riskbench.data.readers.layout import MAX_COLUMNS, TOP_ROWS, header_row, no_rows, tidied
from riskbench.data.table import Table
from riskbench.data.text_files import read_text
from riskbench.errors import InputError

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
TOP_CHARACTERS = 2_000_000
BLOCK_BYTES = 1 << 24


@frozen
class _Layout:
    separator: str
    names: list[str]
    titles: int
    header_end: int
    """The last line of the header."""
    body_start: int
    width: int
    """Of the rows of data, which may have more or fewer empty cells at their end than the header."""


def read_delimited(path: Path, read: ReadSettings) -> Table:
    text = read_text(path, read.encoding)
    if "\0" in text:
        raise InputError(
            f"{path}: this is not a text file, as it holds a NUL; give it the suffix of its format, such as "
            ".xlsx, or for UTF-16 without a byte-order mark set `read: {encoding: utf-16-le}`"
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    layout = _layout(text[:TOP_CHARACTERS], path, read)
    text = text[layout.body_start :]
    if quoted := '"' in text:
        # The parser takes a quote for text unless it opens its cell.
        text = text.replace(f'{layout.separator} "', f'{layout.separator}"')
    body = text.encode()
    del text
    cells, lines = _parsed(body, layout, path, quoted)
    for unnamed in cells.columns[len(layout.names) :]:
        if (row := pc.index(pc.match_substring_regex(unnamed, r"\S"), True).as_py()) >= 0:
            raise _ragged(path, layout, {int(lines[row]): layout.width})
    frame = cells.to_pandas().set_axis(pd.Index(lines, name="line"))
    frame = frame.iloc[:, : len(layout.names)]
    return tidied(frame.set_axis(layout.names[: frame.shape[1]], axis=1), path, layout.titles)


def _layout(top: str, path: Path, read: ReadSettings) -> _Layout:
    lines = io.StringIO(top).readlines()
    skipped = (read.header_line or 1) - 1
    if not "".join(lines[skipped:]).strip():
        raise InputError(f"{path}: the file is empty{' from `header_line` on' * bool(skipped)}")
    candidates = [SEPARATORS[read.separator]] if read.separator else "\t;,|"
    options = {separator: _top_rows(lines[skipped:], separator) for separator in candidates}
    separator = max(options, key=lambda separator: _fit(list(options[separator].values())))
    ends, rows = list(options[separator]), list(options[separator].values())
    header = 0 if read.header_line else header_row(rows)
    names = rows[header]
    named = max((position + 1 for position, name in enumerate(names) if name), default=0)
    if not 0 < named <= MAX_COLUMNS:
        raise InputError(f"{path}: expected a header with 1 to {MAX_COLUMNS:,} names, found {named:,}")
    widths = Counter(
        len(row)
        for row in rows[header + 1 :]
        if any(row) and named <= len(row) <= MAX_COLUMNS and not any(row[len(names) :])
    )
    return _Layout(
        separator,
        names,
        titles=skipped + sum(map(any, rows[:header])),
        header_end=skipped + ends[header],
        body_start=sum(map(len, lines[: skipped + ends[header]])),
        width=max(widths, key=lambda width: (widths[width], width == len(names)), default=len(names)),
    )


def _top_rows(lines: list[str], separator: str) -> dict[int, list[str]]:
    """The first rows that are not blank, each under its last line."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: dict[int, list[str]] = {}
    # With the wrong separator, a quote may never close.
    with suppress(csv.Error):
        while len(rows) < TOP_ROWS and (row := next(reader, None)) is not None:
            if any(cells := [cell.strip() for cell in row]):
                rows[reader.line_num] = cells
    return rows or {1: []}


def _fit(rows: list[list[str]]) -> tuple[bool, int, int]:
    """How well a separator suits: it splits the header, and many rows are as wide as that."""
    width = len(rows[header_row(rows)])
    return width > 1, sum(abs(len(row) - width) <= 1 and len(row) > 1 for row in rows), width


def _parsed(body: bytes, layout: _Layout, path: Path, quoted: bool) -> tuple[Any, IntArray]:
    """The cells, and the line on which each row starts."""
    blank: list[int] = []
    ragged: dict[int, int] = {}

    def on_odd_row(row: Any) -> str:
        if row.text.strip(f" \t\x1a{layout.separator}"):
            ragged[row.number] = row.actual_columns
        blank.append(row.number - 1)
        return "error" if len(ragged) > 1000 else "skip"

    names = [str(position) for position in range(layout.width)]
    if not body:
        raise no_rows(path)
    try:
        cells = pa.csv.read_csv(
            pa.BufferReader(body),
            # One thread, since only then does the parser number the rows that it cannot use.
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
            pa.csv.ParseOptions(
                delimiter=layout.separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            pa.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        if not ragged:
            raise InputError(
                f"{path}: a row is over {BLOCK_BYTES:,} bytes long; is a quote left open?"
            ) from None
        raise _ragged(
            path, layout, {layout.header_end + row: width for row, width in ragged.items()}
        ) from None
    spans = np.ones(len(cells) + len(blank), dtype=np.int64)
    rows = np.delete(np.arange(len(spans)), blank)
    broken = [column for column in cells.columns if quoted and _holds_line_break(column)]
    for column in broken:
        spans[rows] += np.asarray(pc.count_substring(column, "\n").fill_null(0))
    lines = layout.header_end + 1 + np.cumsum(spans) - spans
    if ragged:
        raise _ragged(path, layout, {int(lines[row - 1]): width for row, width in ragged.items()})
    for column in broken:
        swallowed = pc.index(pc.match_substring_regex(column, _whole_row(layout)), True).as_py()
        if swallowed >= 0:
            raise InputError(
                f"{path}, line {lines[rows[swallowed]]}: a quote is left open, and takes in the rows below"
            )
    return cells, lines[rows]


def _holds_line_break(column: Any) -> bool:
    return any(b"\n" in data.to_pybytes() for chunk in column.chunks if (data := chunk.buffers()[2]))


def _whole_row(layout: _Layout) -> str:
    """Matches a cell in which a later line has as many cells as a row."""
    return rf"\n([^\n{layout.separator}]*[{layout.separator}]){{{min(max(layout.width - 1, 1), 200)}}}"


def _ragged(path: Path, layout: _Layout, widths: dict[int, int]) -> InputError:
    shown = ", ".join(f"{width} on line {line}" for line, width in islice(widths.items(), MOST_ROWS))
    more = ", and more" * (len(widths) > MOST_ROWS)
    name = next(name for name, separator in SEPARATORS.items() if separator == layout.separator)
    nameless = "name a column of row names, " * (len(layout.names) + 1 in widths.values())
    return InputError(
        f"{path}: expected {len(layout.names)} cells in each row, as on line {layout.header_end}, "
        f"but found {shown}{more}. Quote a value that holds a {name}, {nameless}"
        "complete a short row, delete a footer, or set `read: {header_line: ..., separator: ...}`"
    )


CSV = SuffixReader(
    "csv",
    tuple(f".{kind}{packed}" for packed in ("", ".gz") for kind in ("csv", "tsv", "txt", "tab", "dat")),
    read_delimited,
)
