"""The Dataset interface: people's inputs as arrays, and what became of them."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Literal, Protocol, Self, TypeAlias

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.columns import BoolArray, Categories, Column, FloatArray, IntArray, Rows

OutcomeType: TypeAlias = Literal["binary", "censored", "competing"]


class Status(IntEnum):
    CENSORED = 0
    EVENT = 1
    COMPETING = 2


class Attachment(Protocol):
    """Per-row data that is not a column, such as each woman's pedigree."""

    def __getitem__(self, rows: Rows, /) -> Self: ...


@frozen(eq=False)
class Outcome:
    """Follow-up, sampling weights and clusters, one entry per row."""

    status: IntArray
    """`Status` codes. For a binary outcome, `CENSORED` marks a control."""
    time: FloatArray | None = None
    """Years from entry; None for a binary outcome."""
    competing: bool = False
    """Whether the study declares competing events."""
    weight: FloatArray | None = None
    cluster: IntArray | None = None
    """Non-negative codes, which need not be consecutive."""
    potential_time: FloatArray | None = None
    """Years for which each person would have been followed without the event, where that is known."""
    reentry: BoolArray | None = None
    """Rows in which a person enters again, and so is followed for less long."""
    completed: BoolArray | None = None
    """Censored rows that reach a nearer horizon of their own, such as an age cap, and so are controls."""
    slack: float = 0.0
    """Years by which a censoring may fall short of a horizon and reach it: a day, with days or dates."""

    @property
    def type(self) -> OutcomeType:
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

    A category column has exactly the levels that the model's spec declares, in that order.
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
        column = self.columns[name]
        if isinstance(column, Categories):
            raise TypeError(f"{name} is a category, not a number")
        return column

    def categories(self, name: str) -> Categories:
        column = self.columns[name]
        if not isinstance(column, Categories):
            raise TypeError(f"{name} is a number, not a category")
        return column

    def with_columns(self, columns: Mapping[str, Column]) -> "Dataset":
        return evolve(self, columns={**self.columns, **columns})
