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
    """A study's rows after mapping, checks and exclusions.

    Any column can be asked for by name, and is converted then. `len(cohort)` counts the rows, and
    `cohort[rows]` selects some by a mask or by positions.

    Attributes:
        size: The number of rows.
        datasets: Each model's checked inputs, under the model's name.
        outcome: The outcome, or None if the settings have none.
        ended: What ended each follow-up, or None without follow-up times.
        age_limited: Years from the start of follow-up to `max_age`, or None without that limit.
        excluded: Why each row would be excluded, where such rows are kept, as in `predict`; else None.
        flow: The counts of rows read and excluded. Selecting rows does not change it.
        notes: Counts of what was imputed or ignored. Selecting rows does not change them.
    """

    size: int
    datasets: Mapping[str, Dataset]
    outcome: Outcome | None
    ended: Categories | None
    age_limited: FloatArray | None
    excluded: Categories | None
    flow: Flow
    notes: Mapping[str, int]
    _columns: MappedColumns
    _ready: Mapping[str, Column]  # already checked: inputs and risks
    _rows: IntArray | None = None  # positions in the table; None for all of its rows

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
        """Look for a column.

        Args:
            name: A mapped name or a column's header.

        Returns:
            Whether it exists.
        """
        return name in self._ready or name in self._columns

    def column(self, name: str) -> Column:
        """Get a column in its natural type.

        Args:
            name: A mapped name or a column's header.

        Returns:
            An input or a risk as checked. Any other column as numbers if all are numbers, or else as labels.

        Raises:
            InputError: If there is no such column, or it cannot be read.
        """
        if name in self._ready:
            return self._ready[name]
        if self._columns.cells(name).labelled().kind in ("numbers", "empty"):
            with suppress(InputError):
                return self.numbers(name)
        return self.categories(name)

    def numbers(self, name: str) -> FloatArray:
        """Get a column as numbers.

        Args:
            name: A mapped name or a column's header.

        Returns:
            One number for each row, with NaN for unknown.

        Raises:
            InputError: If there is no such column, or a cell is not a number.
        """
        ready = self._ready.get(name)
        return ready if isinstance(ready, np.ndarray) else self._read(name, Cells.numbers)

    def categories(self, name: str) -> Categories:
        """Get a column as labels.

        Args:
            name: A mapped name or a column's header.

        Returns:
            One label for each row, with only the levels that occur.

        Raises:
            InputError: If there is no such column, or it cannot be read.
        """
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
        """Get a column as it was written.

        Args:
            name: A mapped name or a column's header.

        Returns:
            One string for each row, which is empty for an empty cell.

        Raises:
            InputError: If there is no such column.
        """
        text = as_text(self._columns.cells(name).values).str.strip()
        return (text if self._rows is None else text.iloc[self._rows]).to_numpy(dtype=object, na_value="")

    def ids(self) -> NDArray[np.object_]:
        """Get each row's id.

        Returns:
            As text: the study's `id` column, or one named `id`, or else the row's number from 1.
        """
        name = self._columns.settings.id or "id"
        if name in self._columns:
            return self.text(name)
        return (self._positions() + 1).astype(str).astype(object)

    def codes(self) -> pd.DataFrame:
        """Count the raw against the mapped codes of each recoded input.

        Returns:
            A table with the columns `input`, `column`, `raw`, `mapped` and `n`.
        """
        return code_table(self._columns, self._positions())

    def id_scope(self) -> dict[str, NDArray[np.object_]]:
        """Get the column that `Table.id_scope` names.

        Returns:
            Its text under its name, or an empty dict if the table has none.
        """
        name = self._columns.table.id_scope
        return {name: self.text(name)} if name else {}

    def exclusion_details(self) -> Categories | None:
        """Get the column that `Table.exclusion_detail` names.

        Returns:
            Its labels, or None if the table has none.
        """
        name = self._columns.table.exclusion_detail
        return self.categories(name) if name else None

    @property
    def attachments(self) -> Mapping[str, Attachment]:
        """The table's attachments, for these rows."""
        return {
            name: attached[self._positions()] for name, attached in self._columns.table.attachments.items()
        }

    @property
    def simulated(self) -> bool:
        """Whether the data are simulated."""
        return self._columns.settings.simulated or self._columns.table.simulated

    @property
    def disease(self) -> str | None:
        """The disease that the outcome follows, if a reader or a preparation declared it."""
        return self._columns.table.disease

    @property
    def sources(self) -> tuple[Path, ...]:
        """Every file that was read, including joined files."""
        tables = [file.table for file in self._columns.files]
        return tuple(dict.fromkeys(path for table in tables for path in table.sources + table.consulted))

    @property
    def inferred(self) -> list[Inferred]:
        """The settings that were inferred from each file, such as its header line and decimal mark."""
        return list(dict.fromkeys(each for file in self._columns.files for each in file.table.inferences()))

    def sha256(self) -> str:
        """Compute a checksum of the data.

        Returns:
            The hexadecimal SHA-256 of the files' bytes in order, or of a DataFrame's names and values.
        """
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
