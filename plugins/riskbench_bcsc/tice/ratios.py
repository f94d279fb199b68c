"""The partly conditional Cox model, and the tables that the paper reads from it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from attrs import evolve, frozen

from riskbench import CoxFit, Design, Estimates, InputError, Outcome, Terms, cox_fit
from riskbench.toolkit import BoolArray, Shape

POWERS = ("", ":age", ":age^2", ":age^3")
Row = dict[str, Any]


@frozen(eq=False)
class Entries:
    """Follow-up time restarts at each entry, and a woman's entries form one cluster."""

    terms: Terms
    outcome: Outcome
    event: BoolArray
    ties: Literal["efron", "breslow"]

    def fit(self, design: Design | None = None) -> CoxFit:
        outcome = self.outcome
        assert outcome.time is not None
        design = design or self.terms.design
        return cox_fit(
            design, outcome.time, self.event, outcome.weight, outcome.cluster, ties=self.ties, robust=True
        )

    def between(self, start: float, end: float) -> Estimates:
        """The terms without their interactions, on that interval of follow-up alone.

        A level without events there has a ratio of 0, which is the same as excluding its women.
        """
        assert self.outcome.time is not None
        time, shapes = self.outcome.time, self.terms.shapes
        rows = time > start if start else np.ones(len(time), dtype=bool)
        event = self.event & rows & (time <= end)
        names = [name for shape in shapes.values() for name in columns_at(shape, 0)]
        for term, levels in self.terms.levels.items():
            seen = levels[event].counts()
            for code, level in enumerate(levels.levels):
                if level not in seen:
                    if level == shapes[term].reference:
                        raise InputError(f"no events at the reference level of {term}")
                    rows &= levels.codes != code
                    names.remove(f"{term}[{level}]")
        part = evolve(self, outcome=self.outcome[rows], event=event[rows])
        return part.fit(self.terms.design.only(names)[rows]).estimates


def degree(shape: Shape) -> int:
    return shape.term.with_age.degree if shape.term.with_age else 0


def columns_at(shape: Shape, power: int) -> tuple[str, ...]:
    """The columns that multiply this power of age."""
    return shape.columns[power :: degree(shape) + 1]


def interaction_tests(shapes: Mapping[str, Shape], estimates: Estimates) -> list[Row]:
    """For each factor and power of age, the robust Wald test over all the factor's levels."""
    return [
        {"term": name, "power_of_age": power} | estimates.wald(columns_at(shape, power))
        for name, shape in shapes.items()
        for power in range(1, degree(shape) + 1)
    ]


def ratios_at_ages(shapes: Mapping[str, Shape], estimates: Estimates, ages: Sequence[float]) -> list[Row]:
    """The paper's Table 2."""
    rows = []
    for shape in shapes.values():
        centre = shape.term.with_age.centre if shape.term.with_age else 0
        for name in columns_at(shape, 0) if shape.levels or shape.term.with_age else ():
            for age in ages:
                contrast = {
                    name + POWERS[power]: (age - centre) ** power for power in range(degree(shape) + 1)
                }
                rows.append({"term": name, "age": age} | estimates.ratio(contrast))
    return rows


def ratios_by_interval(entries: Entries, cuts: Sequence[float]) -> Iterator[Row]:
    """The paper's check of proportional hazards: all of follow-up first, and then each interval."""
    assert entries.outcome.time is not None
    end = float(entries.outcome.time.max())
    edges = [0.0, *(cut for cut in cuts if cut < end), end]
    names = [name for shape in entries.terms.shapes.values() for name in columns_at(shape, 0)]
    for start, stop in dict.fromkeys([(0.0, end), *pairwise(edges)]):
        try:
            estimates, fault = entries.between(start, stop), "no events at this level"
        except InputError as error:
            estimates, fault = None, str(error)
        for name in names:
            found: Row = {"ratio": np.nan, "lower": np.nan, "upper": np.nan, "note": fault}
            if estimates and name in estimates.names:
                found = estimates.ratio({name: 1}) | {"note": ""}
            yield {"term": name, "from_year": start, "to_year": stop} | found


def baseline(fit: CoxFit, entries: Entries, fewest: int) -> list[Row]:
    """Breslow's survival by year. A woman's is this to the power exp(linear predictor - centre).

    A year is omitted until `fewest` more events have occurred, since a smaller step could identify women.
    """
    assert entries.outcome.time is not None
    times, years, shown = np.sort(entries.outcome.time[entries.event]), [], 0
    for year in np.arange(1.0, entries.outcome.time.max() + 0.01):
        if not 0 < (passed := int(times.searchsorted(year, side="right"))) - shown < fewest:
            years.append(year)
            shown = passed
    return [
        {"year": year, "survival": survival, "centre": fit.centre}
        for year, survival in zip(years, fit.survival(np.array(years)), strict=True)
    ]
