"""Stata, SAS and SPSS store a date as a number, and only its display format says what the number counts."""

import re
from typing import Any

import numpy as np
import pandas as pd

from riskbench.columns import FloatArray
from riskbench.data.conversion import DAY, Unreadable, dates_of, durations_of

PERIODS_IN_YEAR = {"week": 52, "month": 12, "quarter": 4, "half-year": 2, "year": 1}

_WIDTH = r"[0-9]*\.?[0-9]*"
_FORMATS = {
    "stata": {
        "day": "%-?t?d.*",
        "millisecond": "%-?tc.*",
        "week": "%-?tw.*",
        "month": "%-?tm.*",
        "quarter": "%-?tq.*",
        "half-year": "%-?th.*",
        "year": "%-?ty.*",
        "business day": "%-?tb.*",
    },
    "sas": {
        "day": (
            "(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|DATE|DAY|DOWNAME|JULDAY|JULIAN|PDJUL[GI]|MONNAME"
            "|MONTH|MONYY|YYMON|QTRR?|YEAR|WEEKDAY|(YY)?WEEK[UVW]|(WEEK|WORD)DAT[EX]|NENGO|MINGUO|H(EB)?DATE"
            "|(B|E|IS)8601DA|NLDATE[A-Z]*|[A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)"
        ),
        "second": (
            "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WEEKV|WKDATX|YEAR|YYQC)|(B|E|IS)8601(D[NTXZ]|LX)"
            "|NLDATM[A-Z]*|[A-Z]{3}DFDT"
        ),
        "duration": "TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|(B|E|IS)8601(T[MXZ]|LZ)|NLTIME|NLTIMAP",
    },
    "spss": {"second": "[AEJS]?DATE|QYR|MOYR|WKYR|DATETIME|YMDHMS", "duration": "[DM]?TIME"},
}
_ORIGINS = {"stata": "1960-01-01", "sas": "1960-01-01", "spss": "1582-10-14"}


def stored_unit(program: str, display_format: str | None) -> str | None:
    """What a column with this format counts, or None for plain numbers."""
    for unit, names in _FORMATS[program].items():
        if re.fullmatch(f"({names}){_WIDTH}", display_format or "", re.IGNORECASE):
            return unit
    return None


def stored_dates(counts: FloatArray, unit: str, program: str) -> "pd.Series[Any]":
    """A week, month or longer period gives its first day, as Stata's own conversions do."""
    if unit == "business day":
        reason = "it counts the days of a business calendar; convert it in Stata with dofb()"
        return Unreadable(reason).column(len(counts))
    if unit == "duration":
        return durations_of(counts)
    with np.errstate(over="ignore"):
        if unit in PERIODS_IN_YEAR:
            return dates_of(_first_days(counts - 1960 if unit == "year" else counts, unit) * DAY)
        seconds = counts / 1000 if unit == "millisecond" else counts * DAY if unit == "day" else counts
    seconds = seconds + _seconds(_ORIGINS[program])
    return dates_of(_from_sas_calendar(seconds) if program == "sas" else seconds)


def _seconds(day: str) -> int:
    return int(np.datetime64(day, "s").astype(np.int64))


def _from_sas_calendar(seconds: FloatArray) -> FloatArray:
    """SAS has no 29 February in 4000 or 8000, which moves its code for no date, 31DEC9999, by two days.

    Other programs write SAS files by the usual calendar, so their last day stays the last.
    """
    skipped = np.searchsorted([_seconds("4000-02-29"), _seconds("8000-02-28")], seconds, side="right")
    last = _seconds("9999-12-31")
    return np.maximum(seconds, np.minimum(seconds + skipped * DAY, last))


def _first_days(periods: FloatArray, unit: str) -> FloatArray:
    """From periods since 1960 to days since 1970. What is unknown or absurd stays as it is."""
    usable = np.abs(periods) < 1e9
    years, within = np.divmod(np.floor(np.where(usable, periods, 0)).astype(np.int64), PERIODS_IN_YEAR[unit])
    months, days = (0, 7 * within) if unit == "week" else (within * 12 // PERIODS_IN_YEAR[unit], 0)
    first = (np.datetime64("1960-01") + (12 * years + months).astype("timedelta64[M]")).astype(
        "datetime64[D]"
    )
    return np.where(usable, first.astype(np.int64) + days, periods)
