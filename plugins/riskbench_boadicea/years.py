"""Calendar time as numbers: a whole number is a year, and a fraction is a date.

Every year has the 366 places of a leap year, so that anniversaries are a whole number of years apart.
"""

import numpy as np
from numpy.typing import NDArray

from riskbench.toolkit import BoolArray, FloatArray

_MONTH_STARTS = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30])
_PLACES = 366
_EPOCH = 1970
_DECIMALS = 9


def years_of(dates: NDArray[np.datetime64]) -> FloatArray:
    months = dates.astype("datetime64[M]")
    year, month = np.divmod(months.astype(np.int64), 12)
    place = _MONTH_STARTS[month] + (dates - months) / np.timedelta64(1, "D")
    return np.asarray(_EPOCH + year + (place + 0.5) / _PLACES)


def dates_of(years: FloatArray) -> NDArray[np.datetime64]:
    """A whole year gives 1 July."""
    place = np.where(is_date(years), years % 1 * _PLACES, _MONTH_STARTS[6]).astype(int)
    month = np.searchsorted(_MONTH_STARTS, place, side="right") - 1
    months = (12 * (years.astype(int) - _EPOCH) + month).astype("datetime64[M]")
    return np.asarray(months + (place - _MONTH_STARTS[month]).astype("timedelta64[D]"))


def is_date(years: FloatArray) -> BoolArray:
    return np.greater(years % 1, 0)


def between(start: FloatArray, end: FloatArray) -> FloatArray:
    return np.round(end - start, _DECIMALS)


def age_at(when: FloatArray, born: FloatArray) -> FloatArray:
    """With only a year of birth, the age on that year's birthday."""
    return between(born, np.where(is_date(born), when, np.floor(when)))


def surely_before(when: FloatArray, limit: FloatArray) -> BoolArray:
    """Whether each time surely precedes the limit. A whole year or age lasts until the next."""
    return np.where(is_date(when), when < limit, when + 1 <= limit)
