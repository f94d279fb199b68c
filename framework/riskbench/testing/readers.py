"""The conformance suite for readers: what every command assumes of a table, and of a bad file."""

import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from attrs import frozen

from riskbench.data.reader import Reader
from riskbench.data.settings import DataSettings
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.testing.checks import require, run_checks


@frozen(eq=False)
class Trial:
    """A reader, a copy of its sample, and a folder for more copies."""

    reader: Reader
    path: Path
    contents: bytes
    settings: DataSettings

    def read(self, *others: Path) -> Table:
        return self.reader.read([self.path, *others], self.settings)

    def beside(self, contents: bytes) -> Path:
        path = self.path.with_name(f"other-{self.path.name}")
        path.write_bytes(contents)
        return path

    def damaged(self) -> list[bytes]:
        noise = np.random.default_rng(1).bytes(500)
        half = self.contents[: len(self.contents) // 2]
        return [b"", noise, half, half + noise]


def check_reader(reader: Reader, sample: str | Path, settings: DataSettings | None = None) -> None:
    """Run the conformance suite for readers.

    The reader must give the same table each time, leave its file unchanged, and name a damaged file in an
    `InputError`.

    Args:
        reader: The reader.
        sample: A small, valid file.
        settings: What to pass to `read`. Default: empty settings.

    Raises:
        ConformanceError: Naming each check that fails.
    """
    with TemporaryDirectory() as folder:
        path = Path(shutil.copy(sample, folder))
        run_checks(reader.name, CHECKS, Trial(reader, path, path.read_bytes(), settings or DataSettings()))


def accepts_its_sample(trial: Trial) -> None:
    require(trial.reader.accepts(trial.path), "it does not accept the sample")


def leaves_other_files_alone(trial: Trial) -> None:
    (other := trial.path.with_name("letter.rtf")).write_text("Dear colleague,\n")
    require(not trial.reader.accepts(other), "it accepts a letter")


def gives_rows_and_names_its_file(trial: Trial) -> None:
    table = trial.read()
    require(len(table), "the table has no rows")
    require(trial.path in table.sources, "`sources` lacks the file, so a command could overwrite it")
    require(all(isinstance(name, str) for name in table.frame.columns), "a column's name is not text")


def keeps_every_part_in_step(trial: Trial) -> None:
    table = trial.read()
    for reason, rows in table.exclusions.items():
        require(
            rows.dtype == bool and rows.shape == (len(table),), f"{reason!r} is not one truth value per row"
        )
    require(all(int(count) == count >= 0 for count in table.notes.values()), "a note is not a count")
    require(len(table[np.array([len(table) - 1, 0])]) == 2, "rows cannot be taken from the table")


def reads_the_same_twice_and_changes_nothing(trial: Trial) -> None:
    require(trial.read().frame.equals(trial.read().frame), "two readings differ")
    require(trial.path.read_bytes() == trial.contents, "the file was changed")


def reads_every_file_or_refuses(trial: Trial) -> None:
    # A format may forbid the same people in two files.
    with suppress(InputError):
        both = trial.read(trial.beside(trial.contents))
        require(len(both) == 2 * len(trial.read()), "two copies of the sample do not give twice its rows")


def survives_pickling(trial: Trial) -> None:
    table = trial.read()
    require(pickle.loads(pickle.dumps(table)).frame.equals(table.frame), "the table changes when pickled")


def names_a_damaged_file(trial: Trial) -> None:
    for contents in trial.damaged():
        path = trial.beside(contents)
        try:
            if trial.reader.accepts(path):
                trial.reader.read([path], trial.settings)
        except InputError as error:
            require(path.name in str(error), f"this error does not name the file: {error}")


CHECKS: tuple[Callable[[Trial], None], ...] = (
    accepts_its_sample,
    leaves_other_files_alone,
    gives_rows_and_names_its_file,
    keeps_every_part_in_step,
    reads_the_same_twice_and_changes_nothing,
    reads_every_file_or_refuses,
    survives_pickling,
    names_a_damaged_file,
)
