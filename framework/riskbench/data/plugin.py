"""Registers the built-in readers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from riskbench.hookspecs import hookimpl

if TYPE_CHECKING:
    from riskbench.data.reader import Reader


@hookimpl
def riskbench_readers() -> list[Reader]:
    from riskbench.data.readers.delimited import CSV
    from riskbench.data.readers.parquet import PARQUET
    from riskbench.data.readers.r_files import R
    from riskbench.data.readers.statistical import SAS, SPSS, STATA
    from riskbench.data.readers.workbook import EXCEL

    return [CSV, EXCEL, PARQUET, STATA, SAS, SPSS, R]
