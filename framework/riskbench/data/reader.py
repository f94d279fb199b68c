"""The Reader interface. A plugin that registers one adds a file format to every command."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from riskbench.data.settings import DataSettings
    from riskbench.data.table import Table


class Reader(Protocol):
    """A plugin's reader is asked before the built-in ones, which go by a file's suffix alone."""

    @property
    def name(self) -> str: ...

    def accepts(self, path: Path) -> bool:
        """Whether this file is of the reader's format. It is asked of any file, so it must not raise."""

    def read(self, paths: Sequence[Path], settings: DataSettings) -> Table:
        """The rows of all these files, in order. Raise `InputError` for a file that cannot be used."""
