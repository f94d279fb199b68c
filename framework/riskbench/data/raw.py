"""Finds a table's columns by name."""

from functools import cached_property
from typing import Any

import pandas as pd
from attrs import frozen

from riskbench.data.cells import Cells
from riskbench.data.conversion import Unreadable
from riskbench.data.table import Table
from riskbench.errors import MOST_LISTED, InputError, choices
from riskbench.frames import TEXT
from riskbench.parsing.notation import Notation
from riskbench.parsing.numbers import widened
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.spelling import cell_text, folded


@frozen(eq=False)
class RawColumns:
    """A header matches exactly, or else without regard to letter case and spaces."""

    table: Table
    read: ReadSettings

    @cached_property
    def names(self) -> list[str]:
        return [str(name).strip() for name in self.table.frame.columns]

    @cached_property
    def source(self) -> str:
        files = self.table.sources
        return f"{files[0]}{' and others' if len(files) > 1 else ''}" if files else "the data"

    def unread_hint(self) -> str:
        """Advice for a file that lacks most of the wanted columns, whose header may have been misread."""
        found = ", ".join(repr(name[:40]) for name in self.names[:MOST_LISTED])
        more = ", ..." if len(self.names) > MOST_LISTED else ""
        return (
            f"its header was read as {found}{more}; if that is wrong, "
            "set `header_line`, `separator`, `encoding` or `sheet` under `read`"
        )

    def __contains__(self, name: str) -> bool:
        return bool(self._positions(name))

    def __getitem__(self, name: str) -> Cells:
        if name not in self._found:
            self._found[name] = self._cells(name)
        return self._found[name]

    @cached_property
    def _found(self) -> dict[str, Cells]:
        return {}

    @cached_property
    def _notation(self) -> Notation:
        return Notation(self.read, self.table.frame)

    def _positions(self, name: str) -> list[int]:
        exact = [index for index, header in enumerate(self.names) if header == name]
        return exact or [index for index, header in enumerate(self.names) if folded(header) == folded(name)]

    def _cells(self, name: str) -> Cells:
        if not (found := self._positions(name)):
            raise InputError(f"{self.source}: there is no column {name!r}; {choices(name, self.names)}")
        values, *others = (self.table.frame.iloc[:, index] for index in found)
        if not all(values.equals(other) for other in others):
            places = " and ".join(str(index + 1) for index in found)
            raise InputError(f"{self.source}: columns {places} are both named {name!r}; rename one")
        title = f"{self.source}, column {self.names[found[0]]}"
        if unreadable := Unreadable.of(values):
            raise InputError(f"{title}: {unreadable.reason}")
        labels = self.table.labels.get(str(values.name), {})
        return Cells(
            _plain(values),
            title,
            self.table,
            self._notation,
            value_labels={cell_text(code): label.strip() for code, label in labels.items()},
        )


def _plain(values: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers, dates, durations, categories or text."""
    if str(values.dtype).lower() in ("float32", "float[pyarrow]"):
        return pd.Series(widened(values), index=values.index, name=values.name)
    if values.dtype.kind in "biufMm" or isinstance(values.dtype, pd.CategoricalDtype):
        return values
    return values.astype(TEXT)
