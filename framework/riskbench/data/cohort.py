"""The Cohort: a study's rows after mapping, checks and exclusions."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from attrs import evolve, frozen
from numpy.typing import NDArray

from riskbench.columns import Categories, Column, FloatArray, IntArray, Rows
from riskbench.data.cells import Cells, as_text, relabelled, series_of
from riskbench.data.eligibility import Flow
from riskbench.data.faults import Faults
from riskbench.data.mapping.code_table import code_table
from riskbench.data.mapping.columns import MappedColumns
from riskbench.data.table import Inferred
from riskbench.dataset import Attachment, Dataset, Outcome
from riskbench.errors import InputError
from riskbench.frames import TEXT

Values = TypeVar("Values", FloatArray, Categories)


@frozen(eq=False, kw_only=True)
class Cohort:
    """Any column can be asked for by name; it is converted then, and may raise `InputError`."""

    size: int
    datasets: Mapping[str, Dataset]
    outcome: Outcome | None
    ended: Categories | None
    """What ended each follow-up."""
    age_limited: FloatArray | None
    """Years from the start of follow-up to the age cap, if the study has one."""
    excluded: Categories | None
    """With `keep_excluded`: why each row would have been left out."""
    flow: Flow
    notes: Mapping[str, int]
    _columns: MappedColumns
    _ready: Mapping[str, Column]
    """Columns that are already checked: inputs and risks."""
    _rows: IntArray | None = None
    """Which of the table's rows these are; None for all."""

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, rows: Rows) -> "Cohort":
        """Some of the rows. `flow` and `notes` stay as they were."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.intp, copy=False)
        taken: dict[int, Any] = {}

        def take(values: Any) -> Any:
            if values is not None and id(values) not in taken:
                taken[id(values)] = values[rows]
            return taken.get(id(values))

        def take_each(named: Mapping[str, Any]) -> dict[str, Any]:
            return {name: take(values) for name, values in named.items()}

        return evolve(
            self,
            size=len(rows),
            datasets={
                name: Dataset(len(rows), take_each(data.columns), take_each(data.attachments))
                for name, data in self.datasets.items()
            },
            outcome=take(self.outcome),
            ended=take(self.ended),
            age_limited=take(self.age_limited),
            excluded=take(self.excluded),
            ready=take_each(self._ready),
            rows=rows if self._rows is None else self._rows[rows],
        )

    def has(self, name: str) -> bool:
        return name in self._ready or name in self._columns

    def column(self, name: str) -> Column:
        """An input or a risk as checked; any other column as numbers if it is all numbers, else as labels."""
        if name in self._ready:
            return self._ready[name]
        if self._columns.cells(name).labelled().kind in ("numbers", "empty"):
            with suppress(InputError):
                return self.numbers(name)
        return self.categories(name)

    def numbers(self, name: str) -> FloatArray:
        ready = self._ready.get(name)
        return ready if isinstance(ready, np.ndarray) else self._read(name, Cells.numbers)

    def categories(self, name: str) -> Categories:
        """A column as labels, with only the levels that occur."""
        column = self._ready.get(name)
        if column is None:
            column = self._read(name, lambda cells, faults: cells.labelled().labels(faults))
        elif not isinstance(column, Categories):
            declared = self._columns.declared.get(name)
            column = Cells(series_of(column), name, self._columns.table).labels(Faults())
            if declared and declared.type == "yes_no":
                column = Categories(
                    column.codes, tuple("no" if text == "0" else "yes" for text in column.levels)
                )
        counts = column.counts()
        return relabelled(column, [level if level in counts else None for level in column.levels])

    def text(self, name: str) -> NDArray[np.object_]:
        """A column as it was written, with empty text for unknown."""
        text = as_text(self._columns.cells(name).values).str.strip()
        return (text if self._rows is None else text.iloc[self._rows]).to_numpy(dtype=object, na_value="")

    def ids(self) -> NDArray[np.object_]:
        """The study's `id` column, or one named id, or else the number of each row."""
        name = self._columns.settings.id or "id"
        if name in self._columns:
            return self.text(name)
        return (self._positions() + 1).astype(str).astype(object)

    def codes(self) -> pd.DataFrame:
        """Raw against mapped codes, in the columns input, column, raw, mapped and n."""
        return code_table(self._columns, self._positions())

    def id_scope(self) -> dict[str, NDArray[np.object_]]:
        """The column within which ids are unique, under its name, if the table has one."""
        name = self._columns.table.id_scope
        return {name: self.text(name)} if name else {}

    def exclusion_details(self) -> Categories | None:
        name = self._columns.table.exclusion_detail
        return self.categories(name) if name else None

    @property
    def attachments(self) -> Mapping[str, Attachment]:
        return {
            name: attached[self._positions()] for name, attached in self._columns.table.attachments.items()
        }

    @property
    def simulated(self) -> bool:
        return self._columns.settings.simulated or self._columns.table.simulated

    @property
    def disease(self) -> str | None:
        return self._columns.table.disease

    @property
    def sources(self) -> tuple[Path, ...]:
        tables = [file.table for file in self._columns.files]
        return tuple(dict.fromkeys(path for table in tables for path in table.sources + table.consulted))

    @property
    def inferred(self) -> list[Inferred]:
        """What each file's contents settled, such as its header line and decimal mark."""
        return list(dict.fromkeys(each for file in self._columns.files for each in file.table.inferences()))

    def sha256(self) -> str:
        """Of the files' bytes, one after another. A DataFrame stands for a file by its names and values."""
        digest = hashlib.sha256()
        if not (table := self._columns.table).sources:
            for name, column in table.frame.items():
                digest.update(str(name).encode())
                plain = column.astype(TEXT) if column.dtype == object else column
                digest.update(pd.util.hash_pandas_object(plain, index=False).to_numpy().tobytes())
        for path in self.sources:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        return digest.hexdigest()

    def _positions(self) -> IntArray:
        return np.arange(self.size) if self._rows is None else self._rows

    def _read(self, name: str, reading: Callable[[Cells, Faults], Values]) -> Values:
        faults = Faults()
        values = reading(self._columns.cells(name), faults)
        if faults.found:
            counted = np.zeros(len(self._columns), dtype=bool)
            counted[self._positions()] = True if self.excluded is None else self.excluded.codes < 0
            faults.raise_any(counted)
        return values if self._rows is None else values[self._rows]
