"""Numbers from text, with a decimal point or a decimal comma."""

from collections.abc import Callable, Set
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riskbench.columns import BoolArray, FloatArray

SAMPLE = 1000

_MARKS = {"point": (".", ","), "comma": (",", ".")}


def parse_numbers(
    text: Any, decimal: str | None, file_marks: Callable[[], Set[str]]
) -> tuple[FloatArray, BoolArray, set[str]]:
    """The numbers in an Arrow array of text, NaN elsewhere; which cells are ambiguous; and the marks taken.

    1,234 and 1.234 can each be read in two ways. Without `decimal`, their mark is taken as a decimal one
    only where the column, or else the file, shows it to be, and as grouping thousands only beside a
    value such as 1,234.5.
    """
    with suppress(pa.ArrowInvalid):
        marks = {decimal} if decimal else marks_in(text[:SAMPLE])
        if (values := _cast_if_plain(text, marks)) is not None:
            return values, np.zeros(len(text), dtype=bool), marks
    distinct = pc.unique(text)
    codes = np.asarray(pc.index_in(text, distinct))
    if decimal:
        return _reading(distinct, decimal)[codes], np.zeros(len(text), dtype=bool), {decimal}
    point, comma = _reading(distinct, "point"), _reading(distinct, "comma")
    values, ambiguous = _settled(distinct, point, comma, file_marks)
    marks = _marks(np.where(values == point, point, np.nan), np.where(values == comma, comma, np.nan))
    return values[codes], ambiguous[codes], marks


def widened(single: Any) -> FloatArray:
    """float32 to float64 through its shortest decimal form, so that 0.03 still meets a cut at 0.03."""
    return _floats(pa.array(single, pa.float32(), from_pandas=True).cast(pa.string()))


def marks_in(text: Any) -> set[str]:
    """The decimal marks that some cell shows beyond doubt."""
    return _marks(_reading(text, "point"), _reading(text, "comma"))


def _cast_if_plain(text: Any, marks: Set[str]) -> FloatArray | None:
    """A fast path for a column whose first cells show its decimal mark. None if it does not apply."""
    if pc.any(absent := pc.equal(text, "NA")).as_py():
        text = pc.if_else(absent, None, text)
    if marks == {"point"}:
        return _floats(text)
    if pc.any(pc.match_substring(text, ".")).as_py():
        return None
    return _floats(pc.replace_substring(text, ",", ".") if marks == {"comma"} else text)


def _settled(
    text: Any, point: FloatArray, comma: FloatArray, file_marks: Callable[[], Set[str]]
) -> tuple[FloatArray, BoolArray]:
    """Chooses between each text's two readings."""
    values = np.where(np.isnan(point), comma, point)
    ambiguous = (point < comma) | (point > comma)
    if ambiguous.any():
        has_point = np.abs(point) < np.abs(comma)
        own = _marks(point, comma)
        marks = own or file_marks()
        # Beside whole numbers such as 365, 1.234 may well be a count of days.
        beside_hundreds = not own and (np.abs(point[point == comma]) >= 100).any()
        both_marks = np.asarray(pc.match_substring_regex(text, "[.,].*[.,]").fill_null(False))
        if len(own) == 1 and _marks(point[both_marks], comma[both_marks]):
            return point if own == {"point"} else comma, np.zeros_like(ambiguous)
        if marks == {"comma"}:
            values = np.where(ambiguous, comma, values)
            ambiguous &= has_point
        elif "comma" not in marks and not beside_hundreds:
            ambiguous &= ~has_point
    return np.where(ambiguous, np.nan, values), ambiguous


def _marks(point: FloatArray, comma: FloatArray) -> set[str]:
    shown = {"point": np.isnan(comma) & ~np.isnan(point), "comma": np.isnan(point) & ~np.isnan(comma)}
    return {mark for mark, cells in shown.items() if cells.any()}


def _reading(text: Any, decimal: str) -> FloatArray:
    mark, group = _MARKS[decimal]
    text = pc.replace_substring(pc.utf8_trim_whitespace(text), "−", "-")
    spacer = f"[{group} '\u2019\xa0\u202f]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({spacer}\d{{3}})+)"
    valid = pc.match_substring_regex(
        text, rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,3}})?$"
    )
    plain = pc.replace_substring_regex(pc.if_else(valid, text, None), spacer, "")
    return _floats(pc.replace_substring(plain, mark, "."))


def _floats(text: Any) -> FloatArray:
    return np.asarray(pc.cast(text, pa.float64()), dtype=np.float64)
