"""The table of raw against mapped codes, by which a reader can check a study's mapping."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from riskbench.columns import IntArray
from riskbench.data.mapping import MappedColumns
from riskbench.data.spelling import code_key, is_number, positions

MOST_CODES = 12


def code_table(columns: MappedColumns, rows: IntArray) -> pd.DataFrame:
    """For each input that the study recodes and uses."""
    records = [
        (name, columns.settings.inputs[name].column or name, *counted)
        for name in columns.in_use
        for counted in _counted(columns, name, rows)
    ]
    frame = pd.DataFrame(records, columns=["input", "column", "raw", "mapped", "n"])
    return frame.groupby(["input", "column", "raw", "mapped"], sort=False, as_index=False)[["n"]].sum()


def _counted(columns: MappedColumns, name: str, rows: IntArray) -> Iterator[tuple[str, str, int]]:
    source = columns.settings.inputs[name]
    if source.value is not None:
        yield "(constant)", source.value, len(rows)
    if not (source.codes or source.missing):
        return
    raw = columns.uncoded(name).spelled_as(source.codes).distinct[rows]
    mapped = columns.cells(name)
    found, first, counts = np.unique(raw.codes, return_index=True, return_counts=True)
    texts = [raw.levels[code] if code >= 0 else "" for code in found]
    named = positions(texts, [*source.codes, *source.missing])
    values = mapped.spelled(mapped.values.iloc[rows[first]]).labels()
    # A measured value may belong to one person alone, so only codes are shown.
    measured = len(texts) > MOST_CODES or any(
        text.count(".") and is_number(text) for text in map(code_key, texts)
    )
    for index in sorted(range(len(texts)), key=lambda index: (named[index] < 0, named[index], texts[index])):
        if mapped.is_missing(values[index]):
            yield texts[index] or "(empty)", "(unknown)", int(counts[index])
        elif measured and named[index] < 0:
            yield "(other values)", "(as written)", int(counts[index])
        else:
            yield texts[index] or "(empty)", values[index], int(counts[index])
