"""The key `read`: how a data file is written, where its contents do not settle that."""

import codecs
from typing import Literal

from attrs import frozen

from riskbench.data.outcome_settings import Day


@frozen(kw_only=True)
class ReadSettings:
    """What a file's own contents may not settle."""

    encoding: str | None = None
    separator: Literal["comma", "semicolon", "tab", "bar", "space"] | None = None
    header_line: int | None = None
    sheet: str | None = None
    decimal: Literal["point", "comma"] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    latest_year: int | None = None
    """A two-digit year is the last such year up to this one."""
    date_origin: Day | None = None
    """Day 0, for dates written as counts of days."""
    missing: tuple[str, ...] = ()
    """Codes for unknown in every column."""

    def __attrs_post_init__(self) -> None:
        if self.header_line is not None and self.header_line < 1:
            raise ValueError("`header_line` counts from 1")
        if self.latest_year is not None and not 1900 <= self.latest_year <= 2199:
            raise ValueError("`latest_year` is a year with four digits, such as 2020")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"there is no encoding {self.encoding!r}; name one such as cp1251") from None
