"""Columns of other libraries' frames, as the few pandas types that the rest of the package reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.frames import TEXT

DAY = 86_400

_CALENDAR = np.array(["0001-01-01", "10000-01-01"], dtype="datetime64[s]").astype(np.int64)
# Beside an empty cell, pandas would round long ids to floating point.
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype(), pa.bool_(): pd.BooleanDtype()}


@frozen
class Unreadable:
    """Fills a column that could not be read, so that only a study that uses the column is stopped."""

    reason: str

    def column(self, size: int) -> "pd.Series[Any]":
        return pd.Series(pd.Categorical.from_codes(np.zeros(size, np.int8), pd.Index([self], dtype=object)))

    @staticmethod
    def of(values: "pd.Series[Any]") -> "Unreadable | None":
        levels = values.dtype.categories[:1] if isinstance(values.dtype, pd.CategoricalDtype) else ()
        return next((level for level in levels if isinstance(level, Unreadable)), None)


NESTED = Unreadable("each cell holds several values; make a column with one value in each row")


def frame_of(names: Sequence[str], columns: Sequence["pd.Series[Any]"]) -> pd.DataFrame:
    """Names may repeat. Rows are numbered from 1."""
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    # In pandas 2.3, set_axis would copy every column.
    frame.columns, frame.index = pd.Index(names), pd.RangeIndex(1, len(frame) + 1, name="row")
    return frame


def dates_of(seconds: FloatArray) -> "pd.Series[Any]":
    """From seconds since 1970. A value outside the calendar makes the column text, and stays a number."""
    inside = (seconds >= _CALENDAR[0]) & (seconds < _CALENDAR[1])
    moments = np.floor(np.where(inside, seconds, 0)).astype(np.int64).astype("datetime64[s]")
    if (inside | np.isnan(seconds)).all():
        return pd.Series(np.where(inside, moments, np.datetime64("NaT", "s")))
    texts = np.where(inside, moments.astype("datetime64[D]").astype(str), np.char.mod("%e", seconds / DAY))
    return pd.Series(texts, dtype=TEXT).mask(np.isnan(seconds))


def durations_of(seconds: FloatArray) -> "pd.Series[Any]":
    if (np.abs(seconds) > _CALENDAR[1]).any():
        return Unreadable("it holds a duration of thousands of years; store it as a number").column(
            len(seconds)
        )
    return pd.Series(np.round(seconds * 1e6).astype("timedelta64[us]"))


def categories_of(codes: Any, levels: "pd.Series[Any]") -> "pd.Series[Any]":
    """The code -1 is unknown. Levels may repeat or be unknown themselves."""
    merged, distinct = pd.factorize(levels)
    return pd.Series(pd.Categorical.from_codes(np.append(merged, -1)[codes], distinct))


def from_arrow(table: Any) -> pd.DataFrame:
    return frame_of(table.column_names, [_from_arrow(column) for column in table.columns])


def from_pandas(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index becomes columns, bytes become text, and a column of lists is `Unreadable`."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame.copy(deep=False)
    frame.index = pd.RangeIndex(len(frame))
    return frame_of(list(frame.columns), [_from_pandas(column) for _, column in frame.items()])


def _from_pandas(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.ArrowDtype):
        return _from_arrow(pa.chunked_array(pa.array(column)))
    kind = pd.api.types.infer_dtype(column) if column.dtype == object else None
    if kind == "string":
        return column.astype(TEXT)
    if kind not in ("bytes", "mixed", "mixed-integer"):
        return column
    if any(map(pd.api.types.is_list_like, column)):
        return NESTED.column(len(column))
    return column.map(lambda cell: cell.decode(errors="replace") if isinstance(cell, bytes) else cell)


def _from_arrow(column: Any) -> "pd.Series[Any]":
    if pa.types.is_nested(column.type):
        return NESTED.column(len(column))
    try:
        return _converted(column)
    except (pa.ArrowException, ValueError, KeyError, OverflowError) as error:
        return Unreadable(f"its type, {column.type}, cannot be read ({error})").column(len(column))


def _converted(column: Any) -> "pd.Series[Any]":
    kind = column.type
    if pa.types.is_dictionary(kind):
        array = column.combine_chunks()
        codes = np.asarray(array.indices.cast(pa.int64()).fill_null(-1))
        return categories_of(codes, _from_arrow(pa.chunked_array([array.dictionary])))
    if pa.types.is_date(kind):
        return dates_of(np.asarray(column.cast(pa.timestamp("s")).cast(pa.int64()), dtype=np.float64))
    if pa.types.is_decimal(kind) and kind.scale > 0:
        column = column.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_float16(kind) or pa.types.is_null(kind):
        column = column.cast(pa.float32())
    elif isinstance(kind, pa.BaseExtensionType):
        return _from_pandas(pd.Series(column.to_pylist(), dtype=object))
    elif pa.types.is_time(kind) or not pa.types.is_primitive(kind):
        column = column.cast(pa.large_string())
        # Arrow leaves the text of a file unchecked, and would fail on it later.
        column.validate(full=True)
        return pd.Series(column.to_pandas(types_mapper={pa.large_string(): TEXT}.get))
    return pd.Series(column.to_pandas(types_mapper=_NULLABLE.get if column.null_count else None))
