"""Tables that describe a study's people: who was left out, how follow-up ended, and what was unknown.

Counts are unweighted. `flow`, `unscored` and `missingness` are of the eligible, and the others are of those
compared at the longest horizon.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.censoring.follow_up import EVENT, EVENT_FREE, FollowUp
from riskbench.columns import BoolArray, Categories, FloatArray, IntArray
from riskbench.dataset import Outcome
from riskbench.stats.arithmetic import rows_by_code
from riskbench.study.selection import Comparison, Run
from riskbench.study.settings import Subgroup, at_horizon
from riskbench.study.subgroups import grouped, source_column

ALL = "all"
UNKNOWN = "unknown"
QUARTILES = ["median", "lower_quartile", "upper_quartile"]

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
        return _status(self.comparison.outcome, self.comparison.horizon)

    @cached_property
    def eligible_outcome(self) -> Categories:
        """Of the whole cohort, with those who are not compared."""
        if self.rows is None:
            return self.outcome
        assert self.run.cohort.outcome is not None
        codes = self.outcome.spread(self.rows, len(self.rows)).codes
        codes[~self.rows] = _status(self.run.cohort.outcome[~self.rows], self.comparison.horizon).codes
        return Categories(codes, _FATES)

    @cached_property
    def eligible_totals(self) -> dict[str, int]:
        return {ALL: len(self.eligible_outcome), **self.eligible_outcome.counts()}

    @property
    def fewest(self) -> int:
        return self.run.study.limits.fewest

    @property
    def cuts(self) -> tuple[float, ...]:
        return at_horizon(self.run.study.cuts, self.comparison.horizon, ())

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
        return [
            Categories(np.zeros(len(self.comparison.outcome.status), dtype=np.int8), ("",)),
            *self.subgroups.values(),
        ]

    @cached_property
    def unknown(self) -> dict[str, BoolArray]:
        """For each input of any model, the eligible to whom it applies and for whom it is not known."""
        unknown: dict[str, BoolArray] = {}
        for name, entrant in self.run.entrants.items():
            if entrant.model:
                for key, rows in entrant.model.unknown_inputs(self.run.cohort.datasets[name]).items():
                    unknown[key] = rows | unknown[key] if key in unknown else rows
        return unknown

    def unknown_parts(self, name: str) -> IntArray:
        """How many know and lack an input, among those left out and those compared."""
        compared = self.comparison.left_out.codes < 0
        return np.bincount(2 * compared + self.unknown[name], minlength=4)


def by_outcome(codes: IntArray, outcomes: Iterable[str]) -> dict[str, int]:
    """How many of these codes are of each of the outcomes."""
    counts = {ALL: len(codes), **Categories(codes, _FATES).counts()}
    return {outcome: counts.get(outcome, 0) for outcome in outcomes}


def _status(outcome: Outcome, horizon: float | None) -> Categories:
    follow_up = FollowUp.of(outcome, horizon)
    codes = np.empty(len(follow_up), dtype=np.int8)
    codes[follow_up.rows] = follow_up.status
    return Categories(codes, _FATES)


def with_unknown(column: Categories) -> Categories:
    return column.otherwise(Categories(np.zeros(len(column), dtype=np.int8), (UNKNOWN,)))


def crossed_counts(rows: Categories, columns: Categories, weights: FloatArray | None = None) -> Any:
    """A two-way table of labels that are all known."""
    shape = len(rows.levels), len(columns.levels)
    cells = rows.codes.astype(np.intp) * shape[1] + columns.codes
    return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)


def known_sorted(values: FloatArray) -> FloatArray:
    return np.sort(values)[: np.count_nonzero(~np.isnan(values))]


def quartiles(ordered: FloatArray, fewest: int, among: FloatArray | None = None) -> dict[str, float]:
    """Of known values in rising order. `among` has everyone's, where these are of one outcome."""
    if len(ordered) < max(fewest, 1):
        return dict.fromkeys(QUARTILES, np.nan)
    ranks = (len(ordered) - 1) * np.array([0.5, 0.25, 0.75])
    low, high = (ordered[whole(ranks).astype(np.intp)] for whole in (np.floor, np.ceil))
    if among is not None and fewest:
        low, high = (np.array([_blurred(value, among, fewest) for value in side]) for side in (low, high))
    return dict(zip(QUARTILES, low + ranks % 1 * (high - low), strict=True))


def _blurred(value: float, ordered: FloatArray, fewest: int) -> float:
    """The cases' median is one case's value, and would name her, unless several people share it.

    So it becomes the mean of its block, where everyone's values are cut into blocks of `fewest`.
    """
    first, end = ordered.searchsorted(value), ordered.searchsorted(value, side="right")
    if end - first >= fewest:
        return value
    last_block = len(ordered) // fewest - 1
    block = min(int(first) // fewest, last_block)
    return float(ordered[block * fewest : None if block == last_block else (block + 1) * fewest].mean())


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
    """Of the eligible, since an unknown input is often the very reason why someone is not compared."""
    totals = people.eligible_totals
    records = [
        (name, outcome, count, count / totals[outcome])
        for name, rows in people.unknown.items()
        for outcome, count in by_outcome(people.eligible_outcome.codes[rows], totals).items()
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
        ages = quartiles(
            known_sorted(age[rows]) if isinstance(age, np.ndarray) else np.empty(0), people.fewest
        )
        counts = {"subgroup": label, "n": len(event[rows]), "events": np.count_nonzero(event[rows])}
        records.append(counts | {f"age_{name}": value for name, value in ages.items()})
    return pd.DataFrame(records)


def follow_up(people: Described) -> pd.DataFrame:
    """Follow-up to the horizon by the reason that it ended, for everyone and each subgroup."""
    table = pd.DataFrame(_endings(people), columns=["subgroup", "outcome", "reason", "n", "person_years"])
    years = table["person_years"].where(table["n"] >= max(people.fewest, 1))
    return table.assign(person_years=years, mean_years=years / table["n"])


def _endings(people: Described) -> Iterator[tuple[str, str, str, int, float]]:
    time, horizon, ended = people.comparison.outcome.time, people.comparison.horizon, people.run.cohort.ended
    if time is None or horizon is None or ended is None:
        return
    fate, years = people.outcome.codes, np.minimum(time, horizon)
    reached = Categories.first_of({"reached the horizon": fate == EVENT_FREE}, len(fate))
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
