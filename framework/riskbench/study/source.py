"""The forms in which the Python functions take their data."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from riskbench.errors import InputError

Data: TypeAlias = pd.DataFrame | str | Path | Sequence[str | Path]


def as_source(data: Data | None) -> pd.DataFrame | list[Path] | None:
    if data is None or isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str | Path):
        return [Path(data)]
    if isinstance(data, Sequence) and all(isinstance(path, str | Path) for path in data):
        return [Path(path) for path in data] or None
    raise InputError(f"data is a pandas DataFrame or the paths of files, not a {type(data).__name__}")
