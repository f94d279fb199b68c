"""Numbers as papers print them: with U+2212 for minus, a number of digits, and an interval."""

import math
import re
from decimal import Decimal
from typing import Self

from attrs import frozen

_NUMBER = r"[-+−–]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d{1,3})?"
_WITH_INTERVAL = re.compile(rf"({_NUMBER})\s*[(\[]\s*({_NUMBER})\s*(?:to|,|;|–|-)\s*({_NUMBER})\s*[)\]]")
_MINUS = str.maketrans("−–", "--")
MAX_NUMBER_LENGTH = 100


def parse_number(text: str) -> float:
    text = text.strip()
    if len(text) <= MAX_NUMBER_LENGTH and re.fullmatch(_NUMBER, text):
        value = float(text.translate(_MINUS))
        if math.isfinite(value):
            return value
    raise ValueError(f"found {text[:40]!r}, expected a number such as 12, 0.25 or 1e-5")


@frozen
class Printed:
    """A number that knows how far rounding may have moved it."""

    value: float
    rounding: float = 0.0

    @classmethod
    def from_text(cls, text: str) -> Self:
        value = parse_number(text)
        exponent = int(Decimal(text.strip().translate(_MINUS)).as_tuple().exponent)
        return cls(value, 0.5 * 10.0 ** min(exponent, 300))


@frozen
class Estimate:
    """A number with an optional interval: `1.89`, or `1.89 (1.73 to 2.06)`."""

    value: float
    lower: float | None = None
    upper: float | None = None
    text: str = ""

    @classmethod
    def from_text(cls, text: str) -> Self:
        if match := _WITH_INTERVAL.fullmatch(text.strip()[: 4 * MAX_NUMBER_LENGTH]):
            value, lower, upper = map(parse_number, match.groups())
            return cls(value, lower, upper, text)
        try:
            return cls(parse_number(text), text=text)
        except ValueError:
            raise ValueError(
                f"found {text[:60]!r}, expected a number such as 1.89 or 1.89 (1.73 to 2.06)"
            ) from None
