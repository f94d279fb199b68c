"""Marks on the values that riskbench imputed, so that a study never takes one for an observed value.

A table gains a column that holds what the cells were. A pedigree file has no room for a column or, in the
BOADICEA formats, a comment, so the person's name says it: `ann_imputed_Yob_BC1`.
"""

import json
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench import Categories, InputError, Table
from riskbench.toolkit import TEXT, BoolArray, RawColumns
from riskbench_boadicea.pedigree import CANCERS, TextArray

MARK_COLUMN = "cells_before_imputing"
_TITLES = dict(zip(("born", "age", *CANCERS), ("Yob", "Age", "BC1", "BC2", "OC", "PRO", "PAN"), strict=True))
_MARKED = re.compile(rf"(.+)_imputed((?:_(?:{'|'.join(_TITLES.values())}))+)")


def marked_names(names: TextArray, *filled: Mapping[str, BoolArray]) -> TextArray:
    marks = np.full(len(names), "", dtype=object)
    for field, title in _TITLES.items():
        if people := [each[field] for each in filled if field in each]:
            marks[np.any(people, axis=0)] += f"_{title}"
    return np.where(marks == "", names, names + "_imputed" + marks)


def read_marks(names: Categories) -> tuple[Categories, dict[str, BoolArray]]:
    """The names without their marks, and for each field the people who had its mark."""
    found = [_MARKED.fullmatch(name) if "_imputed_" in name else None for name in names.levels]
    if not any(found):
        return names, {}
    filled = {
        field: names.lookup([bool(mark and title in mark[2].split("_")) for mark in found], 0) > 0
        for field, title in _TITLES.items()
    }
    bare = [mark[1] if mark else name for mark, name in zip(found, names.levels, strict=True)]
    return Categories.of([*bare, None])[names.codes], filled


def filled_cells(raw: RawColumns) -> dict[str, dict[int, str]]:
    """By column and row, what each filled cell of a table held before."""
    cells: dict[str, dict[int, str]] = {}
    if MARK_COLUMN not in raw:
        return cells
    for row, mark in enumerate(raw[MARK_COLUMN].text().fillna("{}")):
        try:
            for column, before in json.loads(mark).items():
                cells.setdefault(column, {})[row] = str(before)
        except (ValueError, AttributeError):
            raise InputError(
                f"{raw.source}, column {MARK_COLUMN}, {raw.table.locate(np.array([row]))}: this is not as "
                "`riskbench pedigree impute` wrote it; use the table from before imputing"
            ) from None
    return cells


def mark_column(cells: Mapping[str, Mapping[int, str]], size: int) -> list[str]:
    """The inverse of `filled_cells`."""
    rows: dict[int, dict[str, str]] = {}
    for column, before in cells.items():
        for row, text in before.items():
            rows.setdefault(row, {})[column] = text
    return [json.dumps(rows[row], ensure_ascii=False) if row in rows else "" for row in range(size)]


def with_cells(table: Table, cells: Mapping[str, Mapping[int, str]]) -> Table:
    """The table with these texts in these columns and rows."""
    columns = {}
    for name, texts in cells.items():
        if name not in table.frame:
            raise InputError(
                f"the column {MARK_COLUMN} lists imputed values of {name!r}, and there is no such column; "
                "give it its name again, or use the table from before imputing"
            )
        values = table.frame[name].astype(TEXT).to_numpy(dtype=object, copy=True)
        values[list(texts)] = [text or None for text in texts.values()]
        columns[name] = pd.Series(values, index=table.frame.index, dtype=TEXT)
    return evolve(table, frame=table.frame.assign(**columns))
