"""The key `read`: how a data file is written, where its contents do not settle that."""

from pathlib import Path
from typing import Literal
from zoneinfo import available_timezones

from attrs import frozen

from riskbench.config.times import Day


@frozen(kw_only=True)
class ReadSettings:
    """How a data file is written. A setting that is None is inferred from the file, where that is safe.

    Attributes:
        encoding: The encoding of its text, such as `cp1251`.
        separator: What separates the cells of a text file.
        header_line: The line or row that names the columns, counted from 1.
        row_names: Whether rows start with a name that the header lacks, as from R's `write.table`.
        sheet: The sheet of a workbook. Default: the largest that is visible.
        dataset: One of the data sets in a SAS transport file, or of the data frames in an R file.
        catalog: The `.sas7bcat` file that holds a SAS file's value labels.
        decimal: The decimal mark.
        date_order: The order of day, month and year.
        latest_year: A two-digit year is read as the last such year up to this one.
        date_origin: Day 0, for dates written as counts of days.
        swapped_dates: The columns in which a spreadsheet swapped day and month wherever it could.
        time_zone: The time zone of R's date-times that name none.
        missing: Codes that mean unknown in every column.
    """

    encoding: str | None = None
    separator: Literal["comma", "semicolon", "tab", "bar", "space"] | None = None
    header_line: int | None = None
    row_names: bool | None = None
    sheet: str | None = None
    dataset: str | None = None
    catalog: Path | None = None
    decimal: Literal["point", "comma"] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    latest_year: int | None = None
    date_origin: Day | None = None
    swapped_dates: tuple[str, ...] | None = None
    time_zone: str | None = None
    missing: tuple[str, ...] = ()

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
