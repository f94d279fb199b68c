"""The Dataset interface: people's inputs as arrays, and what became of them."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Literal, Protocol, Self, TypeAlias

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.columns import BoolArray, Categories, Column, FloatArray, IntArray, Rows

OutcomeType: TypeAlias = Literal["binary", "censored", "competing"]


class Status(IntEnum):
    """How a person's follow-up ended."""

    CENSORED = 0
    """No event was seen. For a binary outcome, a control."""
    EVENT = 1
    """The event of interest."""
    COMPETING = 2
    """A competing event."""


class Attachment(Protocol):
    """Per-row data that is not a column, such as each person's pedigree.

    Any object will do that, indexed by row numbers or a mask, returns the same for those rows.
    """

    def __getitem__(self, rows: Rows, /) -> Self: ...


@frozen(eq=False)
class Outcome:
    """Follow-up, sampling weights and clusters, one entry per row. Index it to take some rows."""

    status: IntArray
    """`Status` codes. For a binary outcome, `CENSORED` marks a control."""
    time: FloatArray | None = None
    """Years from entry; None for a binary outcome."""
    competing: bool = False
    """Whether the study declares competing events."""
    weight: FloatArray | None = None
    """Sampling weights, all positive; None if there are none."""
    cluster: IntArray | None = None
    """Non-negative codes, which need not be consecutive; None if the rows are independent."""
    potential_time: FloatArray | None = None
    """Years for which each person would have been followed without the event, where that is known."""
    reentry: BoolArray | None = None
    """Rows that are a person's second or later entry, and so tend to have shorter follow-up."""
    completed: BoolArray | None = None
    """Censored rows that reach their own, earlier horizon, such as an age cap. They count as event-free."""
    slack: float = 0.0
    """Years by which follow-up may fall short of a horizon and still count as reaching it.

    It is one day where times come from days or dates.
    """

    @property
    def type(self) -> OutcomeType:
        """`binary` without times, `competing` with competing events, and otherwise `censored`."""
        return "binary" if self.time is None else "competing" if self.competing else "censored"

    def __getitem__(self, rows: Rows) -> "Outcome":
        arrays = ("status", "time", "weight", "cluster", "potential_time", "reentry", "completed")
        taken: dict[str, Any] = {
            name: values[rows] for name in arrays if (values := getattr(self, name)) is not None
        }
        return evolve(self, **taken)


@frozen(eq=False)
class Dataset:
    """What a model sees: checked columns under the names of its inputs, and never the outcome.

    Index it with row numbers or a mask to take some rows.

    Attributes:
        size: The number of rows.
        columns: Each input: an array of floats, or `Categories` with exactly the levels that the model's spec
            declares, in that order.
        attachments: Per-row data that is not a column, by name.
    """

    size: int
    columns: Mapping[str, Column] = Factory(dict)
    attachments: Mapping[str, Attachment] = Factory(dict)

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, rows: Rows) -> "Dataset":
        return Dataset(
            int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows),
            {name: column[rows] for name, column in self.columns.items()},
            {name: attachment[rows] for name, attachment in self.attachments.items()},
        )

    def numbers(self, name: str) -> FloatArray:
        """Read a numeric or yes/no input.

        Args:
            name: The input.

        Returns:
            Floats, with NaN for unknown, and 1 and 0 for yes and no.

        Raises:
            TypeError: If the input is a category.
        """
        column = self.columns[name]
        if isinstance(column, Categories):
            raise TypeError(f"{name} is a category, not a number")
        return column

    def categories(self, name: str) -> Categories:
        """Read a categorical input.

        Args:
            name: The input.

        Returns:
            Codes into its declared levels.

        Raises:
            TypeError: If the input is a number.
        """
        column = self.columns[name]
        if not isinstance(column, Categories):
            raise TypeError(f"{name} is a number, not a category")
        return column

    def with_columns(self, columns: Mapping[str, Column]) -> "Dataset":
        """Add or replace columns.

        Args:
            columns: The new columns, by name.

        Returns:
            A new dataset, which shares the other arrays with this one.
        """
        return evolve(self, columns={**self.columns, **columns})
