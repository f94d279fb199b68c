"""The key `read`: how a data file is written, where its contents do not settle that."""

from pathlib import Path
from typing import Literal
from zoneinfo import available_timezones

from attrs import frozen

from riskbench.config.times import Day


@frozen(kw_only=True)
class ReadSettings:
    """What a file's own contents may not settle."""

    encoding: str | None = None
    separator: Literal["comma", "semicolon", "tab", "bar", "space"] | None = None
    header_line: int | None = None
    row_names: bool | None = None
    """Whether rows start with a name that the header lacks, as R's write.table writes them."""
    sheet: str | None = None
    dataset: str | None = None
    """One of the data sets in a SAS transport file, or of the data frames in an R file."""
    catalog: Path | None = None
    """The .sas7bcat file that holds a SAS file's value labels."""
    decimal: Literal["point", "comma"] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    latest_year: int | None = None
    """A two-digit year is the last such year up to this one."""
    date_origin: Day | None = None
    """Day 0, for dates written as counts of days."""
    swapped_dates: tuple[str, ...] | None = None
    """The columns in which a spreadsheet swapped day and month wherever it could."""
    time_zone: str | None = None
    """For R's date-times that name none."""
    missing: tuple[str, ...] = ()
    """Codes for unknown in every column."""

    def __attrs_post_init__(self) -> None:
        if self.header_line is not None and self.header_line < 1:
            raise ValueError("`header_line` counts from 1")
        if self.latest_year is not None and not 1900 <= self.latest_year <= 2199:
            raise ValueError("`latest_year` is a year with four digits, such as 2020")
        if self.time_zone and self.time_zone not in available_timezones():
            raise ValueError(f"there is no time zone {self.time_zone!r}; name one such as Europe/Oslo")
        try:
            b"text".decode(self.encoding or "utf-8", errors="replace")
        except (LookupError, UnicodeError):
            raise ValueError(f"there is no encoding {self.encoding!r}; name one such as cp1251") from None
