"""The Reader interface. A plugin that registers one adds a file format to every command."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from riskbench.data.settings import DataSettings
    from riskbench.data.table import Table


class Reader(Protocol):
    """A file format, registered with the hook `riskbench_readers`.

    A plugin's reader is asked before the built-in ones, which go by a file's suffix alone.
    """

    @property
    def name(self) -> str:
        """The name of the format, which no other reader may have."""

    def accepts(self, path: Path) -> bool:
        """Recognise a file of this format. It is called for every file, so it must not raise.

        Args:
            path: An existing file, of any format.

        Returns:
            Whether `read` should be given the file.
        """

    def read(self, paths: Sequence[Path], settings: DataSettings) -> Table:
        """Read files that `accepts` recognised.

        Args:
            paths: The files. A damaged one may be among them, if it has the suffix of the others.
            settings: The data settings of the study, map or fit file.

        Returns:
            The rows of all the files, in order.

        Raises:
            InputError: If a file cannot be used.
        """
