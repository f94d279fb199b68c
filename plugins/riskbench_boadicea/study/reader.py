"""The reader of BOADICEA and CanRisk files."""

from collections.abc import Sequence
from pathlib import Path

from riskbench import DataSettings, Table
from riskbench_boadicea.records.formats import FORMAT_LINE

_OPENING_BYTES = 400
_SUFFIXES = (".bwa", ".canrisk")


class PedigreeReader:
    name = "pedigree files"

    def accepts(self, path: Path) -> bool:
        """By the first line. A file that is only named like one is taken too, to be reported as faulty."""
        try:
            with path.open("rb") as file:
                opening = file.read(_OPENING_BYTES)
        except OSError:
            return False
        # The line is ASCII, so it reads the same in any encoding once the other bytes are gone.
        line = opening.replace(b"\0", b"").decode("ascii", "ignore").lstrip()
        return bool(FORMAT_LINE.match(line)) or any(
            suffix.startswith(_SUFFIXES) for suffix in path.suffixes[-2:]
        )

    def read(self, paths: Sequence[Path], settings: DataSettings) -> Table:
        # Every reader is asked about every file, so the rest is imported only for a pedigree file.
        from riskbench_boadicea.study.loading import load

        return load(paths, settings)
