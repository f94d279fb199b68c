"""Sums and orderings that give the same bits with any number of threads."""

from collections.abc import Iterator

import numpy as np

from riskbench.columns import BoolArray, FloatArray, IntArray


def dot(left: FloatArray, right: FloatArray | IntArray | BoolArray) -> float:
    # BLAS would split the sum among its threads, and so round differently from one machine to the next.
    return float(np.einsum("i,i", left, right))


def order_of_codes(codes: IntArray) -> IntArray:
    """A stable order of non-negative codes. Narrow integers get numpy's radix sort."""
    return np.argsort(codes.astype(np.min_scalar_type(codes.max(initial=0))), kind="stable")


def rows_by_code(codes: IntArray) -> Iterator[tuple[int, IntArray]]:
    """Each non-negative code that occurs, with its rows in rising order."""
    order, counts = order_of_codes(codes), np.bincount(codes)
    ends = np.cumsum(counts)
    for code in np.flatnonzero(counts):
        yield int(code), order[ends[code] - counts[code] : ends[code]]
