"""Formats whose columns have types of their own: Parquet, Stata, SAS and SPSS."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from riskbench.data.read_settings import ReadSettings
from riskbench.data.readers.by_suffix import SuffixReader
from riskbench.data.table import Table
from riskbench.data.text_files import refuse_above_limit
from riskbench.errors import InputError

MAX_CELLS = 400_000_000

# Beside an empty cell, pandas would round these to floating point.
_LONG_IDS = {pa.int64(): pd.Int64Dtype()}
_FUNCTIONS = {
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
    ".sav": "read_sav",
    ".zsav": "read_sav",
}


def read_parquet(path: Path, read: ReadSettings) -> Table:
    refuse_above_limit(path, path.stat().st_size)
    try:
        with pa.parquet.ParquetFile(path) as file:
            _refuse_many_cells(file.metadata.num_rows, file.metadata.num_columns)
            # Without pandas' metadata, an index that was saved with the frame comes back as a column.
            frame = file.read().to_pandas(
                ignore_metadata=True, date_as_object=False, types_mapper=_LONG_IDS.get
            )
    except (pa.ArrowException, ValueError, OSError) as error:
        raise InputError(f"{path}: this cannot be read as Parquet ({error})") from None
    return _table(frame, path, {})


def read_statistical(path: Path, read: ReadSettings) -> Table:
    try:
        import pyreadstat
    except ImportError:
        raise InputError(
            f"{path}: this format needs pyreadstat; install riskbench with its extra [stats]"
        ) from None
    refuse_above_limit(path, path.stat().st_size)
    if path.suffix.lower() == ".xpt" and path.stat().st_size % 80:
        raise InputError(f"{path}: this file is cut short, as its last record has fewer than 80 bytes")
    function = getattr(pyreadstat, _FUNCTIONS[path.suffix.lower()])
    try:
        _, about = function(str(path), metadataonly=True, encoding=read.encoding)
        _refuse_many_cells(about.number_rows or 0, about.number_columns or 0)
        frame, about = function(str(path), encoding=read.encoding, dates_as_pandas_datetime=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: this cannot be read as a {path.suffix} file ({error})") from None
    single = {
        name: "float32"
        for name, kind in about.readstat_variable_types.items()
        if kind == "float" and frame[name].dtype.kind == "f"
    }
    return _table(frame.astype(single), path, about.variable_value_labels)


def _refuse_many_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(f"a file may hold at most {MAX_CELLS:,} cells; leave out the unused columns")


def _table(frame: pd.DataFrame, path: Path, labels: Mapping[str, Any]) -> Table:
    return Table(frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row")), (path,), labels=labels)


PARQUET = SuffixReader("parquet", (".parquet", ".pq"), read_parquet)
STATA = SuffixReader("stata", (".dta",), read_statistical)
SAS = SuffixReader("sas", (".sas7bdat", ".xpt"), read_statistical)
SPSS = SuffixReader("spss", (".sav", ".zsav"), read_statistical)
