"""A linear predictor: terms with their coefficients, and unknown inputs averaged over a population."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import BoolArray, Categories, FloatArray
from riskbench.config.expression import Expression
from riskbench.config.tree import MOST_PROBLEMS
from riskbench.dataset import Dataset
from riskbench.engines.effects import Effects
from riskbench.engines.inputs import with_snps
from riskbench.engines.population import MAX_COMBINATIONS, Block, Distribution, log_mean, spread
from riskbench.engines.schedule import MAX_VALUES
from riskbench.engines.terms import Scale, Shape, Term
from riskbench.engines.variables import Derived, Variables, as_levels
from riskbench.errors import Problems
from riskbench.spec.schema import Spec
from riskbench.stats.distinct import distinct
from riskbench.stats.quadrature import Discrete, sums

STRATUM = "stratum"
MAX_TERMS = 5_000
MAX_VARIABLES = 500
MAX_STRATA = 200


@frozen(kw_only=True)
class PredictorNumbers:
    """The part of a spec's `numbers` that defines a linear predictor. Subclass it to add keys.

    The fields are those keys, which are filled in when the spec is read.
    """

    derived: Mapping[str, Derived] = Factory(dict)
    """Further variables. Each may read those above it."""
    strata: Derived | None = None
    """The variable whose levels have coefficients of their own."""
    effects: tuple[Effects, ...]
    """Blocks of terms with their coefficients, one for each table of the source."""
    population: Mapping[str, Distribution] = Factory(dict)
    """The distributions of risk factors, over which unknown inputs are averaged."""
    flags: Mapping[str, Expression] = Factory(dict)
    """Notes in words, each with the condition under which a person gets it."""

    def __attrs_post_init__(self) -> None:
        terms = sum(len(block.terms) + len(block.snps or ()) + 1 for block in self.effects)
        if terms > MAX_TERMS or len(self.derived) + len(self.population) + len(self.flags) > MAX_VARIABLES:
            raise ValueError(
                f"there may be at most {MAX_TERMS:,} terms, and {MAX_VARIABLES} derived variables, "
                "blocks of the population and flags together"
            )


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
    """A spec's linear predictor, for an engine to build on.

    Its methods take data that `variables.complete` has filled in.

    Args:
        spec: The model's spec.
        numbers: Its numbers.
        options: The value of each of its options.

    Attributes:
        spec: The spec, with an input for each SNP.
        variables: Its inputs, options and derived variables.
        strata: The names of its strata, if it has any.
    """

    def __init__(self, spec: Spec, numbers: PredictorNumbers, options: Mapping[str, str]) -> None:
        chosen = {
            name: Categories.of([value], spec.options[name].choices or None)
            for name, value in options.items()
        }
        derived = {**numbers.derived, **({STRATUM: numbers.strata} if numbers.strata else {})}
        snps = [name for effects in numbers.effects for name in effects.snp_names() if name not in derived]
        self.spec = with_snps(spec, snps)
        self.variables = Variables(self.spec.inputs, derived, chosen)
        self.strata = (
            self.variables.levels(Expression(STRATUM, numbers.strata.place)) if numbers.strata else ()
        )
        spec.place.at("numbers", "strata").at_most(MAX_STRATA, len(self.strata), "strata")
        self._place = spec.place.at("numbers", "population")
        self._mentioned = {STRATUM, *(name for flag in numbers.flags.values() for name in flag.names)}
        self.terms: dict[str, WeightedTerm] = {}
        self.blocks: list[Block] = []
        problems = Problems(MOST_PROBLEMS)
        for effects in numbers.effects:
            for name, term in effects.every_term(self.strata):
                with problems.gathering():
                    self._add(name, term, effects.scale)
        for name, distribution in numbers.population.items():
            with problems.gathering():
                self.blocks.append(Block.of(name, distribution, self.variables))
            self._place.at_most(MAX_VALUES, sum(each.schedule.values.size for each in self.blocks), "shares")
        self._flags = numbers.flags
        for flag in self._flags.values():
            with problems.gathering():
                flag.numbers(self.variables.blank.columns, 1, strict=True)
        problems.raise_any()

        described = Counter(name for block in self.blocks for name in block.cells.columns)
        self.distributed = set(described)
        """The variables that the population describes."""
        for name, count in described.items():
            if count > 1:
                raise self._place.error(f"{name} has two distributions; keep one")
        for block in self.blocks:
            if tied := self.variables.roots(block.given, self.distributed) & self.distributed:
                raise self._place.error(
                    f"{min(tied)} is a key of another block; describe the two in one table"
                )
        self._components = self._find_components()

    def inputs_read(self, *others: str) -> set[str]:
        """Find the inputs that the terms read, under any choice of options.

        Args:
            *others: Further variables that the engine reads.

        Returns:
            The names of the inputs behind the terms and those variables.
        """
        used = {block for component in self._components for block in component.blocks}
        described = {name for block in used for name in (*block.given, *block.cells.columns)}
        return self.variables.roots({*self._mentioned, *described, *others})

    def inputs_needed(self, *others: str) -> set[str]:
        """Find the inputs that matter under the chosen options.

        Args:
            *others: Further variables that the engine reads.

        Returns:
            A subset of `inputs_read`.
        """
        terms = [(term.shape.of, term.shape.term) for term in self.terms.values()]
        formulas = [
            *self._flags.values(),
            *(each for of, term in terms for each in (of, term.times, term.when)),
        ]
        names = {STRATUM, *others, *("age" for _, term in terms if term.with_age)}
        names = self.variables.live_roots(
            names.union(*map(self.variables.live_names, filter(None, formulas)))
        )
        for block in (block for component in self._components for block in component.blocks):
            if names & block.cells.columns.keys():
                names |= self.variables.live_roots([*block.given, *block.cells.columns])
        return names & self.spec.inputs.keys()

    def require_averages(self) -> None:
        """Check that the population describes every input with `unknown: average`.

        Raises:
            InputError: If it does not.
        """
        for name in sorted(self.variables.roots(self.reads, self.distributed) - self.distributed):
            if self.spec.inputs[name].unknown == "average":
                raise self.spec.place.at("inputs", name, "unknown").error(
                    f"averaging {name} needs its distribution under numbers.population; or choose `refuse`"
                )

    @property
    def reads(self) -> set[str]:
        """The variables that the terms read directly."""
        return {name for term in self.terms.values() for name in term.reads}

    def notes(self, data: Dataset) -> dict[str, BoolArray]:
        """Evaluate the spec's `flags`.

        Args:
            data: The people. Their inputs alone are enough.

        Returns:
            A mask for each flag, as `Computed.notes` takes them.
        """
        data = self.variables.complete(data, (name for flag in self._flags.values() for name in flag.names))
        return {note: flag.numbers(data.columns, len(data)) == 1 for note, flag in self._flags.items()}

    def observed(self, data: Dataset) -> dict[str, FloatArray]:
        """Evaluate each term, without averaging.

        Args:
            data: The people.

        Returns:
            Each term's value on the log scale, NaN where it is unknown.
        """
        with np.errstate(all="ignore"):
            return {name: term.value(data) for name, term in self.terms.items()}

    def contributions(self, data: Dataset) -> dict[str, FloatArray]:
        """Evaluate each term, with the log of the population's mean ratio in place of an unknown one.

        Args:
            data: The people.

        Returns:
            Named values on the log scale, which add up to the linear predictor.
        """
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

    def has_gaps(self, data: Dataset) -> BoolArray:
        """Find who has an unknown term that must be averaged.

        Args:
            data: The people.

        Returns:
            A mask.
        """
        gaps = np.zeros(len(data), dtype=bool)
        for component in self._components:
            gaps |= self._is_unknown(component, data)
        return gaps

    def log_population_mean(self, data: Dataset) -> FloatArray:
        """Average the relative risk over the population.

        Args:
            data: The people.

        Returns:
            For each row, the log of the mean ratio among people of that age and group.
        """
        averaged = {name for component in self._components for name in component.terms}
        total = np.zeros(len(data))
        for name in self.terms.keys() - averaged:
            total += self.terms[name].value(data)
        for component in self._components:
            context = self._context(component, data)
            given = {name: column for name, column in context.columns.items() if name not in self.distributed}
            total += self._log_mean(component, Dataset(len(data), given))
        return total

    def _add(self, name: str, term: Term, scale: Scale) -> None:
        shape = Shape(name, term, self.variables)
        stratified = any(effect.stratified for effect in shape.effects())
        weighted = WeightedTerm(shape, shape.coefficients(scale, self.strata), stratified)
        self._mentioned |= shape.reads
        if term.when and self.variables.never(term.when):
            return
        if name in self.terms:
            raise term.place.error(f"there is already a term named {name!r}; rename one")
        self.terms[name] = weighted
        if term.frequency is not None:
            if shape.levels or len(shape.of.names) != 1:
                raise term.place.at("frequency").error("this goes with the `effect` of one count of alleles")
            self.blocks.append(Block.genotypes(shape.of.names[0], term.frequency))

    def _find_components(self) -> list[_Component]:
        block_of = {name: block for block in self.blocks for name in block.cells.columns}
        component_of: dict[Block, _Component] = {}
        for name, term in self.terms.items():
            roots = sorted(self.variables.roots(term.reads, self.distributed) & self.distributed)
            own = [block_of[root] for root in roots]
            linked = dict.fromkeys(component_of[block] for block in own if block in component_of)
            blocks = tuple(dict.fromkeys([*(block for other in linked for block in other.blocks), *own]))
            combinations = math.prod(len(block.cells) for block in blocks)
            self._place.at_most(MAX_COMBINATIONS, combinations, f"combinations of values linked by {name}")
            merged = _Component((*(each for other in linked for each in other.terms), name), blocks)
            component_of |= dict.fromkeys(blocks, merged)
        return list(dict.fromkeys(component_of.values()))

    def _is_unknown(self, component: _Component, data: Dataset) -> BoolArray:
        with np.errstate(all="ignore"):
            return np.isnan(sum(self.terms[name].value(data) for name in component.terms))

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


def unknown_part(predictor: Predictor, data: Dataset) -> Discrete:
    """The distribution of the linear predictor about the sum of `contributions`, over the unknown inputs."""
    unknown = np.array([predictor._is_unknown(component, data) for component in predictor._components])
    # Each row lists the parts of its own sum. Part 0 adds nothing, and pads a short list.
    parts, listed = [Discrete(np.zeros((1, 1)), np.ones((1, 1)))], 1
    chosen = np.zeros((len(data), unknown.sum(axis=0).max()), dtype=np.int32)
    counts = np.zeros(len(data), dtype=np.int64)
    for component, rows in zip(predictor._components, map(np.flatnonzero, unknown), strict=True):
        if rows.size:
            people = predictor._context(component, data)[rows]
            part, patterns = spread(partial(predictor._total, component), component.blocks, people)
            chosen[rows, counts[rows]] = listed + patterns
            counts[rows] += 1
            parts.append(part)
            listed += len(part)
    rows, patterns = distinct((column - column.min() + 0.0 for column in chosen.T), len(data))
    return sums(Discrete.stacked(parts), chosen[rows])[patterns]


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
