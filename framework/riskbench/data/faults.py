"""Faults in cells. They are gathered with their rows, and reported only for rows that the study keeps."""

from functools import reduce
from typing import Any, Protocol

import numpy as np
import pandas as pd
from attrs import Factory, define, frozen

from riskbench.columns import BoolArray
from riskbench.data.table import Table
from riskbench.errors import Problems
from riskbench.parsing.spelling import cell_text

MOST_ROWS = 5
MOST_VALUES = 8


class Located(Protocol):
    """A column's cells, with their file and lines."""

    @property
    def values(self) -> "pd.Series[Any]": ...
    @property
    def title(self) -> str: ...
    @property
    def table(self) -> Table: ...


@frozen(eq=False)
class Fault:
    cells: Located
    rows: BoolArray
    expected: str

    def message(self, counted: BoolArray | None) -> str | None:
        rows = np.flatnonzero(self.rows if counted is None else self.rows & counted)
        if not len(rows):
            return None
        values = self.cells.values.iloc[rows].drop_duplicates().iloc[: MOST_VALUES + 1]
        texts = ("" if pd.isna(value) else cell_text(value) for value in values.tolist())
        shown = [repr(text[:40]) if text else "an empty cell" for text in texts]
        found = ", ".join(shown[:MOST_VALUES]) + (", ..." if len(shown) > MOST_VALUES else "")
        more = f" and {len(rows) - MOST_ROWS:,} more" if len(rows) > MOST_ROWS else ""
        return f"found {found} on {self.cells.table.locate(rows[:MOST_ROWS])}{more}; {self.expected}"


@define
class Faults:
    found: list[Fault] = Factory(list)

    def add(self, cells: Located, rows: BoolArray, expected: str) -> None:
        if rows.any():
            self.found.append(Fault(cells, rows, expected))

    def so_far_clear(self, rows: BoolArray) -> BoolArray:
        """Those of these rows that have no fault yet, so that one cause gives one message."""
        return reduce(lambda clear, fault: clear & ~fault.rows, self.found, rows)

    def raise_any(self, counted: BoolArray | None = None) -> None:
        """Raise one `InputError` for the faults in the counted rows, or in all."""
        problems = Problems()
        for fault in dict.fromkeys(self.found):
            if message := fault.message(counted):
                problems.add(fault.cells.title, message)
        problems.raise_any()
