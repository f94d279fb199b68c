"""The distribution of risk factors in a population, and the mean relative risk over it."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import Categories, Column, FloatArray, IntArray, is_unknown
from riskbench.config.expression import Expression
from riskbench.config.printed import parse_share
from riskbench.dataset import Dataset
from riskbench.engines.schedule import Schedule, group_of, table_column, year_of
from riskbench.engines.variables import Variables, as_levels, require_every_level
from riskbench.errors import choices
from riskbench.spec.schema import Sourced
from riskbench.spec.tables import InlineTable, SpecTable
from riskbench.stats.distinct import distinct
from riskbench.stats.quadrature import MOST_POINTS, Discrete

MAX_COMBINATIONS = 100_000
_PAIRS_AT_ONCE = 500_000
_LEAST_LOG_RATIO = -100  # stands for a ratio of 0


@frozen(kw_only=True)
class Distribution(Sourced):
    """One block of risk factors, independent of the other blocks given the table's keys and age."""

    of: tuple[str, ...] = ()
    """The variables that it is a joint distribution of. Default: the one that it is named after."""
    shares: dict[str, str] = Factory(dict)
    """For one variable: each value's count, percentage or fraction."""
    table: SpecTable | None = None
    share: Expression | None = None
    """A formula in the table's columns and `age`. Default: the column `share`."""

    def __attrs_post_init__(self) -> None:
        # Shares replace a table that comes from a parent spec.
        own_table = self.table is not None and self.table.place.node.file == self.place.node.file
        if (own_table or len(self.of) > 1 or self.share) if self.shares else self.table is None:
            raise ValueError("give `shares` for one variable, or else a `table`")


@frozen(eq=False)
class Block:
    """A distribution, ready for use."""

    cells: Dataset
    """The values that the variables take together."""
    schedule: Schedule

    @classmethod
    def of(cls, name: str, written: Distribution, variables: Variables) -> Self:
        names, blank = written.of or (name,), variables.blank.columns
        for each in names:
            if each not in blank or each == "age" or each in variables.options:
                others = [other for other in blank if other != "age" and other not in variables.options]
                raise written.place.error(f"there is no risk factor {each!r}; {choices(each, others)}")
        table = written.table
        if written.shares or table is None:
            listed = {names[0]: tuple(written.shares), "share": tuple(written.shares.values())}
            table = InlineTable(listed, written.place.at("shares"))
        columns = {each: table_column(table, each, variables, gaps=True) for each in names}
        for each, column in columns.items():
            declared = variables.inputs.get(each)
            is_yes_no = declared.type == "yes_no" if declared else np.isin(_plain(column), (0, 1)).all()
            if isinstance(column, Categories) or is_yes_no:
                labels = as_levels(column)
                require_every_level(labels.counts(), labels.levels, table.place)
        size = len(columns[names[0]])
        rows, cells = distinct(columns.values(), size)
        formula = written.share or Expression("share", written.place)
        schedule = Schedule.of(table, formula, variables, cells=cells, not_keys=names, parse=parse_share)
        if not np.nansum(schedule.values, axis=(1, 2)).all():
            raise table.place.error("the shares add up to 0")
        return cls(Dataset(size, columns)[rows], schedule)

    @classmethod
    def genotypes(cls, name: str, frequency: float) -> Self:
        """Hardy-Weinberg proportions."""
        shares = [(1 - frequency) ** 2, 2 * frequency * (1 - frequency), frequency**2]
        return cls(Dataset(3, {name: np.arange(3.0)}), Schedule({}, np.array([[shares]])))

    @property
    def given(self) -> set[str]:
        """What the shares depend on."""
        return {*self.schedule.keys, *(["age"] if self.schedule.by_age else [])}

    def shares(self, people: Dataset) -> FloatArray:
        """Each cell's probability given a person's known values. All are zero if no cell matches.

        The known values narrow the cells in turn. A number that no remaining cell has is ignored.
        """
        groups = group_of(people, self.schedule.keys)
        years = year_of(people.numbers("age")) if self.schedule.by_age else 0
        shares: FloatArray = np.nan_to_num(self.schedule.values[groups, years]) * (groups >= 0)[:, None]
        complete = np.ones(len(people), dtype=bool)
        for name, cells in self.cells.columns.items():
            if (own := people.columns.get(name)) is None:
                complete[:] = False
                continue
            fits = (_plain(own)[:, None] == _plain(cells)) & (shares > 0)
            free = is_unknown(own) if isinstance(own, Categories) else ~fits.any(axis=1)
            shares *= fits | free[:, None]
            complete &= ~is_unknown(own)
        shares[complete] = np.arange(len(self.cells)) == 0  # any cell will do, as known values are kept
        total = shares.sum(axis=1, keepdims=True)
        return shares / np.where(total > 0, total, 1)


def log_mean(
    log_ratio: Callable[[Dataset], FloatArray], blocks: Sequence[Block], people: Dataset
) -> FloatArray:
    """The log of each person's mean ratio, over the values of the blocks' variables that fit what is known.

    NaN where the population holds nobody with those known values.
    """
    rows, patterns = distinct(people.columns.values(), len(people))
    means = [each.log_mean() for each in _listed(log_ratio, blocks, people[rows])]
    return np.concatenate([np.empty(0), *means])[patterns]


def spread(
    log_ratio: Callable[[Dataset], FloatArray], blocks: Sequence[Block], people: Dataset
) -> tuple[Discrete, IntArray]:
    """The log ratio's distribution about `log_mean` for each covariate pattern, and each person's pattern."""
    rows, patterns = distinct(people.columns.values(), len(people))
    parts = []
    for each in _listed(log_ratio, blocks, people[rows]):
        offsets = np.maximum(each.log_ratios - each.log_mean()[each.owners], _LEAST_LOG_RATIO)
        parts.append(Discrete.of(each.owners, offsets, each.weights, each.size).reduced(MOST_POINTS))
    return Discrete.stacked(parts), patterns


@frozen(eq=False)
class _Possible:
    """The possible log ratios of a batch of people, each with its person (`owners`) and its probability."""

    size: int
    owners: IntArray
    weights: FloatArray
    log_ratios: FloatArray

    def log_mean(self) -> FloatArray:
        with np.errstate(all="ignore"):
            total = np.bincount(self.owners, self.weights * np.exp(self.log_ratios), self.size)
            return np.where(total > 0, np.log(total), np.nan)


def _listed(
    log_ratio: Callable[[Dataset], FloatArray], blocks: Sequence[Block], everyone: Dataset
) -> Iterator[_Possible]:
    """Enumerates the possible log ratios, for a batch of people at a time."""
    step = max(_PAIRS_AT_ONCE // math.prod(len(block.cells) for block in blocks), 1)
    for at in range(0, len(everyone), step):
        people = everyone[np.arange(at, min(at + step, len(everyone)))]
        size = len(people)
        owners, weights = np.arange(size), np.ones(size)
        for block in blocks:
            shares = block.shares(people)
            rows, cells = np.nonzero(shares)
            owners, weights = owners[rows], weights[rows] * shares[rows, cells]
            people, drawn = people[rows], block.cells[cells].columns
            filled = {name: _filled(people.columns.get(name), drawn[name]) for name in drawn}
            people = people.with_columns(filled)
        with np.errstate(all="ignore"):
            log_ratios = log_ratio(people)
        yield _Possible(size, owners, weights, log_ratios)


def _filled(own: Column | None, drawn: Column) -> Column:
    if own is None:
        return drawn
    values = np.where(is_unknown(own), _plain(drawn), _plain(own))
    return Categories(values, own.levels) if isinstance(own, Categories) else values


def _plain(column: Column) -> FloatArray | IntArray:
    return column.codes if isinstance(column, Categories) else column
