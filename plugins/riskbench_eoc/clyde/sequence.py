"""Turns declared covariates into a sequence of imputation steps, each reading only those before it."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
from attrs import evolve

from riskbench import Categories, Dataset, Expression
from riskbench.toolkit import Column, Place, is_unknown
from riskbench_eoc.clyde.conditionals import Genotype, Regression
from riskbench_eoc.clyde.covariate import Covariate
from riskbench_eoc.clyde.families import FAMILIES, NO_LIMIT
from riskbench_eoc.clyde.matrix import Formula

Step: TypeAlias = Formula | Regression | Genotype

MAX_LEVELS = 200
DEFAULT_MASS = 1000.0


def connected(covariates: Mapping[str, Covariate], names: Iterable[str]) -> dict[str, Covariate]:
    """The covariates linked to these columns, in either direction, through the conditional models."""
    reached, before = set(names) & set(covariates), -1
    while len(reached) > before:
        before = len(reached)
        for name, covariate in covariates.items():
            linked = {name, *covariate.reads} & set(covariates)
            if linked & reached:
                reached |= linked
    return {name: covariate for name, covariate in covariates.items() if name in reached}


class Sequencer:
    """Collects steps, and the columns that they compute from the observed data."""

    def __init__(self, columns: Mapping[str, Column], size: int) -> None:
        self.columns, self.size = dict(columns), size
        self.steps: list[Step] = []
        self.notes: dict[str, int] = {}
        self._unfilled = {name for name, column in columns.items() if is_unknown(column).any()}

    def declare(self, name: str, covariate: Covariate) -> None:
        if covariate.equals:
            self.add(evolve(Formula.of(covariate.equals), name=name))
        elif covariate.distribution == "genotype":
            by = self.row_for(Formula.of(covariate.given[0])) if covariate.given else None
            if by and (not isinstance(column := self.columns[by], Categories) or is_unknown(column).any()):
                raise covariate.place.at("given").error(f"{by} must be a category that is known for everyone")
            mass = covariate.mass or DEFAULT_MASS
            self.add(
                Genotype(name=name, by=by, frequency=covariate.frequency, mass=mass, place=covariate.place)
            )
        else:
            self.add(self._regression(name, covariate))

    def row_for(self, formula: Formula) -> str:
        """The name of the formula's row, which is added if it is new."""
        if formula.name in self.columns:
            self._require_filled([formula.name], formula.place)
        else:
            self.add(formula)
        return formula.name

    def add(self, step: Step) -> None:
        self.columns[step.name] = self._computed(step) if isinstance(step, Formula) else self._observed(step)
        self._unfilled.discard(step.name)
        self.steps.append(step)

    def _regression(self, name: str, covariate: Covariate) -> Regression:
        numbers, categories = [], []
        for expression in covariate.given:
            column = self.columns[row := self.row_for(Formula.of(expression))]
            if not isinstance(column, Categories):
                numbers.append(row)
            elif len(column.levels) > MAX_LEVELS:
                raise expression.place.error(
                    f"{row} has {len(column.levels)} levels; at most {MAX_LEVELS} fit"
                )
            else:
                categories.append(tuple(self.row_for(Formula.of(expression, each)) for each in column.levels))
        family = FAMILIES[str(covariate.distribution)]
        lowest = -NO_LIMIT if family.continuous else 0
        highest = 1 if covariate.distribution == "bernoulli" else NO_LIMIT
        return Regression(
            name=name,
            family=family,
            numbers=tuple(numbers),
            categories=tuple(categories),
            when=self._number_row(covariate.when, 1),
            lower=self._number_row(covariate.lower, lowest),
            upper=self._number_row(covariate.upper or covariate.trials, highest),
            optional=covariate.when is not None,
            place=covariate.place,
        )

    def _number_row(self, expression: Expression | None, default: float) -> str:
        expression = expression or Expression(f"{default:g}")
        expression.numbers(self.columns, self.size)
        return self.row_for(Formula.of(expression))

    def _computed(self, formula: Formula) -> Column:
        """Unknown wherever it reads a value yet to be imputed, which `fill` or `known` could mask."""
        computed = formula.evaluate(Dataset(self.size, self.columns))
        waiting = np.zeros(self.size, dtype=bool)
        for name in set(formula.reads) - self._unfilled:
            waiting |= is_unknown(self.columns[name])
        if (is_unknown(computed) & ~waiting).any():
            self._require_filled(formula.reads, formula.place)
        given = self.columns.get(formula.name)
        if isinstance(computed, Categories) and not isinstance(given, np.ndarray):
            computed = Categories(np.where(waiting, -1, computed.codes), computed.levels)
            if given is not None and (extra := set(computed.levels) - set(given.levels)):
                levels = ", ".join(given.levels)
                raise formula.place.error(f"{formula.name} has no level {min(extra)!r}; use: {levels}")
            return computed if given is None else given.otherwise(computed)
        if isinstance(computed, np.ndarray) and not isinstance(given, Categories):
            computed = np.where(waiting, np.nan, computed)
            return computed if given is None else np.where(np.isnan(given), computed, given)
        raise formula.place.error(f"this and {formula.name} must both be numbers, or both be categories")

    def _observed(self, model: Regression | Genotype) -> Column:
        column = self.columns[model.name]
        if isinstance(column, Categories):
            raise model.place.error(
                f"{model.name} is a category; map a yes-or-no column for each step between its levels, "
                "model those, and rebuild it with `equals`"
            )
        if isinstance(model, Genotype):
            if ((column < 0) | (column > 2)).any():
                raise model.place.error(
                    f"a genotype counts 0 to 2 alleles, and {model.name} has other values"
                )
            return column
        inapplicable = np.asarray(self.columns[model.when]) == 0
        if ignored := np.count_nonzero(inapplicable & (np.abs(column) > 0)):
            self.notes[f"{model.name} ignored, as it applies only when {model.when}"] = int(ignored)
        return np.where(inapplicable, 0.0, column)

    def _require_filled(self, names: Iterable[str], place: Place) -> None:
        for name in sorted(self._unfilled.intersection(names)):
            count = np.count_nonzero(is_unknown(self.columns[name]))
            raise place.error(
                f"{name} is unknown for {count:,} women; declare it under `covariates`, before what reads it"
            )
