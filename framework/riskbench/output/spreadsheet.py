"""Tables as CSV in which users' text stays text when a spreadsheet opens it."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from riskbench.frames import TEXT

_ROWS_AT_ONCE = 100_000
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def csv_text(frame: pd.DataFrame) -> str:
    """Numbers keep every digit. Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    parts = [_lines([_cells(pd.Series([str(name)])) for name in frame.columns])]
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        block = frame.iloc[start : start + _ROWS_AT_ONCE]
        parts.append(_lines([_cells(column) for _, column in block.items()]))
    return "".join(parts)


def _cells(column: "pd.Series[str]") -> pa.Array:
    if column.dtype == object:
        column = column.astype(TEXT)
    values = pa.array(column, from_pandas=True)
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return pc.cast(values, pa.large_string()).fill_null("")
    encoded = pc.dictionary_encode(values)
    text = pc.cast(encoded.dictionary, pa.large_string())
    runs = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _NUMBER))
    text = pc.if_else(runs, _joined("", "'", text), text)
    quoted = _joined("", '"', pc.replace_substring(text, '"', '""'), '"')
    # A semicolon or a tab is quoted too, since some spreadsheets would start a new cell there.
    return (
        pc.if_else(pc.match_substring_regex(text, r'[",;\t\r\n]'), quoted, text)
        .take(encoded.indices)
        .fill_null("")
    )


def _joined(separator: str, *parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(
        *(
            pa.scalar(part, pa.large_string()) if isinstance(part, str) else part
            for part in (*parts, separator)
        )
    )


def _lines(columns: list[pa.Array]) -> str:
    lines = _joined("", _joined(",", *columns), "\n")
    whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return str(pc.binary_join(whole, pa.scalar("", pa.large_string()))[0].as_py())
