"""Tables of rates or shares, in a CSV file or inline, laid out by group and year of age."""

import math
from collections.abc import Collection, Mapping
from typing import ClassVar, Self, TypeAlias

import numpy as np
from attrs import frozen

from riskbench.columns import Categories, Column, FloatArray, IntArray
from riskbench.dataset import Dataset
from riskbench.engines.variables import Variables, as_levels
from riskbench.errors import InputError, choices
from riskbench.spec.expression import Expression
from riskbench.spec.printed import parse_number
from riskbench.spec.structure import structure
from riskbench.spec.tables import TableFile
from riskbench.spec.tree import Place

YEARS = 130
MAX_VALUES = 20_000_000
Keys: TypeAlias = Mapping[str, tuple[str, ...]]

_TRUTH = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


@frozen(eq=False)
class InlineTable:
    """A list of rows, of which the first names the columns."""

    shapes: ClassVar[tuple[type, ...]] = (list,)

    columns: Mapping[str, tuple[str, ...]]
    place: Place

    @classmethod
    def from_place(cls, place: Place) -> Self:
        rows = structure(place, tuple[tuple[str | None, ...], ...])
        if len(rows) < 2 or len(set(rows[0]) - {None}) < len(rows[0]):
            raise ValueError("expected a row of distinct column names, and at least one row of values")
        for index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise place.at(index).error(f"found {len(row)} cells, expected {len(rows[0])}")
        columns = zip(*([cell or "" for cell in row] for row in rows), strict=True)
        return cls({column[0]: column[1:] for column in columns}, place)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def text(self, column: str) -> tuple[str, ...]:
        if column not in self.columns:
            raise self.place.error(f"there is no column {column!r}; {choices(column, self.columns)}")
        return self.columns[column]


SpecTable: TypeAlias = TableFile | InlineTable


def row_error(table: SpecTable, row: int, message: str) -> InputError:
    if isinstance(table, InlineTable):
        return table.place.at(int(row) + 1).error(message)
    return InputError(f"{table.path}, line {table.lines[row]}: {message}")


def table_column(table: SpecTable, name: str, like: Column | None = None, *, gaps: bool = False) -> Column:
    """A column as levels of the category `like`, or else as numbers, in which yes and no are 1 and 0."""
    cells = table.text(name)
    codes = {level: code for code, level in enumerate(like.levels)} if isinstance(like, Categories) else None
    known: dict[str, float] = {"": -1 if codes else np.nan} if gaps else {}
    known |= codes or _TRUTH
    for cell in dict.fromkeys(cells):
        try:
            if cell not in known:
                if codes:
                    raise ValueError(f"there is no level {cell!r}; {choices(cell, codes)}")
                known[cell] = parse_number(cell)
        except ValueError as error:
            raise row_error(table, cells.index(cell), f"in the column {name}: {error}") from None
    values = np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))
    return Categories(values.astype(np.int64), tuple(codes)) if codes else values


def table_numbers(table: SpecTable, name: str) -> FloatArray:
    return np.asarray(table_column(table, name))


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
    ) -> Self:
        """Lay a table out. A column named after a variable is a key, and every level of it needs rows.

        The formula reads the other columns, and `age`, which is taken `part_of_year` after each birthday.
        """
        blank = variables.blank.columns
        keys = {
            name: variables.levels(Expression(f"`{name}`", table.place))
            for name in table.names
            if name in blank and name not in ("age", *not_keys, *formula.names)
        }
        size = len(table.text(table.names[0]))
        labels = Dataset(size, {name: table_column(table, name, blank[name]) for name in keys})
        groups = group_of(labels, keys)
        if groups.min() < 0:
            raise row_error(
                table, int(groups.argmin()), f"expected a level, or yes or no, in {', '.join(keys)}"
            )
        first, last, years = _spans(table, size, by_age="age" in formula.names)
        cells = np.zeros(size, dtype=np.int64) if cells is None else cells
        shape = (math.prod(map(len, keys.values())), years, int(cells.max()) + 1)
        if max(math.prod(shape), int(np.sum(last - first))) > MAX_VALUES:
            raise table.place.error(
                f"by group and year of age, a table may hold at most {MAX_VALUES:,} values"
            )
        _require_every_group(table, keys, groups)

        rows = np.repeat(np.arange(size), last - first)
        ages = first[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
        read = {name: table_numbers(table, name)[rows] for name in formula.names if name != "age"}
        found = formula.numbers(read | {"age": ages + part_of_year}, len(rows))
        if (bad := np.flatnonzero(~(np.isfinite(found) & (found >= 0)))).size:
            at = f" at age {ages[bad[0]]}" if years > 1 else ""
            raise row_error(
                table, rows[bad[0]], f"{formula.text} is {found[bad[0]]:g}{at}; expected 0 or more"
            )
        slots = np.ravel_multi_index((groups[rows], ages, cells[rows]), shape)
        if (twice := np.flatnonzero(np.bincount(slots)[slots] > 1)).size:
            raise row_error(
                table,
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
    if "from_age" in table.names or "to_age" in table.names:
        first, last = table_numbers(table, "from_age"), table_numbers(table, "to_age")
    elif "age" in table.names:
        first = table_numbers(table, "age")
        last = first + 1
    elif by_age:
        raise table.place.error("say at which ages this holds, in the columns from_age and to_age")
    else:
        return np.zeros(size, dtype=np.int64), np.ones(size, dtype=np.int64), 1
    bad = (first % 1 != 0) | (last % 1 != 0) | (first < 0) | (last <= first) | (last > YEARS)
    if bad.any():
        message = f"expected whole ages from 0 to {YEARS}, with to_age above from_age"
        raise row_error(table, int(bad.argmax()), message)
    return first.astype(np.int64), last.astype(np.int64), YEARS + 1


def _require_every_group(table: SpecTable, keys: Keys, groups: IntArray) -> None:
    everyone = every_group(keys)
    if (absent := np.setdiff1d(np.arange(len(everyone)), groups)).size:
        named = ", ".join(f"{name} {everyone.categories(name).labels()[absent[0]]}" for name in keys)
        raise table.place.error(f"every level must be covered; add rows for {named}")
