"""What the built-in readers share: they go by suffix, and stack their files."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
from attrs import frozen

from riskbench.data.cells import as_text
from riskbench.data.read_settings import ReadSettings
from riskbench.data.settings import DataSettings
from riskbench.data.spelling import folded
from riskbench.data.table import Table
from riskbench.errors import InputError, Problems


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


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of one file after another. Their columns may be in any order."""
    first, *others = tables
    if not others:
        return first
    frames = [first.frame, *(_aligned(table, first) for table in others)]
    # Files may hold one column as numbers and as text, or in single and in double precision.
    for name in first.frame.columns.drop_duplicates(keep=False):
        if len({(frame[name].dtype.kind in "iuf", frame[name].dtype == "float32") for frame in frames}) > 1:
            frames = [frame.assign(**{name: as_text(frame[name])}) for frame in frames]
    files = [table.sources[0] for table in tables]
    unit = "line" if all(frame.index.name == "line" for frame in frames) else "row"
    return Table(
        pd.concat(frames, keys=[str(file) for file in files], names=["file", unit]),
        tuple(files),
        notes=sum((Counter(table.notes) for table in tables), Counter()),
        labels=first.labels,
    )


def _aligned(table: Table, first: Table) -> pd.DataFrame:
    ours, theirs = ([folded(name) for name in each.frame.columns] for each in (first, table))
    if ours != theirs and (sorted(ours) != sorted(theirs) or len(set(ours)) < len(ours)):
        differing = ", ".join(sorted(set(ours) ^ set(theirs))) or "a repeated name"
        raise InputError(
            f"{table.sources[0]}: its columns differ from those of {first.sources[0]} in: {differing}"
        )
    if table.labels != first.labels:
        raise InputError(f"{table.sources[0]}: its value labels differ from those of {first.sources[0]}")
    frame = table.frame if ours == theirs else table.frame.iloc[:, [theirs.index(name) for name in ours]]
    return frame.set_axis(first.frame.columns, axis=1)
