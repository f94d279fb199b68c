"""Splits delimited text into cells, and says on which line each row starts."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from attrs import evolve

from riskbench.columns import IntArray
from riskbench.errors import InputError
from riskbench.parsing.header import no_rows
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.text_layout import Layout, layout_of

TOP_CHARACTERS = 2_000_000
BLOCK_BYTES = 1 << 24
# R's write.table puts a backslash before a quote. Elsewhere, a backslash and a quote could only end a cell.
_ESCAPED_QUOTE = re.compile(r'\\"[^"\t;,| \n]')
_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
MOST_LINES = 5


class RaggedRows(InputError):
    """Rows of another width than the header. The caller ends the message with the remedies that it has."""

    one_too_many = False


def parse_delimited(
    text: str, path: Path, read: ReadSettings, *, typed: bool = False
) -> tuple[Layout, Any, IntArray]:
    """The layout, an Arrow table of the cells below the header as text, and each row's line.

    In a table that is `typed` by hand, rows may end in any number of empty cells, and a quoted cell may hold
    any text. In a program's export, either is a sign that cells have shifted.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text[:TOP_CHARACTERS].partition("\n")[0]:
        raise InputError(
            f"{path}: this is not a text file, as it holds a NUL; give it the suffix of its format, such as "
            ".xlsx, or for UTF-16 without a byte-order mark set `read: {encoding: utf-16-le}`"
        )
    # Marked as a bad byte, a NUL stops only a study that uses its cell.
    text = text.replace("\0", "\ufffd")
    if not typed and text.startswith('"') and "\\" in text and _ESCAPED_QUOTE.search(text):
        text = text.replace('\\"', '""')
    layout = layout_of(text[:TOP_CHARACTERS], path, read)
    text, separator = text[layout.body_start :], layout.separator
    quoted = '"' in text
    if quoted and separator != " " and ' "' in text and re.search(rf'(?<![^{separator}\n]) ++"', text):
        # The parser takes a quote for text unless it opens its cell. Each match passes over a whole cell.
        text = re.sub(rf"(?<![^{separator}\n]) *+({_QUOTED})", r"\1", text)
    left_open: str | None = _whole_row(layout)
    if typed:
        layout, text = _without_empty_ends(layout, text)
        left_open = None if not quoted or _quotes_are_closed(text, separator) else r"\n"
    body = text.encode()
    del text
    cells, lines = _parsed(body, layout, path, quoted, left_open)
    for unnamed in cells.columns[len(layout.names) :]:
        if (row := pc.index(pc.match_substring_regex(unnamed, r"\S"), True).as_py()) >= 0:
            raise _ragged(path, layout, {int(lines[row]): layout.width})
    return layout, cells, lines


def is_blank(line: str, separators: str) -> bool:
    """Whether a line holds nothing but empty cells, or the end-of-file mark of DOS."""
    return bool(re.fullmatch(rf'[\s\x1a"{separators}]*', line))


def _without_empty_ends(layout: Layout, body: str) -> tuple[Layout, str]:
    """Cut the header after its last name, and each row there too if the rest of it is empty."""
    width = max(position + 1 for position, name in enumerate(layout.names) if name)
    separator = layout.separator
    cell = rf"(?:{_QUOTED})?+[^{separator}\n]*+"
    row = rf'^((?:{cell}[{separator}]){{{width - 1}}}{cell})(?:[{separator}]|[^\S\n]|"")++$'
    return evolve(layout, names=layout.names[:width], width=width), re.sub(row, r"\1", body, flags=re.M)


def _quotes_are_closed(body: str, separator: str) -> bool:
    """Whether each cell that opens with a quote ends with the matching one."""
    cell = rf'(?:{_QUOTED}|(?!")[^{separator}\n]*+)'
    return bool(re.fullmatch(rf"(?:{cell}[{separator}\n])*+{cell}", body))


def _parsed(
    body: bytes, layout: Layout, path: Path, quoted: bool, left_open: str | None
) -> tuple[Any, IntArray]:
    """The cells, and each row's first line. A cell that matches `left_open` shows an unclosed quote."""
    blank: list[int] = []
    ragged: dict[int, int] = {}

    def on_odd_row(row: Any) -> str:
        if not is_blank(row.text, layout.separator):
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
    for column in broken if left_open else ():
        swallowed = pc.index(pc.match_substring_regex(column, left_open), True).as_py()
        if swallowed >= 0:
            raise InputError(
                f"{path}, line {lines[rows[swallowed]]}: a quote is left open, and takes in the rows below"
            )
    return cells, lines[rows]


def _holds_line_break(column: Any) -> bool:
    return any(b"\n" in data.to_pybytes() for chunk in column.chunks if (data := chunk.buffers()[2]))


def _whole_row(layout: Layout) -> str:
    """Matches a cell in which a later line has as many cells as a row."""
    return rf"\n([^\n{layout.separator}]*[{layout.separator}]){{{min(max(layout.width - 1, 1), 200)}}}"


def _ragged(path: Path, layout: Layout, widths: dict[int, int]) -> RaggedRows:
    shown = ", ".join(f"{width} on line {line}" for line, width in islice(widths.items(), MOST_LINES))
    more = ", and more" if len(widths) > MOST_LINES else ""
    error = RaggedRows(
        f"{path}: expected {len(layout.names)} cells in each row, as on line {layout.header_end}, "
        f"but found {shown}{more}. Quote a value that holds a {layout.separator_name}, "
        "close an open quote, complete a short row, delete a footer"
    )
    error.one_too_many = len(layout.names) + 1 in widths.values()
    return error
