"""Every quantity that the sampler reads, as the rows of one matrix with a column for each woman."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Self

import numpy as np
from attrs import frozen

from riskbench import Categories, Dataset, Expression, Variables
from riskbench.toolkit import BoolArray, Column, FloatArray, IntArray, Place, Shape


@frozen(eq=False)
class Formula:
    """A quantity that is computed from others."""

    name: str
    reads: tuple[str, ...]
    evaluate: Callable[[Dataset], Column]
    place: Place

    @classmethod
    def of(cls, expression: Expression, level: str | None = None) -> Self:
        """An expression's value, or whether that is one `level`."""
        name = expression.text if level is None else f"{expression.text}: {level}"
        return cls(name, expression.names, partial(_value, expression, level), expression.place)

    @classmethod
    def of_term(cls, shape: Shape, index: int, variables: Variables) -> Self:
        """One column of a term's design."""
        reads = tuple(sorted(variables.roots(shape.reads)))
        evaluate = partial(_design_column, shape, index, variables)
        return cls(f"the term {shape.columns[index]}", reads, evaluate, shape.term.place)


def _value(expression: Expression, level: str | None, women: Dataset) -> Column:
    value = expression.evaluate(women.columns, len(women), strict=True)
    if level is not None and isinstance(value, Categories):
        return value.lookup(level == each for each in value.levels)
    return value


def _design_column(shape: Shape, index: int, variables: Variables, women: Dataset) -> Column:
    return shape.design(variables.complete(women, shape.reads))[:, index]


class DataMatrix:
    """The observed data, with NaN for missing values. A category is held as the index of its level."""

    def __init__(self, columns: Mapping[str, Column], leading: Iterable[str]) -> None:
        self.row = {name: row for row, name in enumerate(dict.fromkeys([*leading, *columns]))}
        self.levels = {name: each.levels for name, each in columns.items() if isinstance(each, Categories)}
        self.known = np.array([self.as_numbers(name, columns[name]) for name in self.row])

    def missing(self, *names: str) -> IntArray:
        """The women for whom any of these is unknown."""
        return np.flatnonzero(np.isnan(self.known[[self.row[name] for name in names]]).any(axis=0))

    def column(self, name: str, values: FloatArray, women: IntArray) -> Column:
        numbers: FloatArray = values[self.row[name]][women]
        if name in self.levels:
            return Categories(np.fmax(numbers, -1).astype(np.int32), self.levels[name])
        return numbers

    def as_numbers(self, name: str, column: Column) -> FloatArray:
        if isinstance(column, Categories):
            return column.lookup(self.levels[name].index(level) for level in column.levels)
        return column


class Computation:
    """Computes a formula's missing values from the current imputations of what it reads."""

    def __init__(self, formula: Formula, matrix: DataMatrix) -> None:
        self.formula, self.matrix = formula, matrix
        self.row, self.missing = matrix.row[formula.name], matrix.missing(formula.name)

    def fill(self, values: FloatArray, random: np.random.Generator, jitter: float = 0.0) -> None:
        formula, matrix = self.formula, self.matrix
        columns = {name: matrix.column(name, values, self.missing) for name in formula.reads}
        computed = formula.evaluate(Dataset(len(self.missing), columns))
        values[self.row][self.missing] = matrix.as_numbers(formula.name, computed)


def mean_among(rows: FloatArray, among: BoolArray, otherwise: float) -> FloatArray:
    """The mean of each row's chosen cells."""
    counts = among.sum(axis=1)
    return np.where(counts, rows.sum(axis=1, where=among) / np.maximum(counts, 1), otherwise)
