"""Weighted quantiles, under which a weight of 2 acts as two rows."""

import numpy as np
from numpy.typing import ArrayLike

from riskbench.columns import FloatArray


def quantiles(values: FloatArray, weight: FloatArray, shares: ArrayLike) -> FloatArray:
    """Average the sorted values over a window one person wide, which interpolates as numpy does.

    A person is a weight of 1, or the least weight if that is smaller.
    """
    person = min(float(weight.min()), 1)
    if weight.max() == person:
        values, ends = np.sort(values), np.arange(1.0, len(values) + 1)
    else:
        order = np.argsort(values)
        values, ends = values[order], np.cumsum(weight[order]) / person
    starts = (ends[-1] - 1) * np.asarray(shares)
    first = np.minimum(np.searchsorted(ends, starts, side="right"), len(ends) - 1)
    second = np.minimum(first + 1, len(ends) - 1)
    beyond = np.clip(starts + 1 - ends[first], 0, 1)
    found: FloatArray = values[first] + beyond * (values[second] - values[first])
    return found
