"""Applies `suppress_below` to a study's tables: to small counts, and to whatever would reveal them.

The curves come here with no step below the limit, and small groups are removed afterwards.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from riskbench.frames import records
from riskbench.study.comparison import ALL, Comparison
from riskbench.study.disclosure.counts import (
    Conditions,
    Disclosure,
    at,
    categories,
    ending,
    moved,
    of_status,
    step,
)
from riskbench.study.disclosure.ledger import blanked, kept, without_estimates
from riskbench.study.subgroups import UNKNOWN, subgroup_label


def suppressed(
    comparisons: Sequence[Comparison], tables: Mapping[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """The same tables. A hidden count is empty."""
    rules = Disclosure(comparisons, tables)
    return {name: _TREATMENTS[name](rules, tables[name]) for name in tables if name != "variations"}


def _counts(
    rules: Disclosure,
    table: pd.DataFrame,
    cell_of: Callable[[Any], Conditions],
    of_events: Iterable[str] = (),
    of_people: Iterable[str] = (),
) -> pd.DataFrame:
    """Blank `events` and `n`, each with the estimates that go with it."""
    rows, small = records(table), rules.ledger.is_small
    # Counts that are pooled over imputations are not quite those of the ledger.
    risks = (rules.hides_risk(*cell_of(row)) or _has_few_events(rules, row) for row in rows)
    table = blanked(table, risks, *table.filter(["events"]), *of_events)
    return blanked(table, (rules.hides(*cell_of(row)) or small(row.n) for row in rows), "n", *of_people)


def _has_few_events(rules: Disclosure, row: Any) -> bool:
    """Whether a row has few events, or few people without one."""
    return hasattr(row, "events") and any(map(rules.ledger.is_small, (row.events, row.n - row.events)))


def _place(row: Any) -> Conditions:
    return at(row.horizon), row.subgroup


def _of_shown_subgroups(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    places = [_place(row) for row in records(table[["horizon", "subgroup"]])]
    shown = {place: not rules.hides_risk(*place) for place in set(places)}
    return kept(table, map(shown.get, places))


def _results(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    metrics = (metric for comparison in rules.comparisons.values() for metric in comparison.metrics)
    of_moves = {metric.name for metric in metrics if "cuts" in metric.needs}

    def reveals(row: Any) -> bool:
        moves = [moved(row.model, way) for way in (-1, 0, 1) if row.metric in of_moves]
        if _has_few_events(rules, row) or any(
            rules.hides_risk(*_place(row), each) for each in (None, *moves)
        ):
            return True
        return any(rules.hides_threshold(row, model, row.threshold) for model in (row.model, row.reference))

    return _counts(rules, without_estimates(table, map(reveals, records(table))), _place)


def _calibration(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    groups = rules.comparisons[rules.longest].study.calibration_groups
    return (_shared_bins if groups.cuts or groups.width else _of_shown_subgroups)(rules, table)


def _shared_bins(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """Drops the subgroups' bins, which add up to everyone's, and blanks any at a hidden threshold."""
    table = _of_shown_subgroups(rules, table.query("subgroup == ''"))
    hidden = (
        any(rules.hides_threshold(row, row.model, round(edge, 12)) for edge in (row.risk_from, row.risk_to))
        for row in records(table)
    )
    return blanked(table, hidden, *table.loc[:, "n":].columns)


def _reclassification(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    estimates = ("estimated_events", "estimated_nonevents", "observed")
    table = _of_shown_subgroups(rules, table)
    return _counts(rules, table, lambda row: (*_place(row), *categories(row)), estimates, ["people"])


def _at_thresholds(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    table = _of_shown_subgroups(rules, table)
    return kept(table, (not rules.hides_threshold(row, row.model, row.threshold) for row in records(table)))


def _incidence(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """Without `at_risk`, whose differences are counts of a few people each."""
    table = _of_shown_subgroups(rules, table)
    return blanked(table, [True] * len(table), "at_risk")


def _flow(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return blanked(table, (step(row) in rules.hidden for row in records(table)), "n")


def _unscored(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """These overlap with the flow, so they go if it hides a count or differs from them by a small one."""
    excluded = _flow(rules, rules.tables["flow"]).query("step == 'left out'")["n"]
    counts = [0, *table["n"], *excluded.dropna()]
    near = (any(rules.ledger.is_small(abs(n - other)) for other in counts) for n in table["n"])
    return blanked(table, (excluded.isna().any() or close for close in near), "n")


def _is_extreme(rules: Disclosure, count: int) -> bool:
    """Whether it is a few people, or all but a few."""
    rest = rules.comparisons[rules.longest].totals[ALL] - count
    return rules.ledger.is_small(count) or rules.ledger.is_small(rest) or rules.hides(rules.longest)


def _assumptions(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """Many assumptions count the people who lack an input, so none may be close to such a hidden count."""
    comparison = rules.comparisons[rules.longest]
    unknown = [
        comparison.of(rows).sum()
        for name, rows in comparison.unknown.items()
        if rules.hides(rules.longest, subgroup_label(name, UNKNOWN))
    ]
    near = (any(abs(n - other) < rules.ledger.limit for other in unknown) for n in table["n"])
    return blanked(
        table, (close or _is_extreme(rules, n) for close, n in zip(near, table["n"], strict=True)), "n"
    )


def _codes(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """An input's codes add up to its levels in other tables, so its counts go all together."""
    inputs = {rules.column_of.get(label) for cell in rules.hidden if len(cell) == 2 for label in cell}
    inputs |= {row.input for row in records(table) if _is_extreme(rules, row.n)}
    return blanked(table, table["input"].isin(inputs), "n")


def _described(
    rules: Disclosure, table: pd.DataFrame, cell_of: Callable[[Any], Conditions], *estimates: str
) -> pd.DataFrame:
    rows = records(table.fillna({"n": 0}))
    hidden = (rules.hides(rules.longest, *cell_of(row)) or rules.ledger.is_small(row.n) for row in rows)
    table = blanked(table, hidden, "n", *estimates)
    # A count and its share would give a hidden total.
    return blanked(
        table, (rules.hides(rules.longest, *of_status(row.outcome)) for row in rows), *table.filter(["share"])
    )


def _characteristics(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return _described(
        rules,
        table,
        lambda row: (subgroup_label(row.characteristic, row.level), *of_status(row.outcome)),
        "share",
    )


def _missingness(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """The ledger knows only those compared, so the outcomes of a wider set of people are not shown."""
    comparison = rules.comparisons[rules.longest]
    table = _described(
        rules, table, lambda row: (subgroup_label(row.input, UNKNOWN), *of_status(row.outcome)), "share"
    )
    if not comparison.excludes_anyone:
        return table
    in_flow = _flow(rules, rules.tables["flow"])["n"].isna().any()
    few = {
        name for name in comparison.unknown if any(map(rules.ledger.is_small, comparison.unknown_parts(name)))
    }
    rows = records(rules.tables["missingness"])
    hidden = (row.outcome != ALL or (row.n > 0 and (in_flow or row.input in few)) for row in rows)
    return blanked(table, hidden, "n", "share")


def _follow_up(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return _described(rules, table, lambda row: (row.subgroup, *ending(row)), "person_years", "mean_years")


def _subgroups(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return _counts(
        rules, table, lambda row: (rules.longest, row.subgroup), (), list(table.filter(like="age_").columns)
    )


# Every table is listed, so that a new one cannot pass unexamined.
_TREATMENTS: Mapping[str, Callable[[Disclosure, pd.DataFrame], pd.DataFrame]] = {
    "results": _results,
    "calibration": _calibration,
    "smooth_calibration": _of_shown_subgroups,
    "risk_distribution": _shared_bins,
    "roc": _at_thresholds,
    "decision": _at_thresholds,
    "reclassification": _reclassification,
    "cumulative_incidence": _incidence,
    "flow": _flow,
    "unscored": _unscored,
    "outcomes": lambda rules, table: _described(rules, table, lambda row: of_status(row.outcome)),
    "follow_up": _follow_up,
    "subgroups": _subgroups,
    "characteristics": _characteristics,
    "development": lambda _, published: published,
    "missingness": _missingness,
    "assumptions": _assumptions,
    "codes": _codes,
}
