"""Tables that describe a study's people: who was excluded, how follow-up ended, and what was unknown.

Counts are unweighted. `flow`, `unscored` and `missingness` are of the eligible, and the others are of those
compared at the longest horizon.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from riskbench.censoring.follow_up import EVENT, EVENT_FREE
from riskbench.columns import Categories, FloatArray, IntArray
from riskbench.stats.arithmetic import rows_by_code
from riskbench.study.comparison import ALL, STATUSES, Comparison

QUARTILES = ["median", "lower_quartile", "upper_quartile"]


def by_outcome(codes: IntArray, outcomes: Iterable[str]) -> dict[str, int]:
    """How many of these codes are of each of the outcomes."""
    counts = {ALL: len(codes), **Categories(codes, STATUSES).counts()}
    return {outcome: counts.get(outcome, 0) for outcome in outcomes}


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
    """The cases' median is one case's value, and would identify them, unless several people share it.

    So it becomes the mean of its block, where everyone's values are cut into blocks of `fewest`.
    """
    first, end = ordered.searchsorted(value), ordered.searchsorted(value, side="right")
    if end - first >= fewest:
        return value
    last_block = len(ordered) // fewest - 1
    block = min(int(first) // fewest, last_block)
    return float(ordered[block * fewest : None if block == last_block else (block + 1) * fewest].mean())


def flow(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    cohort = comparisons[0].cohort
    eligibility = cohort.flow
    records = [
        (np.nan, "read", "", eligibility.total),
        *((np.nan, "excluded", reason, count) for reason, count in eligibility.excluded.items()),
        (np.nan, "eligible", "", cohort.size),
    ]
    for comparison in comparisons:
        horizon, excluded = comparison.horizon or np.nan, comparison.excluded.counts()
        records += [(horizon, "left out", reason, count) for reason, count in excluded.items()]
        records.append((horizon, "compared", "", cohort.size - sum(excluded.values())))
    return pd.DataFrame(records, columns=["horizon", "step", "reason", "n"])


def unscored(comparison: Comparison) -> pd.DataFrame:
    """Unlike the flow, this counts an eligible person under every model that cannot score them."""
    records = [
        (name, reason, count)
        for name, predicted in comparison.models.items()
        for reason, count in predicted.prediction.reasons.counts().items()
    ]
    return pd.DataFrame(records, columns=["model", "reason", "n"])


def assumptions(comparison: Comparison) -> pd.DataFrame:
    """What each model assumed or ignored; and, where `model` is empty, what reading the data did."""
    records = [("", note, count) for note, count in comparison.cohort.notes.items()]
    for name, predicted in comparison.models.items():
        counts = {
            note: np.count_nonzero(comparison.of(rows)) for note, rows in predicted.prediction.notes.items()
        }
        records += [(name, note, int(count)) for note, count in counts.items() if count]
    return pd.DataFrame(records, columns=["model", "note", "n"])


def outcomes(comparison: Comparison) -> pd.DataFrame:
    return pd.DataFrame(comparison.totals.items(), columns=["outcome", "n"])


def missingness(comparison: Comparison) -> pd.DataFrame:
    """Of the eligible, since an unknown input is often the very reason why someone is not compared."""
    totals = comparison.eligible_totals
    records = [
        (name, outcome, count, count / totals[outcome])
        for name, rows in comparison.unknown.items()
        for outcome, count in by_outcome(comparison.eligible_status.codes[rows], totals).items()
    ]
    return pd.DataFrame(records, columns=["input", "outcome", "n", "share"])


def codes(comparison: Comparison) -> pd.DataFrame:
    cohort = comparison.cohort
    return (
        cohort[comparison.excluded.codes < 0]
        if comparison.excludes_anyone and comparison.study.inputs
        else cohort
    ).codes()


def subgroups(comparison: Comparison) -> pd.DataFrame:
    """The size, events and ages of everyone and of each subgroup."""
    cohort, event = comparison.cohort, comparison.status.codes == EVENT
    age = comparison.of(cohort.column("age")) if cohort.has("age") else None
    members: dict[str, Any] = {"": slice(None)}
    for column in comparison.labelled_subgroups.values():
        members |= {column.levels[code]: rows for code, rows in rows_by_code(column.codes)}
    records = []
    for label, rows in members.items():
        ages = quartiles(
            known_sorted(age[rows]) if isinstance(age, np.ndarray) else np.empty(0),
            comparison.limits.fewest,
        )
        counts = {"subgroup": label, "n": len(event[rows]), "events": np.count_nonzero(event[rows])}
        records.append(counts | {f"age_{name}": value for name, value in ages.items()})
    return pd.DataFrame(records)


def follow_up(comparison: Comparison) -> pd.DataFrame:
    """Follow-up to the horizon by the reason that it ended, for everyone and each subgroup."""
    table = pd.DataFrame(_endings(comparison), columns=["subgroup", "outcome", "reason", "n", "person_years"])
    years = table["person_years"].where(table["n"] >= max(comparison.limits.fewest, 1))
    return table.assign(person_years=years, mean_years=years / table["n"])


def _endings(comparison: Comparison) -> Iterator[tuple[str, str, str, int, float]]:
    time, horizon, ended = comparison.outcome.time, comparison.horizon, comparison.cohort.ended
    if time is None or horizon is None or ended is None:
        return
    status, years = comparison.status.codes, np.minimum(comparison.of(time), horizon)
    reached = Categories.first_of({"reached the horizon": status == EVENT_FREE}, len(status))
    reasons = reached.otherwise(comparison.of(ended))
    # Each reason belongs to one outcome, and is listed in the outcomes' order.
    present = list(zip(*np.nonzero(crossed_counts(comparison.status, reasons)), strict=True))
    for column in comparison.with_everyone:
        counts, sums = crossed_counts(column, reasons), crossed_counts(column, reasons, years)
        for row in np.flatnonzero(counts.any(axis=1)):
            label = column.levels[row]
            yield label, ALL, ALL, counts[row].sum(), sums[row].sum()
            for outcome, reason in present:
                yield label, STATUSES[outcome], reasons.levels[reason], counts[row, reason], sums[row, reason]
