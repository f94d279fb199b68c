"""The joint model of the outcome and the covariates, laid out for one data set."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from statistics import NormalDist

import numpy as np
from attrs import frozen

from riskbench import Categories, Dataset, Expression, FitData, InputError, Term
from riskbench.toolkit import BoolArray, Column, IntArray, Problems, Shape, is_unknown
from riskbench_eoc.clyde.definition import ModelDefinition
from riskbench_eoc.clyde.hierarchy import Hierarchy
from riskbench_eoc.clyde.matrix import DataMatrix, Formula, mean_among
from riskbench_eoc.clyde.sequence import MAX_LEVELS, Sequencer, Step, connected
from riskbench_eoc.clyde.settings import COHORT, STRATUM

NEW_LEVEL = "(any other)"
"""Stands for a site, or another level, that only held-out women have."""
_INTERVAL_WIDTH = 2 * NormalDist().inv_cdf(0.975)


@frozen(eq=False)
class SortedData:
    """Sorted by age group and birth cohort. The first rows of the matrix are the outcome model's design."""

    matrix: DataMatrix
    order: IntArray
    edges: IntArray

    def unknown(self, name: str) -> BoolArray:
        """In the women's original order."""
        unknown = np.zeros(len(self.order), dtype=bool)
        unknown[self.order[self.matrix.missing(name)]] = True
        return unknown


@frozen(eq=False)
class Joint:
    """All that a chain needs."""

    steps: Sequence[Step]
    design: Sequence[str]
    """The rows of the data matrix that hold the sites, then the terms."""
    hierarchy: Hierarchy
    women: SortedData
    case: BoolArray
    coefficients: Sequence[str]
    sds: Sequence[str]
    groups: Sequence[str]
    sites: Sequence[str]
    notes: Mapping[str, int]

    @property
    def covariates(self) -> list[str]:
        """Those that have a distribution."""
        return [step.name for step in self.steps if not isinstance(step, Formula)]


def read_columns(definition: ModelDefinition, data: FitData, like: Dataset | None = None) -> Dataset:
    """The inputs and the other columns. Categories get the levels that they have in `like`."""
    settings, size = definition.settings, len(data.inputs)
    columns: dict[str, Column] = dict(data.inputs.columns)
    for name in dict.fromkeys([settings.site, *definition.columns]):
        before = like.columns[name] if like else None
        column = data.cohort.categories(name) if name == settings.site else data.cohort.column(name)
        if isinstance(column, Categories) and name != settings.site and not isinstance(before, Categories):
            # Arithmetic reads yes and no as 1 and 0, and refuses any other category.
            with nullcontext() if like else suppress(InputError):
                column = Expression(f"1 * `{name}`", settings.place).numbers({name: column}, size)
        columns[name] = _with_levels(column, before) if isinstance(column, Categories) else column

    everyone = Categories(np.zeros(size, dtype=np.int64), ("",))
    columns[STRATUM] = definition.variables.complete(data.inputs, [STRATUM]).columns.get(STRATUM, everyone)
    columns[COHORT] = settings.cohort.evaluate(columns, size) if settings.cohort else everyone
    problems = Problems()
    for key, name in (("site", settings.site), ("strata", STRATUM), ("cohort", COHORT)):
        column, place = columns[name], settings.place.at(key)
        if not isinstance(column, Categories) or len(column.levels) > MAX_LEVELS:
            problems.add(
                place, f"expected a category of at most {MAX_LEVELS} levels; cut a number into `bands`"
            )
        elif unknown := np.count_nonzero(is_unknown(column)):
            problems.add(place, f"this is unknown for {unknown:,} women; exclude them under `include`")
    problems.raise_any()
    return Dataset(size, columns)


def joint_model(
    definition: ModelDefinition, shapes: Mapping[str, Shape], data: Dataset, case: BoolArray
) -> Joint:
    """The model with these terms, and the covariates that bear on them."""
    settings, sequencer = definition.settings, Sequencer(data.columns, len(data))
    roots = definition.variables.roots(name for shape in shapes.values() for name in shape.reads)
    for name, covariate in connected(settings.covariates, roots).items():
        sequencer.declare(name, covariate)
    sites, groups = data.categories(settings.site).levels, data.categories(STRATUM).levels
    design = [sequencer.row_for(Formula.of(Expression(_quoted(settings.site)), site)) for site in sites]
    for shape in shapes.values():
        design += [sequencer.row_for(formula) for formula in _formulas(shape, definition)]
    women = _sorted_data(sequencer, design)
    case = case[women.order]

    terms, group = women.matrix.known[len(sites) : len(design)], data.categories(STRATUM).codes[women.order]
    for code, name in enumerate(groups):
        if len(set(case[group == code])) < 2:
            where, key = (f"the stratum {name!r}", "strata") if name else ("the study", "outcome")
            raise InputError(f"{where} needs both cases and controls; check `{key}`")
    owners = [name for name, shape in shapes.items() for _ in shape.columns]
    coefficients = [column for shape in shapes.values() for column in shape.columns]
    varying = [index for index, owner in enumerate(owners) if owner in settings.by_cohort]
    priors = {
        index: (prior.value, ((prior.upper or 0) - (prior.lower or 0)) / _INTERVAL_WIDTH)
        for index, owner in enumerate(owners)
        if (prior := settings.snps.get(owner))
    }
    known = np.isfinite(terms)
    hierarchy = Hierarchy(
        centres=np.array([mean_among(terms, known & (group == code), 0) for code in range(len(groups))]),
        magnitudes=np.sqrt(mean_among(terms**2, known & (terms != 0), 1)),
        sites=len(sites),
        cohorts=len(data.categories(COHORT).levels),
        varying=varying,
        priors=priors,
    )
    sds = ["sites", *(f"cohorts: {coefficients[index]}" for index in varying)]
    return Joint(
        sequencer.steps, design, hierarchy, women, case, coefficients, sds, groups, sites, sequencer.notes
    )


def held_out_data(joint: Joint, data: Dataset) -> SortedData:
    sequencer = Sequencer(data.columns, len(data))
    for step in joint.steps:
        sequencer.add(step)
    return _sorted_data(sequencer, joint.design)


def _with_levels(column: Categories, before: Column | None) -> Categories:
    levels = before.levels if isinstance(before, Categories) else (*column.levels, NEW_LEVEL)
    codes = [levels.index(level if level in levels else NEW_LEVEL) for level in column.levels]
    return Categories(np.array([*codes, -1])[column.codes], levels)


def _sorted_data(sequencer: Sequencer, design: Sequence[str]) -> SortedData:
    data = Dataset(sequencer.size, sequencer.columns)
    group, cohort = data.categories(STRATUM), data.categories(COHORT)
    cells = group.codes * len(cohort.levels) + cohort.codes
    order = np.argsort(cells, kind="stable")
    edges = np.searchsorted(cells[order], np.arange(len(group.levels) * len(cohort.levels) + 1))
    read = {*design, *(name for step in sequencer.steps for name in (step.name, *step.reads))}
    columns = {name: column[order] for name, column in data.columns.items() if name in read}
    return SortedData(DataMatrix(columns, design), order, edges)


def _formulas(shape: Shape, definition: ModelDefinition) -> list[Formula]:
    """A term that is simply an input shares that input's row."""
    if (
        shape.name in definition.outline.inputs
        and not shape.levels
        and shape.term == Term(place=shape.term.place)
    ):
        return [Formula.of(Expression(_quoted(shape.name), shape.term.place))]
    return [Formula.of_term(shape, index, definition.variables) for index in range(len(shape.columns))]


def _quoted(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"
