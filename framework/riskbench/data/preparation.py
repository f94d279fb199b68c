"""The Preparation interface: a step that reshapes raw rows before they are mapped."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from riskbench.data.settings import DataSettings
    from riskbench.data.table import Table


class Preparation(Protocol):
    """A study or a map file names it under `prepare`, with settings that are read as `settings_type`.

    It may also have a `mark`: a column that its plugin writes into tables where it has filled in values.
    No outcome is read from such a table without this preparation.
    """

    @property
    def name(self) -> str: ...

    @property
    def settings_type(self) -> type[Any]: ...

    def apply(self, table: Table, settings: Any, data_settings: DataSettings) -> Table:
        """Leave this table as it is. Take rows with `table[rows]`, so that errors keep their lines."""
