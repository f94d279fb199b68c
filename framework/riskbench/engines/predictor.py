"""A linear predictor: terms with their coefficients, and unknown inputs averaged over a population."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import BoolArray, Categories, FloatArray
from riskbench.dataset import Dataset
from riskbench.engines.population import MAX_COMBINATIONS, Block, Distribution, log_mean
from riskbench.engines.schedule import SpecTable, row_error, table_numbers
from riskbench.engines.terms import Effect, Scale, Shape, Term
from riskbench.engines.variables import Derived, Variables, as_levels
from riskbench.errors import Problems
from riskbench.spec.expression import Expression
from riskbench.spec.printed import Estimate
from riskbench.spec.schema import Sourced, Spec

STRATUM = "stratum"


@frozen(kw_only=True)
class Effects(Sourced):
    """One table of a paper."""

    scale: Scale
    """`ratio` for hazard ratios, odds ratios and relative risks; `log` for their natural logarithms."""
    intercept: Effect | None = None
    terms: Mapping[str, Term] = Factory(dict)
    snps: SpecTable | None = None
    """Columns `snp`, `frequency`, and the effect of one allele: in `effect`, or a column to a stratum."""


@frozen(kw_only=True)
class PredictorNumbers:
    derived: Mapping[str, Derived] = Factory(dict)
    """Further variables. Each may read those above it."""
    strata: Derived | None = None
    effects: tuple[Effects, ...]
    population: Mapping[str, Distribution] = Factory(dict)
    flags: Mapping[str, Expression] = Factory(dict)
    """Notes in words, each with the condition under which a person gets it."""


@frozen(eq=False)
class WeightedTerm:
    shape: Shape
    coefficients: FloatArray
    stratified: bool

    @property
    def reads(self) -> set[str]:
        return self.shape.reads | ({STRATUM} if self.stratified else set())

    def value(self, data: Dataset) -> FloatArray:
        strata = as_levels(data.columns[STRATUM]).codes.astype(np.int64) if self.stratified else 0
        return self.shape.value(data, self.coefficients, strata)


@frozen(eq=False)
class _Component:
    """Terms and the blocks that they read, independent of every other component."""

    terms: tuple[str, ...]
    blocks: tuple[Block, ...]


class Predictor:
    """Its methods take data that `variables.complete` has filled in."""

    def __init__(self, spec: Spec, numbers: PredictorNumbers, options: Mapping[str, str]) -> None:
        chosen = {
            name: Categories.of([value], spec.options[name].choices or None)
            for name, value in options.items()
        }
        derived = {**numbers.derived, **({STRATUM: numbers.strata} if numbers.strata else {})}
        self.variables = Variables(spec.inputs, derived, chosen)
        self.strata = self.variables.levels(Expression(STRATUM)) if numbers.strata else ()
        self.terms: dict[str, WeightedTerm] = {}
        self.blocks: list[Block] = []
        problems = Problems()
        for effects in numbers.effects:
            for name, term in self._terms_of(effects):
                with problems.gathering():
                    self._add(name, term, effects.scale)
        for name, distribution in numbers.population.items():
            with problems.gathering():
                self.blocks.append(Block.of(name, distribution, self.variables))
        self._flags = numbers.flags
        for flag in self._flags.values():
            with problems.gathering():
                flag.numbers(self.variables.blank.columns, 1, strict=True)
        problems.raise_any()

        self._place = spec.place.at("numbers", "population")
        described = [name for block in self.blocks for name in block.cells.columns]
        self.distributed = set(described)
        """The variables that the population describes."""
        for name in sorted(self.distributed):
            if described.count(name) > 1:
                raise self._place.error(f"{name} has two distributions; keep one")
        for block in self.blocks:
            if tied := self.variables.roots(block.given, self.distributed) & self.distributed:
                raise self._place.error(
                    f"{min(tied)} is a key of another block; describe the two in one table"
                )
        self._components = self._find_components()

    def require_averages(self, spec: Spec) -> None:
        """Refuse a spec that promises to average an input which its population does not describe."""
        for name in sorted(self.variables.roots(self.reads, self.distributed) - self.distributed):
            if spec.inputs[name].unknown == "average":
                raise spec.place.at("inputs", name, "unknown").error(
                    f"averaging {name} needs its distribution under numbers.population; or choose `refuse`"
                )

    @property
    def reads(self) -> set[str]:
        return {name for term in self.terms.values() for name in term.reads}

    def notes(self, data: Dataset) -> dict[str, BoolArray]:
        """Whom each flag concerns. The inputs are enough."""
        data = self.variables.complete(data, (name for flag in self._flags.values() for name in flag.names))
        return {note: flag.numbers(data.columns, len(data)) == 1 for note, flag in self._flags.items()}

    def observed(self, data: Dataset) -> dict[str, FloatArray]:
        """Each term, NaN where it is unknown."""
        with np.errstate(all="ignore"):
            return {name: term.value(data) for name, term in self.terms.items()}

    def contributions(self, data: Dataset) -> dict[str, FloatArray]:
        """Each term, with the log of the mean ratio in place of what is unknown."""
        values = self.observed(data)
        for component in self._components:
            rows = np.flatnonzero(np.isnan(sum(values[name] for name in component.terms)))
            if not rows.size:
                continue
            averaged = np.zeros(len(data))
            averaged[rows] = self._log_mean(component, self._context(component, data)[rows])
            for name in component.terms:
                values[name] = np.where(np.isnan(values[name]), 0.0, values[name])
                averaged[rows] -= values[name][rows]
            if len(component.terms) == 1:
                values[component.terms[0]] += averaged
            else:
                values[f"{', '.join(component.terms)}: unknown part"] = averaged
        return values

    def log_population_mean(self, data: Dataset) -> FloatArray:
        """The log of the mean ratio among people of each row's age and group."""
        averaged = {name for component in self._components for name in component.terms}
        total = np.zeros(len(data))
        for name in self.terms.keys() - averaged:
            total += self.terms[name].value(data)
        for component in self._components:
            context = self._context(component, data)
            given = {name: column for name, column in context.columns.items() if name not in self.distributed}
            total += self._log_mean(component, Dataset(len(data), given))
        return total

    def _terms_of(self, effects: Effects) -> Iterator[tuple[str, Term]]:
        if effects.intercept:
            yield (
                "intercept",
                Term(of=Expression("1"), effect=effects.intercept, place=effects.intercept.place),
            )
        yield from effects.terms.items()
        if table := effects.snps:
            by_stratum = self.strata and "effect" not in table.names
            columns: dict[str | None, str] = {s: s for s in self.strata} if by_stratum else {None: "effect"}
            cells = {stratum: table.text(column) for stratum, column in columns.items()}
            frequencies = table_numbers(table, "frequency")
            for row, name in enumerate(table.text("snp")):
                try:
                    estimates = {
                        stratum: (Estimate.from_text(texts[row]),) for stratum, texts in cells.items()
                    }
                except ValueError as error:
                    raise row_error(table, row, str(error)) from None
                yield name, Term(effect=Effect(estimates), frequency=frequencies[row], place=table.place)

    def _add(self, name: str, term: Term, scale: Scale) -> None:
        shape = Shape(name, term, self.variables)
        stratified = any(effect.stratified for effect in shape.effects())
        weighted = WeightedTerm(shape, shape.coefficients(scale, self.strata), stratified)
        options, when = self.variables.options, term.when
        if when and set(when.names) <= options.keys() and when.numbers(options, 1)[0] == 0:
            return
        if name in self.terms:
            raise term.place.error(f"there is already a term named {name!r}; rename one")
        self.terms[name] = weighted
        if term.frequency is not None:
            if shape.levels or len(shape.of.names) != 1:
                raise term.place.at("frequency").error("this goes with the `effect` of one count of alleles")
            self.blocks.append(Block.genotypes(shape.of.names[0], term.frequency))

    def _find_components(self) -> list[_Component]:
        components: list[_Component] = []
        for name, term in self.terms.items():
            roots = self.variables.roots(term.reads, self.distributed)
            blocks = [block for block in self.blocks if roots & block.cells.columns.keys()]
            linked = [other for other in components if any(block in other.blocks for block in blocks)]
            blocks = list(dict.fromkeys([*(block for other in linked for block in other.blocks), *blocks]))
            if math.prod(len(block.cells) for block in blocks) > MAX_COMBINATIONS:
                raise self._place.error(
                    f"the term {name} links blocks with over {MAX_COMBINATIONS:,} combinations of values"
                )
            if blocks:
                merged = _Component(
                    (*(each for other in linked for each in other.terms), name), tuple(blocks)
                )
                components = [*(other for other in components if other not in linked), merged]
        return components

    def _reads_of(self, component: _Component) -> set[str]:
        return {name for term in component.terms for name in self.terms[term].reads}

    def _context(self, component: _Component, data: Dataset) -> Dataset:
        """The columns on which a component's mean depends: the fewer their values, the less the work."""
        roots, distributed = self.variables.roots, self.distributed
        settled = {name for name in self.variables.derived if not roots([name], distributed) & distributed}
        names = roots(self._reads_of(component), distributed | settled)
        for block in component.blocks:
            names |= block.given | block.cells.columns.keys()
        return Dataset(len(data), {name: data.columns[name] for name in sorted(names)})

    def _log_mean(self, component: _Component, people: Dataset) -> FloatArray:
        return log_mean(partial(self._total, component), component.blocks, people)

    def _total(self, component: _Component, people: Dataset) -> Any:
        people = self.variables.complete(people, self._reads_of(component))
        return sum(self.terms[name].value(people) for name in component.terms)


def summed(contributions: Mapping[str, FloatArray], size: int) -> tuple[FloatArray, Categories]:
    """The linear predictor, and a reason where a term is missing from it."""
    total = np.zeros(size)
    with np.errstate(invalid="ignore"):
        for values in contributions.values():
            total += values
    failed = ~np.isfinite(total)
    missing = {
        f"the term {name} cannot be worked out from the inputs": ~np.isfinite(values)
        for name, values in (contributions.items() if failed.any() else ())
    }
    total[failed] = np.nan
    return total, Categories.first_of(missing, size)
