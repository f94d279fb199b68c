"""Tables that describe a study's people: who was left out, how follow-up ended, and what was unknown.

Counts are unweighted. Except in `flow` and `unscored`, they are of those compared at the longest horizon.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import BoolArray, Categories, FloatArray, IntArray
from riskbench.metrics.arithmetic import rows_by_code
from riskbench.metrics.follow_up import EVENT, OUTLASTS, FollowUp
from riskbench.study.file import Subgroup
from riskbench.study.groups import grouped, source_column
from riskbench.study.run import Comparison, Run

ALL = "all"
UNKNOWN = "unknown"
QUARTILES = ["median", "lower_quartile", "upper_quartile"]
# A mean or a quartile of fewer people would be close to one person's value.
FEWEST_SUMMARISED = 5

_FATES = ("event", "competing event", "censored", "no event")


@frozen(eq=False)
class Described:
    """The people of one comparison, by what became of them by its horizon."""

    run: Run
    comparison: Comparison

    @classmethod
    def at_longest_horizon(cls, run: Run) -> "Described":
        return cls(run, max(run.comparisons, key=lambda comparison: comparison.horizon or 0))

    def of(self, column: Any) -> Any:
        """A column of the cohort, for these people."""
        return column if self.rows is None else column[self.rows]

    def groups(self, group: Subgroup) -> Categories:
        scored, cohort = self.comparison.scored, self.run.cohort
        column = scored[group.risk].values if group.risk else self.of(source_column(group, cohort))
        return grouped(group, column, self.comparison.outcome.weight)

    @cached_property
    def rows(self) -> BoolArray | None:
        """None for the whole cohort."""
        compared = self.comparison.left_out.codes < 0
        return None if compared.all() else compared

    @cached_property
    def outcome(self) -> Categories:
        follow_up = FollowUp.of(self.comparison.outcome, self.comparison.horizon)
        codes = np.empty(len(follow_up), dtype=np.int8)
        codes[follow_up.rows] = follow_up.fate
        return Categories(codes, _FATES)

    @cached_property
    def totals(self) -> dict[str, int]:
        return {ALL: len(self.outcome), **self.outcome.counts()}

    @cached_property
    def subgroups(self) -> dict[str, Categories]:
        """Each subgroup's levels under the labels of results.csv."""
        complete = {name: with_unknown(levels) for name, levels in self.comparison.subgroups.items()}
        return {
            name: Categories(levels.codes, tuple(f"{name}={level}" for level in levels.levels))
            for name, levels in complete.items()
        }

    @property
    def with_everyone(self) -> list[Categories]:
        """The subgroups, after one whose only label is empty."""
        return [Categories(np.zeros_like(self.outcome.codes), ("",)), *self.subgroups.values()]

    def event_times(self, label: str) -> FloatArray:
        """In one subgroup, in rising order."""
        column = next(column for column in self.with_everyone if label in column.levels)
        rows = (column.codes == column.levels.index(label)) & (self.outcome.codes == EVENT)
        assert self.comparison.outcome.time is not None
        return np.sort(self.comparison.outcome.time[rows])

    @cached_property
    def unknown(self) -> dict[str, BoolArray]:
        """For each input of any model, the people to whom it applies and for whom it is not known."""
        unknown: dict[str, BoolArray] = {}
        for name, entrant in self.run.entrants.items():
            if entrant.model:
                for key, rows in entrant.model.unknown_inputs(self.run.cohort.datasets[name]).items():
                    unknown[key] = rows | unknown[key] if key in unknown else rows
        return {name: self.of(rows) for name, rows in unknown.items()}

    def by_outcome(self, codes: IntArray) -> dict[str, int]:
        """How many of these outcome codes are of each outcome that anyone has."""
        counts = {ALL: len(codes), **Categories(codes, _FATES).counts()}
        return {outcome: counts.get(outcome, 0) for outcome in self.totals}


def with_unknown(column: Categories) -> Categories:
    return column.otherwise(Categories(np.zeros(len(column), dtype=np.int8), (UNKNOWN,)))


def crossed_counts(rows: Categories, columns: Categories, weights: FloatArray | None = None) -> Any:
    """A two-way table of labels that are all known."""
    shape = len(rows.levels), len(columns.levels)
    cells = rows.codes.astype(np.intp) * shape[1] + columns.codes
    return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)


def quartiles(values: FloatArray, fewest: int) -> dict[str, float]:
    known = np.sort(values)[: np.count_nonzero(~np.isnan(values))]
    if len(known) < max(fewest, FEWEST_SUMMARISED):
        return dict.fromkeys(QUARTILES, np.nan)
    return dict(zip(QUARTILES, np.quantile(known, [0.5, 0.25, 0.75]), strict=True))


def flow(run: Run) -> pd.DataFrame:
    eligibility = run.cohort.flow
    records = [
        (np.nan, "read", "", eligibility.total),
        *((np.nan, "excluded", reason, count) for reason, count in eligibility.excluded.items()),
        (np.nan, "eligible", "", run.cohort.size),
    ]
    for comparison in run.comparisons:
        horizon, left_out = comparison.horizon or np.nan, comparison.left_out.counts()
        records += [(horizon, "left out", reason, count) for reason, count in left_out.items()]
        records.append((horizon, "compared", "", run.cohort.size - sum(left_out.values())))
    return pd.DataFrame(records, columns=["horizon", "step", "reason", "n"])


def unscored(run: Run) -> pd.DataFrame:
    """Unlike the flow, this counts an eligible person under every model that cannot score them."""
    records = [
        (name, reason, count)
        for name, entrant in run.entrants.items()
        for reason, count in entrant.prediction.reasons.counts().items()
    ]
    return pd.DataFrame(records, columns=["model", "reason", "n"])


def assumptions(people: Described) -> pd.DataFrame:
    """What each model assumed or ignored; and, where `model` is empty, what reading the data did."""
    records = [("", note, count) for note, count in people.run.cohort.notes.items()]
    for name, entrant in people.run.entrants.items():
        counts = {note: np.count_nonzero(people.of(rows)) for note, rows in entrant.prediction.notes.items()}
        records += [(name, note, int(count)) for note, count in counts.items() if count]
    return pd.DataFrame(records, columns=["model", "note", "n"])


def outcomes(people: Described) -> pd.DataFrame:
    return pd.DataFrame(people.totals.items(), columns=["outcome", "n"])


def missingness(people: Described) -> pd.DataFrame:
    records = [
        (name, outcome, count, count / people.totals[outcome])
        for name, rows in people.unknown.items()
        for outcome, count in people.by_outcome(people.outcome.codes[rows]).items()
    ]
    return pd.DataFrame(records, columns=["input", "outcome", "n", "share"])


def codes(people: Described) -> pd.DataFrame:
    cohort, rows = people.run.cohort, people.rows
    return (cohort if rows is None or not people.run.study.inputs else cohort[rows]).codes()


def subgroups(people: Described) -> pd.DataFrame:
    """The size, events and ages of everyone and of each subgroup."""
    cohort, event = people.run.cohort, people.outcome.codes == EVENT
    age = people.of(cohort.column("age")) if cohort.has("age") else None
    members: dict[str, Any] = {"": slice(None)}
    for column in people.subgroups.values():
        members |= {column.levels[code]: rows for code, rows in rows_by_code(column.codes)}
    records = []
    for label, rows in members.items():
        ages = quartiles(age[rows] if isinstance(age, np.ndarray) else np.empty(0), FEWEST_SUMMARISED)
        counts = {"subgroup": label, "n": len(event[rows]), "events": np.count_nonzero(event[rows])}
        records.append(counts | {f"age_{name}": value for name, value in ages.items()})
    return pd.DataFrame(records)


def follow_up(people: Described) -> pd.DataFrame:
    """Follow-up to the horizon by the reason that it ended, for everyone and each subgroup."""
    table = pd.DataFrame(_endings(people), columns=["subgroup", "outcome", "reason", "n", "person_years"])
    table["person_years"] = table["person_years"].where(table["n"] >= FEWEST_SUMMARISED)
    return table.assign(mean_years=table["person_years"] / table["n"])


def _endings(people: Described) -> Iterator[tuple[str, str, str, int, float]]:
    time, horizon, ended = people.comparison.outcome.time, people.comparison.horizon, people.run.cohort.ended
    if time is None or horizon is None or ended is None:
        return
    fate, years = people.outcome.codes, np.minimum(time, horizon)
    reached = Categories.first_of({"reached the horizon": fate == OUTLASTS}, len(fate))
    reasons = reached.otherwise(people.of(ended))
    # Each reason belongs to one outcome, and is listed in the outcomes' order.
    present = list(zip(*np.nonzero(crossed_counts(people.outcome, reasons)), strict=True))
    for column in people.with_everyone:
        counts, sums = crossed_counts(column, reasons), crossed_counts(column, reasons, years)
        for row in np.flatnonzero(counts.any(axis=1)):
            label = column.levels[row]
            yield label, ALL, ALL, counts[row].sum(), sums[row].sum()
            for outcome, reason in present:
                yield label, _FATES[outcome], reasons.levels[reason], counts[row, reason], sums[row, reason]
