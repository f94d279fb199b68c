"""The tables of a spec, in CSV files or written in place: rates, distributions, samples and examples."""

import io
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from itertools import compress
from pathlib import Path
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.config.printed import parse_number
from riskbench.config.structure import structure
from riskbench.config.tree import Node, Place
from riskbench.errors import InputError, choices
from riskbench.parsing.decoding import decoded
from riskbench.parsing.header import no_rows
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.text_layout import SEPARATORS

MAX_TABLE_BYTES = 20_000_000
MAX_TABLE_CELLS = 5_000_000
MAX_TABLE_ROWS = 200_000
MAX_TABLE_COLUMNS = 10_000

Columns: TypeAlias = Mapping[str, tuple[str, ...]]

_LONGEST_NAME = 255
_SEPARATORS: tuple[Literal["comma", "semicolon", "tab"], ...] = ("comma", "semicolon", "tab")
_FIGURE = re.compile(r"[-+−]?\d*([.,])\d+(?:[eE][-+]?\d+)?(?: ?%| ?\(.*)?")
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def names_a_table(text: str) -> bool:
    """Whether text can be the name of a CSV file. A long note that ends in .csv cannot."""
    return text.lower().endswith(".csv") and len(Path(text).name.encode()) <= _LONGEST_NAME


def located(value: str, place: Place) -> str:
    """An option's value. One that names a table is relative to the file in which it stands."""
    return str(place.path(value)) if names_a_table(value) else value


def tables_under(place: Place) -> list["TableFile"]:
    """Each mention of a table's file, at or below a place. File names under `source` do not count."""
    named = [(at, text) for at, text in place.leaves() if names_a_table(text) and at.keys[-1:] != ("source",)]
    return [TableFile(at.path(text), at) for at, text in named if at.path(text).is_file()]


class _Table(ABC):
    place: Place

    @property
    @abstractmethod
    def columns(self) -> Columns: ...

    @abstractmethod
    def place_of(self, row: int) -> Place: ...

    def row_error(self, row: int, message: str) -> InputError:
        return self.place_of(int(row)).error(message)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def __contains__(self, column: str) -> bool:
        return self._spelt(column) in self.columns

    def text(self, column: str) -> tuple[str, ...]:
        """A column's cells. Its header may have other capitals, and spaces for underscores."""
        if column not in self:
            raise self.place.error(f"there is no column {column!r}; {choices(column, self.columns)}")
        return self.columns[self._spelt(column)]

    def numbers(self, column: str, parse: Callable[[str], float] = parse_number) -> FloatArray:
        """A column as numbers. `parse` raises `ValueError` for a cell that it cannot use."""
        cells, parsed = self.text(column), {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = parse(cell)
            except ValueError as error:
                raise self.row_error(cells.index(cell), f"in the column {column}: {error}") from None
        return np.fromiter(map(parsed.__getitem__, cells), np.float64, len(cells))

    def _spelt(self, column: str) -> str:
        return column if column in self.columns else self._by_plain_name.get(_plain(column), column)

    @cached_property
    def _by_plain_name(self) -> dict[str, str]:
        return {_plain(name): name for name in self.columns}


def _plain(name: str) -> str:
    return name.lower().replace(" ", "_")


@frozen(eq=False)
class InlineTable(_Table):
    """A list of rows, of which the first names the columns."""

    shapes: ClassVar[tuple[type, ...]] = (list,)

    cells: Columns
    place: Place

    @classmethod
    def from_place(cls, place: Place) -> Self:
        rows = structure(place, tuple[tuple[str | None, ...], ...])
        if len(rows) < 2 or not 0 < len(set(rows[0]) - {None}) == len(rows[0]):
            raise ValueError("expected a row of distinct column names, and at least one row of values")
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise place.at(index).error(f"found {len(row)} cells, expected {len(rows[0])}")
        columns = zip(*([cell or "" for cell in row] for row in rows), strict=True)
        return cls({column[0]: column[1:] for column in columns}, place)

    @property
    def columns(self) -> Columns:
        return self.cells

    def place_of(self, row: int) -> Place:
        return self.place.at(row + 1) if isinstance(self.place.node.value, list) else self.place


@frozen(eq=False)
class TableFile(_Table):
    """A CSV file in the spec's folder or below it, read when first used. `#` starts a comment line."""

    path: Path
    place: Place

    @classmethod
    def from_place(cls, place: Place) -> Self:
        name = str(place.node.value)
        path = place.path(name)
        if not names_a_table(name) or not path.resolve().is_relative_to(place.path("").resolve()):
            raise ValueError(f"found {name!r}, expected a .csv file in the spec's folder or below it")
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        return cls(path, place)

    @property
    def columns(self) -> Columns:
        return self._contents[0]

    @property
    def lines(self) -> tuple[int, ...]:
        """The line of each row in the file."""
        return self._contents[1]

    def place_of(self, row: int) -> Place:
        return Place(Node(None, self.path, self.lines[row]))

    @cached_property
    def _contents(self) -> tuple[Columns, tuple[int, ...]]:
        Place(Node(None, self.path)).at_most(MAX_TABLE_BYTES, self.path.stat().st_size, "bytes")
        return _parse(self.path, self.path.read_bytes())


SpecTable: TypeAlias = TableFile | InlineTable


@lru_cache(maxsize=32)
def _parse(path: Path, content: bytes) -> tuple[Columns, tuple[int, ...]]:
    """The columns, and the line of each row."""
    from riskbench.parsing.delimited import RaggedRows, is_blank, parse_delimited

    text, whole = unicodedata.normalize("NFC", decoded(content)), Place(Node(None, path))
    if "\0" in text:
        raise whole.error("this is not text; save it as CSV in UTF-8")
    whole.at_most(MAX_TABLE_ROWS, max(map(text.count, "\n\r")), "lines")
    whole.at_most(MAX_TABLE_CELLS, sum(map(text.count, ",;\t")), "separators between cells")
    lines = [
        "\n" if line.startswith(("#", '"#', "sep=")) else line for line in io.StringIO(text, newline=None)
    ]
    # The header is the first line that holds anything. An empty row above it only breaks a tie of separators.
    first = next((number for number, line in enumerate(lines) if not is_blank(line, ",;")), 0)
    top = "".join(lines[first : first + 1]), next(filter(str.strip, lines), "")
    separator = max(_SEPARATORS, key=lambda name: [part.count(SEPARATORS[name]) for part in top])
    read = ReadSettings(separator=separator, header_line=first + 1, row_names=False)
    try:
        layout, cells, numbers = parse_delimited("".join(lines), path, read, typed=True)
    except RaggedRows as error:
        raise InputError(f"{error}, or start a title or a note with #") from None

    named = [name for name in layout.names if name]
    Place(Node(None, path, first + 1)).at_most(MAX_TABLE_COLUMNS, len(named), "columns")
    if len(set(named)) < len(named):
        raise InputError(f"{path}: two columns share a name in the header {lines[first].strip()[:200]}")
    columns = [[(cell or "").strip() for cell in column.to_pylist()] for column in cells.columns]
    filled = [any(row) for row in zip(*columns, strict=True)]
    if not any(filled):
        raise no_rows(path)
    written = {
        name: tuple(compress(column, filled))
        for name, column in zip(layout.names, columns, strict=False)
        if name
    }
    return _with_decimal_points(written, path, layout.separator), tuple(compress(numbers.tolist(), filled))


def _with_decimal_points(columns: Columns, path: Path, separator: str) -> Columns:
    """Turn decimal commas into points, where some figure shows that its comma cannot group thousands."""
    marks = {cell: match[1] for cell in set().union(*columns.values()) if (match := _FIGURE.fullmatch(cell))}
    shown = {mark for cell, mark in marks.items() if not _MAYBE_THOUSANDS.fullmatch(cell)}
    if not marks or ("," not in shown and (shown or separator != ";")):
        return columns
    if doubtful := [cell for cell, mark in marks.items() if mark == "." or not shown]:
        raise InputError(
            f"{path}: {min(doubtful)} can be read in two ways here; "
            "keep to one decimal mark, group no thousands, or save the file with commas between its cells"
        )
    pointed = {cell: re.sub(r",(?=\d)", ".", cell) for cell in marks}
    return {name: tuple(pointed.get(cell, cell) for cell in cells) for name, cells in columns.items()}
