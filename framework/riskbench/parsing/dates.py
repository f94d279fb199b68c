"""Dates from text, in the forms that exports use, and ages from dates."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from datetime import date, timedelta
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskbench.columns import FloatArray
from riskbench.parsing.settings import ReadSettings

DateArray: TypeAlias = NDArray[np.datetime64]

FIRST_YEAR, LAST_YEAR = 1850, 2199
TIME_OF_DAY = r"[ T:,] *[0-9]{1,2}:[0-9]{2}[0-9:.,]* *([AaPp][Mm])? *(Z|[A-Z]{2,3}[TC])? ?([-+][0-9:]{2,5})?$"

NOT_A_DATE = "expected a date such as 2010-12-31"
OUT_OF_RANGE = f"expected a year from {FIRST_YEAR} to {LAST_YEAR}; list a code for no date under `missing`"
_AMBIGUOUS = "nothing settles the order of day and month; set `read: {date_order: dmy}`, or mdy or ymd"
_MIXED = (
    "the column has dates in more than one order; correct them, or set `read: {date_order: dmy}` to list them"
)
HALF_CONVERTED = (
    "a spreadsheet seems to have swapped day and month: no converted date has a day above 12, and other "
    "dates were left as text. Import the dates again; or list every column to swap back, as in "
    "`read: {swapped_dates: [entry, exit]}`, with [] if none were swapped"
)
_SHORT_YEAR = "its century is ambiguous; give the last possible year, as in `read: {latest_year: 2020}`"
_SERIAL = (
    f"{NOT_A_DATE}; for counts of days set `read: {{date_origin: 1899-12-30}}` (Excel), "
    "or 1960-01-01 (Stata, SAS) or 1970-01-01 (R)"
)

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_PARTS = re.compile(r"([0-9]{1,4})[-/.] ?([0-9]{1,2})[-/.] ?([0-9]{1,4})\.?")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[,. ]+")
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})")
_DAY_FIRST = re.compile(
    r"(?P<day>[0-9]{1,2})(st|nd|rd|th)?[-/. ]*(?P<month>[a-z]+)[-/., ]*(?P<year>[0-9]{2,4})"
)
_MONTH_FIRST = re.compile(
    r"(?P<month>[a-z]+)[-/. ]*(?P<day>[0-9]{1,2})(st|nd|rd|th)?[-/, ]+(?P<year>[0-9]{2,4})"
)
_YEAR_FIRST = re.compile(r"(?P<year>[0-9]{4})[-/ ]*(?P<month>[a-z]+)[-/ ]*(?P<day>[0-9]{1,2})")

Reading: TypeAlias = tuple[str, int, int]
"""The year as written, the month and the day."""


def parse_dates(
    texts: Sequence[str], read: ReadSettings, file_orders: Callable[[], Set[str]]
) -> tuple[DateArray, list[str | None], Set[str]]:
    """Each text's date, or NaT and what is wrong with it; and the order of day and month taken."""
    readings = [_readings(text) for text in texts]
    orders = {read.date_order} if read.date_order else _shown(readings)
    mixed = len(orders) > 1
    if not orders and any(len(set(possible.values())) > 1 for possible in readings):
        orders = set(file_orders())
    dates: list[date | None] = []
    faults: list[str | None] = []
    for text, possible in zip(texts, readings, strict=True):
        try:
            if mixed and possible and "any" not in possible:
                raise ValueError(_MIXED)
            dates.append(_date(_chosen(possible, orders), read) if possible else _counted(text, read))
            faults.append(None)
        except ValueError as error:
            dates.append(None)
            faults.append(str(error))
    return np.array(dates, dtype="datetime64[D]"), faults, orders


def is_half_converted(texts: Iterable[str]) -> bool:
    """A spreadsheet that expects the other order misreads 03/04/2010, and leaves 13/04/2010 as text."""
    readings = [possible for possible in map(_readings, texts) if possible]
    converted = [possible["any"] for possible in readings if "any" in possible]
    left = [possible for possible in readings if "any" not in possible]
    return (
        bool(converted and left)
        and all(day <= 12 for _, _, day in converted)
        and not any({"dmy", "mdy"} <= possible.keys() for possible in left)
    )


def swapped_back(texts: Sequence[str]) -> dict[str, str]:
    """The converted dates that would change, each with its day and month exchanged; none if one cannot be."""
    converted = {text: _readings(text)["any"] for text in texts if "any" in _readings(text)}
    if any(day > 12 for _, _, day in converted.values()):
        return {}
    return {
        text: f"{year}-{day:02}-{month:02}" for text, (year, month, day) in converted.items() if day != month
    }


def looks_like_date(text: str) -> bool:
    return bool(_readings(re.sub(TIME_OF_DAY, "", text[:60])))


def plain_days(texts: Iterable[str]) -> list[date]:
    """The days of those texts that need no setting to be read."""
    readings = (_readings(re.sub(TIME_OF_DAY, "", text)).get("any", ("", 0, 0)) for text in texts)
    return [date(int(year), month, day) for year, month, day in readings if len(year) == 4]


def orders_in(texts: Iterable[str]) -> set[str]:
    """The orders of day, month and year that some date shows beyond doubt."""
    return _shown(map(_readings, texts))


def _shown(readings: Iterable[dict[str, Reading]]) -> set[str]:
    return {order for possible in readings if len(possible) == 1 for order in possible} - {"any"}


@lru_cache(maxsize=1 << 16)  # a cohort's columns share most of their days
def _readings(text: str) -> dict[str, Reading]:
    """The days of the calendar that a text can mean, by order; `any` where the form itself is plain."""
    text = _WEEKDAY.sub("", text.strip().lower())
    possible: dict[str, Reading] = {}
    if match := _PARTS.fullmatch(text) or _COMPACT.fullmatch(text):
        first, second, third = match.groups()
        possible = {
            "dmy": (third, int(second), int(first)),
            "mdy": (third, int(first), int(second)),
            "ymd": (first, int(second), int(third)),
        }
        if len(first) == 4:
            possible = {"any": possible["ymd"]}
    elif match := _DAY_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text) or _YEAR_FIRST.fullmatch(text):
        possible = {"any": (match["year"], _MONTHS.get(match["month"], 0), int(match["day"]))}
    return {order: reading for order, reading in possible.items() if _exists(*reading)}


def _exists(year: str, month: int, day: int) -> bool:
    try:
        date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    except ValueError:
        return False
    return len(year) in (2, 4)


def _chosen(possible: dict[str, Reading], orders: Set[str]) -> Reading:
    if len(orders) == 1 and "any" not in possible:
        (order,) = orders
        if order not in possible:
            raise ValueError(f"expected a date in the order {order}")
        return possible[order]
    if len(set(possible.values())) > 1:
        raise ValueError(_AMBIGUOUS)
    return next(iter(possible.values()))


def _date(reading: Reading, read: ReadSettings) -> date:
    written, month, day = reading
    year = int(written)
    if len(written) == 2:
        if read.latest_year is None:
            raise ValueError(_SHORT_YEAR)
        year = read.latest_year - (read.latest_year - year) % 100
    return date(year, month, day)


def _counted(text: str, read: ReadSettings) -> date:
    if not (match := re.fullmatch(r"(-?[0-9]{1,6})([.,][0-9]*)?", text)):
        raise ValueError(NOT_A_DATE)
    if read.date_origin is None:
        raise ValueError(_SERIAL)
    try:
        return read.date_origin.date + timedelta(int(match[1]))
    except OverflowError:
        raise ValueError(OUT_OF_RANGE) from None


def days_between(start: DateArray, end: DateArray) -> FloatArray:
    return np.asarray((end - start) / np.timedelta64(1, "D"), dtype=np.float64)


def age_on(birth: DateArray, day: DateArray) -> FloatArray:
    """Completed years plus the fraction of the current one, which is a whole number on a birthday."""
    month = birth.astype("datetime64[M]")
    into_month = birth - month.astype("datetime64[D]")

    def birthday(age: NDArray[np.timedelta64]) -> DateArray:
        return np.asarray((month + age).astype("datetime64[D]") + into_month)

    year = np.timedelta64(1, "Y")
    years = day.astype("datetime64[Y]") - birth.astype("datetime64[Y]")
    years = np.where(birthday(years) > day, years - year, years)
    last = birthday(years)
    return np.asarray(years / year + days_between(last, day) / days_between(last, birthday(years + year)))
