"""Where a study's rows come from: files, a folder, a DataFrame, a simulator, or imputed data sets."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from attrs import evolve

from riskbench import registry
from riskbench.config.structure import structure
from riskbench.config.tree import Place
from riskbench.data.conversion import from_arrow, from_pandas
from riskbench.data.faults import Faults
from riskbench.data.raw import RawColumns
from riskbench.data.reader import Reader
from riskbench.data.readers.by_suffix import SuffixReader, stacked
from riskbench.data.settings import DataSettings
from riskbench.data.table import Table
from riskbench.errors import InputError, blaming


class ArrowFrame(Protocol):
    """A frame with the Arrow interface, such as a Polars DataFrame or a pyarrow Table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Data: TypeAlias = pd.DataFrame | ArrowFrame | str | Path | Sequence[str | Path]


def as_source(data: Data | None) -> pd.DataFrame | list[Path] | None:
    if data is None or isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        try:
            return from_arrow(pa.table(data))
        except (pa.ArrowException, TypeError) as error:
            raise InputError(f"this {type(data).__name__} cannot be read as a table ({error})") from None
    paths: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError(
            "the data must be a pandas DataFrame, a frame with the Arrow interface or paths, "
            f"not a {type(data).__name__}"
        )
    return [Path(path) for path in paths] or None


def load_table(settings: DataSettings, data: Data | Table | None = None) -> Table:
    """The raw rows: `data` if it is given, or else those that the settings name."""
    if isinstance(data, Table):
        return data
    source = as_source(data)
    if isinstance(source, pd.DataFrame):
        return _table_of(source)
    if paths := source or settings.data:
        return read_table(paths, settings)
    if wanted := settings.simulate:
        simulator = registry.pick(
            registry.simulators(), wanted.cohort, "simulated cohort", settings.place.at("simulate")
        )
        return evolve(
            _table_of(simulator.simulate(wanted.size or simulator.size, wanted.seed)), simulated=True
        )
    raise settings.place.error("there are no data; name a file under `data`, or give one with --data")


def _table_of(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise InputError("the data have no rows")
    return Table(from_pandas(frame))


def read_table(paths: Sequence[Path], settings: DataSettings) -> Table:
    """The rows of these files and folders, each read by the reader that accepts it."""
    files, ignored = _with_readers(paths)
    readers = {reader.name: reader for reader in files.values()}
    if len(readers) == 1:
        table = _read(next(iter(readers.values())), list(files), settings)
    elif all(isinstance(reader, SuffixReader) for reader in readers.values()):
        table = stacked([_read(reader, [path], settings) for path, reader in files.items()])
    else:
        raise InputError(
            f"{paths[0]}: these files are of kinds that do not go together: {', '.join(readers)}"
        )
    if not len(table):
        raise InputError(f"{paths[0]}: there are no rows of data")
    notes = {"entries of a folder that are of another kind, not read": ignored} if ignored else {}
    return evolve(table, notes={**table.notes, **notes})


def _read(reader: Reader, paths: list[Path], settings: DataSettings) -> Table:
    with blaming(f"{paths[0]}: the reader {reader.name!r}"):
        table = reader.read(paths, settings)
        if not isinstance(table, Table):
            raise TypeError(f"it gave a {type(table).__name__}, not a Table")
    return table


def _accepts(reader: Reader, path: Path) -> bool:
    """Every reader is asked of every file, so one that fails must not stop the others."""
    try:
        return reader.accepts(path)
    except Exception as error:
        registry.log.warning("%s: the reader %r failed, and was skipped: %r", path, reader.name, error)
        return False


def _with_readers(paths: Sequence[Path]) -> tuple[dict[Path, Reader], int]:
    """Each file with its reader, and how many entries of folders have none."""
    readers = sorted(registry.readers().values(), key=lambda reader: isinstance(reader, SuffixReader))
    files: dict[Path, Reader] = {}
    seen: set[Path] = set()
    ignored = 0
    named = _accepted([path for path in paths if path.is_file()], readers)
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise InputError(
                f"{path}: {'this is not a plain file' if path.exists() else 'there is no such file'}"
            )
        inside = (
            sorted(file for file in path.iterdir() if file.name[0] not in ".~") if path.is_dir() else [path]
        )
        found = {path: named[path]} if path in named else _accepted([*filter(Path.is_file, inside)], readers)
        if not found:
            known = [" ".join(r.suffixes) if isinstance(r, SuffixReader) else r.name for r in readers]
            what = "a file in this folder" if path.is_dir() else "this file"
            raise InputError(f"{path}: no reader accepts {what}; they take: {', '.join(known)}")
        for file in found:
            if file.resolve() in seen:
                raise InputError(f"{file}: this file is given twice")
            seen.add(file.resolve())
        files |= found
        ignored += len(inside) - len(found)
    return files, ignored


def _accepted(files: Sequence[Path], readers: Sequence[Reader]) -> dict[Path, Reader]:
    found = {
        file: reader for file in files if (reader := next((r for r in readers if _accepts(r, file)), None))
    }
    recognised = {file: reader for file, reader in found.items() if not isinstance(reader, SuffixReader)}
    if not recognised:
        return found
    # An unrecognised file with the suffix of recognised ones may be damaged, so their reader must report it.
    by_suffix = {
        file.suffix: reader for file, reader in recognised.items() if file.suffix not in (".csv", ".tsv")
    }
    return {file: reader for file in files if (reader := recognised.get(file) or by_suffix.get(file.suffix))}


def imputation_marks() -> dict[str, str]:
    """For each preparation that has one, the column that marks a table as holding imputed values."""
    return {
        name: mark for name, each in registry.preparations().items() if (mark := getattr(each, "mark", None))
    }


def prepared(table: Table, settings: DataSettings) -> Table:
    if settings.outcome:
        for name, mark in imputation_marks().items():
            if name not in settings.prepare and mark in table.frame:
                raise settings.place.error(
                    f"the column {mark} marks imputed values, which may include outcomes; add `{name}` under "
                    "`prepare`, which sets them aside, or use the table from before imputing"
                )
    for name, node in settings.prepare.items():
        place = Place(
            evolve(node, value={}) if node.value is None else node, (*settings.place.keys, "prepare", name)
        )
        preparation = registry.pick(registry.preparations(), name, "preparation", place)
        table = preparation.apply(table, structure(place, preparation.settings_type), settings)
    return table


def imputed_sets(table: Table, column: str, settings: DataSettings) -> list[Table]:
    """The data sets of a long table, in which a column numbers the imputations."""
    faults, cells = Faults(), RawColumns(table, settings.read)[column]
    numbers = cells.labels(faults)
    faults.add(cells, numbers.codes < 0, "expected the number of an imputed data set")
    faults.raise_any()
    # mice, Stata and SPSS put the incomplete original first, as number 0.
    sizes = {number: size for number, size in numbers.counts().items() if number != "0"}
    if len(set(sizes.values())) > 1:
        raise InputError(
            f"{cells.title}: imputed data sets hold the same people, "
            f"but these have from {min(sizes.values()):,} to {max(sizes.values()):,} rows"
        )
    order, ends = np.argsort(numbers.codes, kind="stable"), np.cumsum(list(numbers.counts().values()))
    rows = dict(zip(numbers.counts(), np.split(order, ends[:-1]), strict=True))
    return [table[rows[number]] for number in sizes]
