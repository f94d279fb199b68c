"""How a file writes numbers and dates. One column may settle what is ambiguous in another."""

from collections.abc import Iterator
from functools import cached_property

import pandas as pd
import pyarrow as pa
from attrs import Factory, frozen

from riskbench.frames import TEXT
from riskbench.parsing.dates import TIME_OF_DAY, is_half_converted, orders_in
from riskbench.parsing.numbers import SAMPLE, marks_in
from riskbench.parsing.settings import ReadSettings


@frozen(eq=False)
class Notation:
    read: ReadSettings = Factory(ReadSettings)
    frame: pd.DataFrame = Factory(pd.DataFrame)

    @cached_property
    def decimal_marks(self) -> set[str]:
        return {mark for sample in self._samples() for mark in marks_in(pa.array(sample))}

    @cached_property
    def date_orders(self) -> set[str]:
        return {order for days in self._days for order in orders_in(days)}

    @cached_property
    def has_half_converted_dates(self) -> bool:
        return any(map(is_half_converted, self._days))

    @cached_property
    def _days(self) -> list[list[str]]:
        return [
            sample.str.replace(TIME_OF_DAY, "", regex=True).unique().tolist() for sample in self._samples()
        ]

    def _samples(self) -> Iterator["pd.Series[str]"]:
        for _, column in self.frame.items():
            if pd.api.types.is_string_dtype(column.dtype):
                yield column.dropna().iloc[:SAMPLE].astype(TEXT)
