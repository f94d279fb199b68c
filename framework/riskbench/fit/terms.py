"""From the terms of a fit file to a design matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from attrs import evolve, frozen

from riskbench.columns import BoolArray, Categories
from riskbench.config.expression import Expression
from riskbench.dataset import Dataset
from riskbench.engines.predictor import STRATUM
from riskbench.engines.terms import Shape, Term
from riskbench.engines.variables import Derived, Grouping, Variables
from riskbench.errors import InputError, Problems
from riskbench.stats.distinct import distinct
from riskbench.stats.regression.design import Design, require_events

MAX_COLUMNS = 1000


@frozen(eq=False)
class Terms:
    """What `lay_out` returns: the design matrix of some terms, and who is in it."""

    shapes: Mapping[str, Shape]
    """Each term's columns and levels. Their type is in the unstable `riskbench.toolkit`."""
    design: Design
    """The design matrix of the people who are not excluded."""
    levels: Mapping[str, Categories]
    """For each term with levels, each of those people's level."""
    excluded: Categories
    """For every row of the data, the reason why it is excluded, if it is."""

    @property
    def known(self) -> BoolArray:
        """A mask of the rows of the data that are in the design."""
        return self.excluded.codes < 0

    def require_events(self, event: BoolArray, *, nonevents: bool = False) -> None:
        """Check that every level's ratio can be estimated.

        Args:
            event: Whether each person in the design had the event.
            nonevents: Whether each level needs non-events too, as in logistic regression.

        Raises:
            InputError: Naming each level that is empty or lacks an outcome.
        """
        require_events(event, nonevents=nonevents)
        problems = Problems()
        for name, column in self.levels.items():
            people, events = column.counts(), column[event].counts()
            for level in column.levels:
                fault = ""
                if level not in people:
                    fault = "has nobody in it"
                elif level not in events:
                    fault = f"has no events among its {people[level]:,} rows"
                elif nonevents and events[level] == people[level]:
                    fault = f"has only events among its {people[level]:,} rows"
                if fault:
                    problems.add(
                        self.shapes[name].term.place,
                        f"the level {level!r} of the term {name} {fault}, so it has no finite ratio; "
                        "merge it with another level, or drop the term",
                    )
        problems.raise_any()

    def group_sizes(self, fewest: int) -> dict[str, int]:
        """Count the people on whom each coefficient rests.

        Args:
            fewest: As in `FitData.fewest`.

        Returns:
            For `FitData.require_large`: the size of each level, and for each column the number of people who
            differ from its usual value.
        """
        sizes, people = {}, self.design.totals()
        for name, shape in self.shapes.items():
            for level, count in self.levels[name].counts().items() if name in self.levels else ():
                sizes[f"the level {level!r} of the term {name}"] = count
            for column in shape.columns:
                values = self.design.values[:, self.design.names.index(column)]
                # A value that all but a few share is the median of any twice as many people.
                usual = np.median(values[self.design.patterns[: 2 * fewest + 1]])
                others = int(people[values != usual].sum())
                if others not in sizes.values():
                    sizes[f"those whom the term {column} sets apart"] = others
        return sizes

    def written(self, estimates: Mapping[str, Any]) -> dict[str, Any]:
        """Put fitted coefficients into the terms.

        Args:
            estimates: Each column's estimate as text, as from `Estimates.printed`.

        Returns:
            The `terms` of a spec, as plain YAML values.
        """
        return {name: shape.written(estimates) for name, shape in self.shapes.items()}


def inputs_of(terms: Mapping[str, Term], derived: Mapping[str, Derived]) -> dict[str, dict[str, Any]]:
    """List the inputs that terms read, for `Fitter.defaults`.

    Args:
        terms: The terms by name.
        derived: The definitions of derived variables.

    Returns:
        Each input, with its `type` and `levels` where the terms imply them.
    """
    names: list[str] = []
    categories: dict[str, dict[str, Any]] = {}
    for name, term in terms.items():
        of = term.of or Expression(f"`{name}`", term.place)
        names += [each for part in (of, term.times, term.when) if part for each in part.names]
        names += ["age"] if term.with_age else []
        if (term.levels or term.reference) and not term.bands:
            levels = {"levels": list(term.levels)} if term.levels else {}
            categories[of.text.strip("` ")] = {"type": "category", **levels}
    for name, variable in derived.items():
        names += variable.names
        if isinstance(variable, Expression) and name == STRATUM:
            categories[variable.text.strip("` ")] = {"type": "category"}
        elif isinstance(variable, Grouping) and variable.of and variable.groups:
            grouped = [level for group in variable.groups.values() for level in group]
            categories.setdefault(variable.of.text.strip("` "), {"type": "category", "levels": grouped})
    return {name: categories.get(name, {}) for name in names if name not in derived}


def shapes_of(terms: Mapping[str, Term], variables: Variables) -> dict[str, Shape]:
    problems, shapes = Problems(), {}
    for name, term in terms.items():
        with problems.gathering():
            shapes[name] = Shape(name, term, variables)
    problems.raise_any()
    if (width := sum(len(shape.columns) for shape in shapes.values())) > MAX_COLUMNS:
        raise InputError(f"the terms have {width:,} coefficients; a fit may have at most {MAX_COLUMNS:,}")
    return shapes


def lay_out(
    terms: Mapping[str, Term], variables: Variables, data: Dataset, unusable: Mapping[str, BoolArray] = {}
) -> Terms:
    """Build the design matrix of some terms, excluding the rows for which a term is unknown.

    Args:
        terms: The terms by name.
        variables: The variables that they may read.
        data: The inputs.
        unusable: Masks of further rows to exclude, by reason.

    Returns:
        The design, and who is in it.

    Raises:
        InputError: For a faulty term, or if every row is excluded.
    """
    shapes = shapes_of(terms, variables)
    reads = {name for shape in shapes.values() for name in shape.reads}
    roots = {name: data.columns[name] for name in sorted(variables.roots(reads))}
    rows, patterns = distinct(roots.values(), len(data))
    people = variables.complete(Dataset(len(data), roots)[rows], reads)
    with np.errstate(all="ignore"):
        blocks = {name: shape.design(people) for name, shape in shapes.items()}
    unknown: dict[str, Any] = {
        f"the term {name} cannot be worked out from the inputs": ~np.isfinite(block).all(axis=1)
        for name, block in blocks.items()
    }
    excluded = Categories.first_of(unusable, len(data)).otherwise(
        Categories.first_of(unknown, len(rows))[patterns]
    )
    require_someone(excluded)
    known = excluded.codes < 0
    names = tuple(column for shape in shapes.values() for column in shape.columns)
    values = np.concatenate(list(blocks.values()), axis=1, out=np.empty((len(rows), len(names))))
    levels = {
        name: _levels(shape, variables, people)[patterns[known]]
        for name, shape in shapes.items()
        if shape.levels
    }
    return Terms(shapes, Design(names, values, patterns)[known], levels, excluded)


def require_someone(excluded: Categories) -> None:
    if np.all(excluded.codes >= 0):
        counts = "; ".join(f"{reason} ({count:,})" for reason, count in excluded.counts().items())
        raise InputError(f"nobody is left to fit the model to: {counts}")


def _levels(shape: Shape, variables: Variables, people: Dataset) -> Categories:
    plain = Shape(shape.name, evolve(shape.term, times=None, with_age=None), variables)
    assert shape.reference is not None
    levels = (shape.reference, *(level for level in shape.levels if level != shape.reference))
    codes = plain.value(people, np.array([[[float(levels.index(level)) for level in shape.levels]]]))
    return Categories(np.fmax(codes, 0).astype(np.int16), levels)
