"""Dates and lengths of time, as settings write them."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Literal, Self, TypeAlias

from attrs import frozen

from riskbench.config.printed import parse_number
from riskbench.config.tree import Place

TimeUnit: TypeAlias = Literal["years", "months", "days"]
PER_YEAR: Mapping[str, float] = {"years": 1.0, "months": 12.0, "days": 365.25}
MAX_HORIZON = 120


@frozen
class Day:
    date: date

    @classmethod
    def from_place(cls, place: Place) -> Self:
        text = str(place.node.value)
        try:
            return cls(date.fromisoformat(text.strip()))
        except ValueError:
            raise ValueError(f"found {text[:40]!r}, expected a date such as 2010-12-31") from None


@frozen
class Duration:
    years: float

    @classmethod
    def from_place(cls, place: Place) -> Self:
        text = str(place.node.value)
        if not (match := re.fullmatch(r"([\d.]+) *(year|month|day)s?", text.strip().lower())):
            raise ValueError(f"found {text[:40]!r}, expected a length such as 90 days, 3 months or 1 year")
        return cls(parse_number(match[1]) / PER_YEAR[f"{match[2]}s"])
