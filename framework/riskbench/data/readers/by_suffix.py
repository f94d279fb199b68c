"""What the built-in readers share: they go by suffix, and stack their files."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
from attrs import frozen

from riskbench.data.cells import as_text
from riskbench.data.conversion import Unreadable
from riskbench.data.settings import DataSettings
from riskbench.data.table import Table
from riskbench.errors import InputError, Problems, choices, listed
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.spelling import folded, positions

MAX_CELLS = 400_000_000


@frozen
class SuffixReader:
    name: str
    suffixes: tuple[str, ...]
    read_file: Callable[[Path, ReadSettings], Table]

    def accepts(self, path: Path) -> bool:
        return path.name.lower().endswith(self.suffixes)

    def read(self, paths: Sequence[Path], settings: DataSettings) -> Table:
        problems, tables = Problems(), []
        for path in paths:
            with problems.gathering():
                tables.append(self.read_file(path, settings.read))
        problems.raise_any()
        return stacked(tables)


def from_extra(module: str, path: Path) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{path}: this format needs {module.partition('.')[0]}; install riskbench with its extra [stats]"
        ) from None


def refuse_many_cells(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{path}: a file may hold at most {MAX_CELLS:,} cells; leave out the unused columns")


def chosen_dataset(path: Path, names: Sequence[str], read: ReadSettings) -> str:
    """The data set that `read` names, or else the file's only one."""
    if read.dataset is None:
        if len(names) > 1:
            raise InputError(
                f"{path}: it holds the data sets {listed(names)}; name one in `read: {{dataset: ...}}`"
            )
        return names[0]
    if (found := positions([read.dataset], names)[0]) < 0:
        raise InputError(f"{path}: there is no data set {read.dataset!r}; {choices(read.dataset, names)}")
    return names[found]


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of one file after another. Their columns may be in any order."""
    if len(tables) == 1:
        return tables[0]
    files = [table.sources[0] for table in tables]
    unit = "line" if all(table.frame.index.name == "line" for table in tables) else "row"
    rows = pd.concat([table.frame[[]] for table in tables], keys=list(map(str, files)), names=["file", unit])
    by_name = [_by_name(table) for table in tables]
    names, columns = [], []
    for key in dict.fromkeys(key for found in by_name for key in found):
        parts = [found.get(key) for found in by_name]
        names.append(next(part.name for part in parts if part is not None))
        column = _stacked_column(tables, parts)
        columns.append(column.column(len(rows)) if isinstance(column, Unreadable) else column)
    return Table(
        pd.concat(columns, axis=1).set_axis(names, axis=1).set_axis(rows.index),
        tuple(files),
        notes=sum((Counter(table.notes) for table in tables), Counter()),
        labels=tables[0].labels,
        consulted=tuple(dict.fromkeys(path for table in tables for path in table.consulted)),
        inferred={each for table in tables for each in table.inferred},
    )


def _by_name(table: Table) -> dict[tuple[str, int], "pd.Series[Any]"]:
    """Each column under its name and, since names may repeat, its number among those of that name."""
    turns: Counter[str] = Counter()
    found = {}
    for name, column in table.frame.items():
        turns[key := folded(str(name))] += 1
        found[key, turns[key]] = column
    return found


def _stacked_column(
    tables: Sequence[Table], found: Sequence["pd.Series[Any] | None"]
) -> "pd.Series[Any] | Unreadable":
    parts: list[pd.Series[Any]] = []
    for table, part in zip(tables, found, strict=True):
        file = table.sources[0]
        if part is None:
            return Unreadable(f"{file} has no such column, and every file must have it")
        if unreadable := Unreadable.of(part):
            return Unreadable(f"in {file}, {unreadable.reason}")
        parts.append(part)
        if table.labels.get(str(part.name)) != tables[0].labels.get(str(parts[0].name)):
            return Unreadable(f"its value labels in {file} differ from those in {tables[0].sources[0]}")
    # Files may hold one column as numbers and as text, or in single and in double precision.
    if len({(part.dtype.kind in "iuf", part.dtype == "float32") for part in parts}) > 1:
        parts = list(map(as_text, parts))
    return pd.concat(parts, ignore_index=True)
