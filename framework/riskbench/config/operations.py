"""What expressions can do to numbers, categories and dates. Each operation carries unknowns through."""

import ast
import re
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from riskbench.columns import Categories
from riskbench.config.printed import TRUTH
from riskbench.errors import choices

ARITHMETIC: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
}
COMPARISONS: dict[type, Any] = {
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}


def as_numbers(value: Any) -> Any:
    if isinstance(value, str):
        if value.lower() not in TRUTH:
            raise ValueError(f"found the text {value!r} where a number is needed")
        return np.float64(TRUTH[value.lower()])
    if isinstance(value, Categories):
        if not all(level.lower() in TRUTH for level in value.levels):
            shown = ", ".join(value.levels[:5])
            raise ValueError(f"found a category ({shown}) where a number is needed; compare it with == or in")
        return value.lookup(TRUTH[level.lower()] for level in value.levels)
    if _is_date(value):
        raise ValueError("found a date where a number is needed; use year(...), or subtract another date")
    return value


def as_categories(value: Any) -> Categories:
    if isinstance(value, str):
        return Categories(np.zeros(1, dtype=np.int32), (value,))
    if not isinstance(value, Categories):
        raise ValueError("text and numbers cannot be mixed")
    return value


def arithmetic(operator: type, left: Any, right: Any) -> Any:
    if operator is ast.Sub and (_is_date(left) or _is_date(right)):
        return _days(left) - _days(right)
    left, right = as_numbers(left), as_numbers(right)
    result = ARITHMETIC[operator](left, right)
    # NaN ** 0 and 1 ** NaN are 1 in floating point.
    return _unless(np.isnan(left) | np.isnan(right), result) if operator is ast.Pow else result


def compare(operator: type, left: Any, right: Any, strict: bool) -> Any:
    if _is_date(left) or _is_date(right):
        left, right = _days(left), _days(right)
    elif isinstance(left, Categories) or isinstance(right, Categories):
        if operator not in (ast.Eq, ast.NotEq):
            as_numbers(left if isinstance(left, Categories) else right)
            raise ValueError("categories have no order; compare them with ==, != or in")
        same = (
            _same_level(left, right, strict)
            if isinstance(left, Categories)
            else _same_level(right, left, strict)
        )
        return same if operator is ast.Eq else 1 - same
    left, right = as_numbers(left), as_numbers(right)
    return _unless(np.isnan(left) | np.isnan(right), COMPARISONS[operator](left, right))


def truth(value: Any) -> Any:
    return np.abs(np.sign(as_numbers(value)))


def all_of(values: list[Any]) -> Any:
    """False if any is false, even where others are unknown."""
    truths = [truth(value) for value in values]
    return reduce(lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b), truths)


def any_of(values: list[Any]) -> Any:
    return 1 - all_of([1 - truth(value) for value in values])


def choose(condition: Any, if_true: Any, if_false: Any) -> Any:
    holds = truth(condition)
    if isinstance(if_true, str | Categories) or isinstance(if_false, str | Categories):
        first, second = as_categories(if_true), as_categories(if_false)
        return Categories(np.where(holds == 1, first.codes, -1), first.levels).otherwise(
            Categories(np.where(holds == 0, second.codes, -1), second.levels)
        )
    return _unless(np.isnan(holds), np.where(holds == 1, as_numbers(if_true), as_numbers(if_false)))


def _same_level(column: Categories, other: Any, strict: bool) -> Any:
    names = [level.casefold() for level in column.levels]
    if isinstance(other, Categories):
        code = {name: index for index, name in enumerate(names)}
        mine = column.lookup(code[name] for name in names)
        theirs = other.lookup(code.get(level.casefold(), -1) for level in other.levels)
        return _unless(np.isnan(mine + theirs), mine == theirs)
    if isinstance(other, str):
        spellings = {other.casefold()}
    elif np.ndim(other) == 0:
        spellings = {f"{other:.15g}", *(word for word, number in TRUTH.items() if number == other)}
    else:
        raise ValueError("a category cannot be compared with a column of numbers")
    if strict and spellings.isdisjoint(names):
        raise ValueError(f"there is no level {str(other)!r}; {choices(str(other), column.levels)}")
    return column.lookup(name in spellings for name in names)


def _unless(unknown: Any, values: Any) -> Any:
    return np.where(unknown, np.nan, values)


def _is_date(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "M"


def _days(value: Any) -> Any:
    if isinstance(value, str) and len(value) == len("2010-12-31"):
        value = np.array(value, dtype="datetime64[D]")
    if not _is_date(value):
        raise ValueError("a date goes with another date column, or with a quoted date such as '2010-12-31'")
    return (value - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def _year(dates: Any) -> Any:
    if not _is_date(dates):
        raise ValueError("year(...) needs a column of dates")
    return _unless(np.isnat(dates), dates.astype("datetime64[Y]").astype(np.float64) + 1970)


def _known(value: Any) -> Any:
    if isinstance(value, str | Categories):
        return (as_categories(value).codes >= 0).astype(np.float64)
    return np.where(np.isnan(value), 0.0, 1.0)


def _fill(*values: Any) -> Any:
    return reduce(lambda first, second: choose(_known(first), first, second), values)


def have_prefix(codes: Iterable[str], prefixes: Iterable[str]) -> list[bool]:
    """Letter case, dots and spaces are ignored. A prefix such as I20-I25 is a range."""
    ranges = []
    for prefix in map(_bare, prefixes):
        low, _, high = prefix.partition("-")
        ranges += [(prefix, prefix), (low, high)] if len(low) == len(high) else [(prefix, prefix)]
    return [
        any(len(code) >= len(low) and low <= code[: len(low)] <= high for low, high in ranges)
        for code in map(_bare, codes)
    ]


def _bare(code: str) -> str:
    return "".join(code.replace(".", "").replace("–", "-").split()).casefold()


def _starts_with(codes: Any, *prefixes: Any) -> Any:
    if not isinstance(codes, Categories) or not all(isinstance(prefix, str) for prefix in prefixes):
        raise ValueError(
            'starts_with takes a column of codes and quoted prefixes, as in starts_with(icd, "I21")'
        )
    for prefix in prefixes:
        if not re.fullmatch(r"[^*%,;|]+", _bare(prefix)):
            raise ValueError(f'found {prefix!r}, expected prefixes without wildcards, as in "I21", "I22"')
    return codes.lookup(have_prefix(codes.levels, prefixes))


def _numeric(function: Any) -> Callable[..., Any]:
    return lambda *values: function(*map(as_numbers, values))


# name: (fewest arguments, most arguments, function)
FUNCTIONS: dict[str, tuple[int, int, Callable[..., Any]]] = {
    "abs": (1, 1, _numeric(np.abs)),
    "exp": (1, 1, _numeric(np.exp)),
    "fill": (2, 100, _fill),
    "floor": (1, 1, _numeric(np.floor)),
    "known": (1, 1, _known),
    "log": (1, 1, _numeric(np.log)),
    "log10": (1, 1, _numeric(np.log10)),
    "max": (2, 100, _numeric(lambda *values: reduce(np.maximum, values))),
    "min": (2, 100, _numeric(lambda *values: reduce(np.minimum, values))),
    "sqrt": (1, 1, _numeric(np.sqrt)),
    "starts_with": (2, 100, _starts_with),
    "unknown": (1, 1, lambda value: 1 - _known(value)),
    "year": (1, 1, _year),
}
