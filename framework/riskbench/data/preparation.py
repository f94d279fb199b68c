"""The Preparation interface: a step that reshapes raw rows before they are mapped."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from riskbench.data.settings import DataSettings
    from riskbench.data.table import Table


class Preparation(Protocol):
    """A step that reshapes raw rows before they are mapped, registered with `riskbench_preparations`.

    It may also have an attribute `mark`: the name of a column that its plugin adds to tables in which it
    has imputed values. A study cannot read an outcome from such a table without this preparation.
    """

    @property
    def name(self) -> str:
        """The key by which a study or a map file names it under `prepare`."""

    @property
    def settings_type(self) -> type[Any]:
        """The attrs class that the settings under that key are read into."""

    def apply(self, table: Table, settings: Any, data_settings: DataSettings) -> Table:
        """Make the prepared table.

        Args:
            table: The rows so far, which must not be changed in place. Select rows with `table[rows]`, so
                that error messages keep their line numbers.
            settings: An instance of `settings_type`.
            data_settings: The data settings of the study, map or fit file.

        Returns:
            A new table.

        Raises:
            InputError: If the rows or the settings cannot be used.
        """
