"""Numbers as papers print them: with U+2212 for minus, a number of digits, and an interval."""

import re
from decimal import Decimal
from typing import Self

from attrs import frozen

MAX_NUMBER_LENGTH = 100
LARGEST = 1e100  # so that a cube does not overflow
TRUTH = {"yes": True, "true": True, "no": False, "false": False}

_TYPOGRAPHY = str.maketrans("−–—\u2010\u2011·", "-----.")
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_PLAIN = re.compile(_NUMBER)
_WITH_INTERVAL = re.compile(
    rf"({_NUMBER})\s*[(\[]\s*(?:\d\d ?% ?Cr?I[,:]?\s*)?({_NUMBER})\s*(?:to|[,;-])\s*({_NUMBER})\s*[)\]]"
)
_COUNT_AND_PERCENTAGE = re.compile(r"(\d+) ?\([\d.·]+ ?%?\)")
_IN_FORMULA = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]*`|[^\W\d]\w*|((?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
)


def numbers_in(formula: str) -> list[re.Match[str]]:
    """The numbers of a formula, without their signs. Digits in a name or in quotes do not count."""
    return [match for match in _IN_FORMULA.finditer(formula) if match[1]]


def parse_number(text: str) -> float:
    plain = _plain(text)
    if len(plain) <= MAX_NUMBER_LENGTH and _PLAIN.fullmatch(plain) and abs(value := float(plain)) <= LARGEST:
        return value
    commas = ", without commas" if "," in text else ""
    raise ValueError(f"found {text.strip()[:40]!r}, expected a number such as 12, 0.25 or 1e-5{commas}")


def parse_share(text: str) -> float:
    """A cell of a table of characteristics: `820`, `820 (41.0%)`, which is its count, or `41.0%`."""
    if both := _COUNT_AND_PERCENTAGE.fullmatch(text):
        return parse_number(both[1])
    return parse_number(text.removesuffix("%"))


def _plain(text: str) -> str:
    return text.strip().translate(_TYPOGRAPHY)


@frozen
class Printed:
    """A number, with the largest error that rounding to its printed digits can cause."""

    value: float
    rounding: float = 0.0

    @classmethod
    def from_text(cls, text: str) -> Self:
        value = parse_number(text)
        exponent = int(Decimal(_plain(text)).as_tuple().exponent)
        return cls(value, 0.5 * 10.0 ** min(exponent, 300))


@frozen
class Estimate:
    """A number with an optional confidence interval: `1.89`, or `1.89 (1.73 to 2.06)`."""

    value: float
    lower: float | None = None
    upper: float | None = None
    text: str = ""

    @classmethod
    def from_text(cls, text: str) -> Self:
        plain = _plain(text)
        if re.fullmatch(r"0\d+", plain):
            raise ValueError(f"found {text[:60]!r}, the end of a number cut at a comma; use a decimal point")
        if len(plain) < 4 * MAX_NUMBER_LENGTH and (match := _WITH_INTERVAL.fullmatch(plain)):
            value, lower, upper = map(parse_number, match.groups())
            return cls(value, lower, upper, text)
        try:
            return cls(parse_number(text), text=text)
        except ValueError:
            raise ValueError(
                f"found {text[:60]!r}, expected a number such as 1.89 or 1.89 (1.73 to 2.06)"
            ) from None
