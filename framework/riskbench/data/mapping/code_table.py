"""The table of raw against mapped codes, by which a reader can check a study's mapping."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench.columns import BoolArray, FloatArray, IntArray
from riskbench.data.faults import Faults
from riskbench.data.mapping.columns import MappedColumns
from riskbench.parsing.spelling import is_number, positions

MOST_CODES = 12

_OTHERS = ("(other values)", "(as written)")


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
    written, mapped = columns.uncoded(name).spelled_as(source.codes), columns.cells(name)
    measured = np.zeros(len(rows), dtype=bool)
    if not any(map(is_number, source.codes)):
        measured = _measurements(evolve(written, missing=source.missing).numbers(Faults())[rows])
    rows = rows[~measured]
    raw = written.spelled(written.values.iloc[rows])
    found, first, counts = np.unique(raw.codes, return_index=True, return_counts=True)
    texts = [raw.levels[code] if code >= 0 else "" for code in found]
    named = positions(texts, [*source.codes, *source.missing])
    values = mapped.spelled(mapped.values.iloc[rows[first]]).labels()
    for index in sorted(range(len(texts)), key=lambda index: (named[index] < 0, named[index], texts[index])):
        if mapped.is_missing(values[index]):
            yield texts[index] or "(empty)", "(unknown)", int(counts[index])
        elif len(texts) > MOST_CODES and named[index] < 0 and not source.codes:
            yield *_OTHERS, int(counts[index])
        else:
            yield texts[index] or "(empty)", values[index], int(counts[index])
    if measured.any():
        yield *_OTHERS, int(measured.sum())


def _measurements(values: FloatArray) -> BoolArray:
    """A measured value may belong to one person alone, so only a few whole numbers are shown as codes."""
    known = ~np.isnan(values)
    distinct = pd.unique(values[known])
    return known & bool(len(distinct) > MOST_CODES or (distinct != np.round(distinct)).any())
