"""Subgroups and strata: levels, bands or quantiles, as categories."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from riskbench.columns import Categories, Column, FloatArray
from riskbench.data.cohort import Cohort
from riskbench.metrics.thresholds import NOISE
from riskbench.stats.quantiles import quantiles
from riskbench.study.settings import MAX_GROUPS, Subgroup

MAX_LEVELS = 5 * MAX_GROUPS
FEW_LEVELS, FEW_PEOPLE = 20, 10
UNKNOWN = "unknown"


def subgroup_label(column: str, level: str) -> str:
    """The `subgroup` of results.csv. A name may hold an equals sign, so a label is never taken apart."""
    return f"{column}={level}"


def with_unknown(column: Categories) -> Categories:
    return column.otherwise(Categories(np.zeros(len(column), dtype=np.int8), (UNKNOWN,)))


def source_column(group: Subgroup, cohort: Cohort) -> Column:
    """The column that a subgroup divides, for one that is not by risk."""
    assert group.column is not None
    return cohort.numbers(group.column) if group.bands or group.quantiles else cohort.categories(group.column)


def grouped(
    group: Subgroup, column: Column, weight: FloatArray | None, *, numbered: bool = False
) -> Categories:
    """`numbered` names quantiles by rank, for imputed data sets, in each of which the limits differ."""
    if isinstance(column, Categories):
        return column
    if group.quantiles is None:
        return banded(column, group.bands)
    weight = np.ones(len(column)) if weight is None else weight
    known = ~np.isnan(column) & (weight > 0)
    if not known.any():
        return Categories(np.full(len(column), -1), ())
    shares = np.arange(1, group.quantiles) / group.quantiles
    limits = quantiles(column[known], weight[known], shares)
    if numbered:
        ranks = tuple(f"{rank + 1} of {group.quantiles}" for rank in range(group.quantiles))
        return Categories(banded(column, limits.tolist()).codes, ranks)
    return banded(column, np.unique(limits).tolist(), digits=3)


def banded(values: FloatArray, limits: Sequence[float], digits: int = 10) -> Categories:
    """A value equal to a limit, but for rounding noise, is in the upper band."""
    codes = np.searchsorted(limits - np.abs(limits) * NOISE, values, side="right")
    whole = not np.any(values % 1 > 0) and all(limit % 1 == 0 for limit in limits)
    names = _written(limits, 17 if whole else digits)
    between = [f"{low} to under {high}" for low, high in pairwise(names)]
    if whole:
        between = [
            f"{low:.0f} to {high - 1:.0f}" if high > low + 1 else f"{low:.0f}"
            for low, high in pairwise(limits)
        ]
    levels = (f"under {names[0]}", *between, f"{names[-1]} and over")
    return Categories(np.where(np.isnan(values), -1, codes), levels)


def _written(limits: Sequence[float], digits: int) -> list[str]:
    """To this many significant digits, or as many more as tell them apart."""
    names = [np.format_float_positional(limit, digits, fractional=False, trim="-") for limit in limits]
    return names if len(set(names)) == len(names) or digits >= 17 else _written(limits, digits + 1)


def is_fragmented(groups: Categories) -> bool:
    """Whether there are many levels of a handful of people each, as ids and measurements give."""
    return len(groups.counts()) > max(FEW_LEVELS, len(groups) / FEW_PEOPLE)


def crossed(factors: Sequence[Categories], size: int) -> Categories:
    """One level for each combination that occurs, with unknown as a value of its own."""
    codes, levels = np.zeros(size, dtype=np.intp), [""]
    for factor in factors:
        names = (UNKNOWN, *factor.levels)
        present, codes = np.unique(codes * len(names) + factor.codes + 1, return_inverse=True)
        levels = [f"{levels[code // len(names)]}, {names[code % len(names)]}" for code in present]
    return Categories(codes, tuple(level.removeprefix(", ") or "everyone" for level in levels))
