"""Tables of rates or shares, laid out by group and year of age."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import Self, TypeAlias

import numpy as np
from attrs import frozen

from riskbench.columns import Categories, Column, FloatArray, IntArray
from riskbench.config.expression import Expression
from riskbench.config.printed import TRUTH, parse_number
from riskbench.dataset import Dataset
from riskbench.engines.variables import Variables, as_levels
from riskbench.errors import choices
from riskbench.spec.tables import SpecTable

YEARS = 130
MAX_KEYS = 20
MAX_VALUES = 2_000_000
MAX_FORMULA_WORK = 100_000_000
Keys: TypeAlias = Mapping[str, tuple[str, ...]]

_AGE_BAND = re.compile(r"\d+ *(?:\+|(?:[-–]|to) *\d+)")


def table_column(table: SpecTable, name: str, variables: Variables, *, gaps: bool = False) -> Column:
    """The column of a variable. Each cell must be a value that the variable can have."""
    like, declared = variables.blank.columns[name], variables.inputs.get(name)
    levels = like.levels if isinstance(like, Categories) else ()
    codes = {level.casefold(): code for code, level in enumerate(levels)}

    def parse(cell: str) -> float:
        if gaps and not cell:
            return -1 if levels else np.nan
        if levels:
            if cell.casefold() not in codes:
                raise ValueError(f"there is no level {cell!r}; {choices(cell, levels)}")
            return codes[cell.casefold()]
        value = float(TRUTH[cell.lower()]) if cell.lower() in TRUTH else parse_number(cell)
        low, high = (declared and declared.range) or (-np.inf, np.inf)
        if declared and declared.type == "yes_no" and value not in (0, 1):
            raise ValueError(f"found {cell}, expected yes or no")
        if not low <= value <= high:
            raise ValueError(f"found {cell}, expected {low:g} to {high:g}, which is the input's `range`")
        return value

    values = table.numbers(name, parse)
    return Categories(values.astype(np.int64), levels) if levels else values


def group_of(data: Dataset, keys: Keys) -> IntArray:
    """Each person's place among the combinations of the keys' levels, or -1 if one is unknown."""
    groups = np.zeros(len(data), dtype=np.int64)
    for name, levels in keys.items():
        codes = as_levels(data.columns[name]).codes
        groups = np.where((codes < 0) | (groups < 0), -1, groups * len(levels) + codes)
    return groups


def every_group(keys: Keys) -> Dataset:
    """One person from each group, in order."""
    codes = np.indices([len(levels) for levels in keys.values()])
    columns = {name: Categories(codes[axis].ravel(), keys[name]) for axis, name in enumerate(keys)}
    return Dataset(math.prod(map(len, keys.values())), columns)


def year_of(ages: FloatArray) -> IntArray:
    """The year of age; the last one, which no table covers, for an age that is unknown or out of range."""
    return np.where((ages >= 0) & (ages < YEARS), ages, YEARS).astype(np.int64)


@frozen(eq=False)
class Schedule:
    keys: Keys
    values: FloatArray
    """By group, year of age (one, if age plays no part) and cell. NaN where the table is silent."""

    @classmethod
    def of(
        cls,
        table: SpecTable,
        formula: Expression,
        variables: Variables,
        *,
        cells: IntArray | None = None,
        not_keys: Collection[str] = (),
        part_of_year: float = 0.0,
        parse: Callable[[str], float] = parse_number,
    ) -> Self:
        """Lay a table out. A column named after a variable is a key, and every level of it needs rows.

        The formula reads the other columns, and `age`, which is taken `part_of_year` after each birthday.
        """
        blank = variables.blank.columns
        keys = {
            name: variables.levels(Expression(f"`{name}`", table.place))
            for name in blank
            if name in table and name not in ("age", *not_keys, *formula.names)
        }
        size = len(table)
        table.place.at_most(MAX_KEYS, len(keys), "columns named after a variable")
        table.place.at_most(MAX_VALUES, math.prod(map(len, keys.values())), "groups")
        labels = Dataset(size, {name: table_column(table, name, variables) for name in keys})
        groups = group_of(labels, keys)
        if groups.min() < 0:
            raise table.row_error(
                int(groups.argmin()), f"expected a level, or yes or no, in {', '.join(keys)}"
            )
        first, last, years = _spans(table, size, by_age="age" in formula.names)
        cells = np.zeros(size, dtype=np.int64) if cells is None else cells
        shape = (math.prod(map(len, keys.values())), years, int(cells.max()) + 1)
        count = max(math.prod(shape), int(np.sum(last - first)))
        table.place.at_most(MAX_VALUES, count, "values by group and year of age")
        formula.place.at_most(MAX_FORMULA_WORK // count, len(formula.text), "characters for so large a table")
        _require_every_group(table, keys, groups)

        rows = np.repeat(np.arange(size), last - first)
        ages = first[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
        read = {name: table.numbers(name, parse)[rows] for name in formula.names if name != "age"}
        found = formula.numbers(read | {"age": ages + part_of_year}, len(rows))
        if (bad := np.flatnonzero(~(np.isfinite(found) & (found >= 0)))).size:
            at = f" at age {ages[bad[0]]}" if years > 1 else ""
            raise table.row_error(
                rows[bad[0]], f"{formula.text} is {found[bad[0]]:g}{at}; expected 0 or more"
            )
        slots = np.ravel_multi_index((groups[rows], ages, cells[rows]), shape)
        if (twice := np.flatnonzero(np.bincount(slots)[slots] > 1)).size:
            raise table.row_error(
                rows[twice[-1]],
                "this row overlaps an earlier one; a column tells rows apart only if it is named "
                f"after a variable ({', '.join(keys) or 'none is'})",
            )
        values = np.full(shape, np.nan)
        values.flat[slots] = found
        return cls(keys, values)

    @property
    def by_age(self) -> bool:
        return len(self.values[0]) > 1


def _spans(table: SpecTable, size: int, *, by_age: bool) -> tuple[IntArray, IntArray, int]:
    """Each row's first year of age and the year after its last, and how many years the layout has."""
    if "to_age" in table and "" in (ends := table.text("to_age")):
        raise table.row_error(
            ends.index(""), "a band needs its to_age; close an open one where the model ends"
        )
    if "age" in table and (band := next(filter(_AGE_BAND.fullmatch, table.text("age")), None)):
        raise table.place.error(f"found the age {band!r}; give bands in the columns from_age and to_age")
    if "from_age" in table or "to_age" in table:
        first, last = table.numbers("from_age"), table.numbers("to_age")
    elif "age" in table:
        first = table.numbers("age")
        last = first + 1
    elif by_age:
        raise table.place.error("say at which ages this holds, in the columns from_age and to_age")
    else:
        return np.zeros(size, dtype=np.int64), np.ones(size, dtype=np.int64), 1
    bad = (first % 1 != 0) | (last % 1 != 0) | (first < 0) | (last <= first) | (last > YEARS)
    if bad.any():
        message = f"expected whole ages from 0 to {YEARS}, with to_age above from_age"
        raise table.row_error(int(bad.argmax()), message)
    return first.astype(np.int64), last.astype(np.int64), YEARS + 1


def _require_every_group(table: SpecTable, keys: Keys, groups: IntArray) -> None:
    everyone = every_group(keys)
    if (absent := np.setdiff1d(np.arange(len(everyone)), groups)).size:
        named = ", ".join(f"{name} {everyone.categories(name).labels()[absent[0]]}" for name in keys)
        raise table.place.error(f"every level must be covered; add rows for {named}")
