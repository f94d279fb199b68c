"""Finds the distinct rows of some columns, so that work is done once for people who are alike."""

from collections.abc import Iterable

import numpy as np

from riskbench.columns import Categories, Column, IntArray


def distinct(columns: Iterable[Column], size: int) -> tuple[IntArray, IntArray]:
    """One row with each covariate pattern, and each row's pattern."""
    patterns: IntArray = np.zeros(size, dtype=np.int64)
    count = 1
    for column in columns:
        codes, span = _codes(column)
        if count * span > 2**62:
            patterns, count = _renumbered(patterns, count)
        patterns, count = patterns * span + codes, count * span
    patterns, count = _renumbered(patterns, count)
    rows = np.empty(count, dtype=np.int64)
    rows[patterns] = np.arange(size)
    return rows, patterns


def _codes(column: Column) -> tuple[IntArray, int]:
    if isinstance(column, Categories):
        return column.codes + np.int64(1), len(column.levels) + 1
    shifted = np.where(np.isnan(column), -1, column)
    whole = shifted.clip(-1, 255).astype(np.int64)
    if np.array_equal(whole, shifted) and not np.any(column == -1):
        return whole + 1, int(whole.max(initial=0)) + 2
    values, codes = np.unique(column, return_inverse=True)
    return codes, len(values)


def _renumbered(patterns: IntArray, count: int) -> tuple[IntArray, int]:
    """Consecutive codes, found without sorting where the possible codes are few."""
    if count > 8 * len(patterns):
        values, codes = np.unique(patterns, return_inverse=True)
        return codes, len(values)
    seen = np.zeros(count, dtype=bool)
    seen[patterns] = True
    return (np.cumsum(seen) - 1)[patterns], int(seen.sum())
