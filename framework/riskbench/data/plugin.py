"""Registers the built-in readers. A format's code is imported only when a file needs it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from riskbench.hookspecs import hookimpl

if TYPE_CHECKING:
    from riskbench.data.reader import Reader
    from riskbench.data.table import Table
    from riskbench.parsing.settings import ReadSettings


@hookimpl
def riskbench_readers() -> list[Reader]:
    from riskbench.data.readers.by_suffix import SuffixReader

    text = tuple(f".{kind}{packed}" for packed in ("", ".gz") for kind in ("csv", "tsv", "txt", "tab", "dat"))
    return [
        SuffixReader("csv", text, _text),
        SuffixReader("excel", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), _workbook),
        SuffixReader("parquet", (".parquet", ".pq"), _parquet),
        SuffixReader("stata", (".dta",), partial(_statistical, "stata")),
        SuffixReader("sas", (".sas7bdat", ".xpt"), partial(_statistical, "sas")),
        SuffixReader("spss", (".sav", ".zsav"), partial(_statistical, "spss")),
        SuffixReader("r", (".rds", ".rdata", ".rda"), _r),
    ]


def _text(path: Path, read: ReadSettings) -> Table:
    from riskbench.data.readers.delimited import read_delimited

    return read_delimited(path, read)


def _workbook(path: Path, read: ReadSettings) -> Table:
    from riskbench.data.readers.workbook import read_workbook

    return read_workbook(path, read)


def _parquet(path: Path, read: ReadSettings) -> Table:
    from riskbench.data.readers.parquet import read_parquet

    return read_parquet(path, read)


def _statistical(program: str, path: Path, read: ReadSettings) -> Table:
    from riskbench.data.readers.statistical import read_statistical

    return read_statistical(program, path, read)


def _r(path: Path, read: ReadSettings) -> Table:
    from riskbench.data.readers.r_files import read_r

    return read_r(path, read)
