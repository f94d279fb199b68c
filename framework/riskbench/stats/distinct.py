"""Finds the distinct rows of some columns, so that work is done once for people who are alike."""

from collections.abc import Iterable

import numpy as np

from riskbench.columns import Categories, Column, IntArray


def distinct(columns: Iterable[Column], size: int) -> tuple[IntArray, IntArray]:
    """One row of each kind, and each row's kind."""
    kinds: IntArray = np.zeros(size, dtype=np.int64)
    count = 1
    for column in columns:
        codes, span = _codes(column)
        if count * span > 2**62:
            kinds, count = _renumbered(kinds, count)
        kinds, count = kinds * span + codes, count * span
    kinds, count = _renumbered(kinds, count)
    rows = np.empty(count, dtype=np.int64)
    rows[kinds] = np.arange(size)
    return rows, kinds


def _codes(column: Column) -> tuple[IntArray, int]:
    if isinstance(column, Categories):
        return column.codes + np.int64(1), len(column.levels) + 1
    shifted = np.where(np.isnan(column), -1, column)
    whole = shifted.clip(-1, 255).astype(np.int64)
    if np.array_equal(whole, shifted) and not np.any(column == -1):
        return whole + 1, int(whole.max(initial=0)) + 2
    values, codes = np.unique(column, return_inverse=True)
    return codes, len(values)


def _renumbered(kinds: IntArray, count: int) -> tuple[IntArray, int]:
    """Consecutive codes, found without sorting where the possible codes are few."""
    if count > 8 * len(kinds):
        values, codes = np.unique(kinds, return_inverse=True)
        return codes, len(values)
    seen = np.zeros(count, dtype=bool)
    seen[kinds] = True
    return (np.cumsum(seen) - 1)[kinds], int(seen.sum())
