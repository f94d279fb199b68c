"""The CSV tables that a spec names: rates, distributions, reference samples and examples."""

import csv
import io
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.errors import InputError, choices
from riskbench.spec.printed import parse_number
from riskbench.spec.tree import Place

MAX_TABLE_BYTES = 50_000_000


@frozen(eq=False)
class TableFile:
    """A UTF-8 CSV file in the spec's folder or below it, read when first used. `#` starts a comment line."""

    path: Path
    place: Place

    @classmethod
    def from_place(cls, place: Place) -> Self:
        name = str(place.node.value)
        path = place.path(name)
        if path.suffix.lower() != ".csv" or not path.resolve().is_relative_to(place.path("").resolve()):
            raise ValueError(f"found {name!r}, expected a .csv file in the spec's folder or below it")
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise ValueError(f"{path} is over the limit of {MAX_TABLE_BYTES:,} bytes")
        return cls(path, place)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._contents()[0])

    @property
    def lines(self) -> tuple[int, ...]:
        """The line of each row in the file."""
        return self._contents()[1]

    def text(self, column: str) -> tuple[str, ...]:
        columns, _ = self._contents()
        if column not in columns:
            raise self.place.error(f"{self.path.name} has no column {column!r}; {choices(column, columns)}")
        return columns[column]

    def numbers(self, column: str) -> FloatArray:
        """A column with no empty cell."""
        cells = self.text(column)
        parsed = {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = parse_number(cell)
            except ValueError as error:
                line = self.lines[cells.index(cell)]
                raise InputError(f"{self.path}, line {line}, {column}: {error}") from None
        return np.array([parsed[cell] for cell in cells], dtype=np.float64)

    def _contents(self) -> tuple[dict[str, tuple[str, ...]], tuple[int, ...]]:
        return _parse(self.path, self.path.read_bytes())


@lru_cache(maxsize=32)
def _parse(path: Path, content: bytes) -> tuple[dict[str, tuple[str, ...]], tuple[int, ...]]:
    """The columns, and the line of each row."""
    try:
        lines = io.StringIO(content.decode("utf-8-sig"), newline=None)
        reader = csv.reader("" if line.startswith("#") else line for line in lines)
        numbered = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
        rows = {line: row for line, row in numbered if any(row)}
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: expected CSV in UTF-8 ({error})") from None
    if len(rows) < 2:
        raise InputError(f"{path}: expected a header and at least one row")
    header = rows.pop(min(rows))
    if len(set(header)) < len(header):
        raise InputError(f"{path}: two columns share a name in the header {','.join(header)}")
    for line, row in rows.items():
        if len(row) != len(header):
            raise InputError(
                f"{path}, line {line}: found {len(row)} cells, expected {len(header)} with commas between"
            )
    return dict(zip(header, zip(*rows.values(), strict=True), strict=True)), tuple(rows)
