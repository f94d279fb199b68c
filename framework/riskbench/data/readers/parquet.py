"""Parquet files."""

from pathlib import Path

import pyarrow as pa

from riskbench.data.conversion import from_arrow
from riskbench.data.readers.by_suffix import refuse_many_cells
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.parsing.files import refuse_above_limit
from riskbench.parsing.settings import ReadSettings


def read_parquet(path: Path, read: ReadSettings) -> Table:
    from pyarrow.parquet import ParquetFile

    refuse_above_limit(path, path.stat().st_size)
    try:
        # In nanoseconds, Spark's timestamps would wrap round from the year 9999 to a likely date.
        with ParquetFile(path, coerce_int96_timestamp_unit="ms") as file:
            refuse_many_cells(path, file.metadata.num_rows * file.metadata.num_columns)
            return Table(from_arrow(file.read()), (path,))
    except (pa.ArrowException, UnicodeDecodeError, OSError) as error:
        raise InputError(f"{path}: this cannot be read as Parquet ({error})") from None
