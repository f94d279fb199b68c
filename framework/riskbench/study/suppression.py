"""Applies `suppress_below` to a study's tables: to small counts, and to whatever would reveal them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from riskbench.study.describe import ALL, UNKNOWN
from riskbench.study.disclosure import Conditions, Disclosure, at, band, categories, ending, fate, moved, step
from riskbench.study.run import Run
from riskbench.study.summary import SUPPRESSED, records


def suppressed(run: Run, tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The same tables. A hidden count is empty, and a curve loses the points that would show one."""
    rules = Disclosure(run, tables)
    return {name: _TREATMENTS[name](rules, table) for name, table in tables.items()}


def blanked(table: pd.DataFrame, rows: Iterable[object], *columns: str) -> pd.DataFrame:
    mask = np.fromiter(rows, dtype=bool, count=len(table))
    exact = table.astype({name: "Int64" for name in columns if table[name].dtype.kind == "i"})
    return exact.assign(**{name: exact[name].mask(mask) for name in columns})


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
    """Or few people without one."""
    return hasattr(row, "events") and any(map(rules.ledger.is_small, (row.events, row.n - row.events)))


def _place(row: Any) -> Conditions:
    return at(row.horizon), row.subgroup


def _risk_group(row: Any) -> Conditions:
    return *_place(row), band(row.model, row.risk_from, row.risk_to)


def _kept(table: pd.DataFrame, rows: Iterable[object]) -> pd.DataFrame:
    return table[np.fromiter(rows, dtype=bool, count=len(table))].reset_index(drop=True)


def _of_shown_subgroups(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    places = [_place(row) for row in records(table[["horizon", "subgroup"]])]
    shown = {place: not rules.hides_risk(*place) for place in set(places)}
    return _kept(table, map(shown.get, places))


def _results(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    metrics = (metric for people in rules.people.values() for metric in people.comparison.analysis.metrics)
    of_moves = {metric.name for metric in metrics if metric.needs_cuts}

    def reveals(row: Any) -> bool:
        moves = [moved(row.model, way) for way in (-1, 0, 1) if row.metric in of_moves]
        if _has_few_events(rules, row) or any(
            rules.hides_risk(*_place(row), each) for each in (None, *moves)
        ):
            return True
        return any(rules.hides_threshold(row, model) for model in (row.model, row.reference))

    hidden = [reveals(row) for row in records(table)]
    table = blanked(table, hidden, "estimate", "se", "lower", "upper", "p_value")
    return _counts(
        rules, table.assign(note=table["note"].mask(np.array(hidden, dtype=bool), SUPPRESSED)), _place
    )


def _calibration(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    observed, expected = ("observed", "lower", "upper"), ("expected", "expected_lower", "expected_upper")
    return _counts(rules, _of_shown_subgroups(rules, table), _risk_group, observed, expected)


def _risk_distribution(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """Everyone's alone, since the subgroups' bins add up to it."""
    table = _of_shown_subgroups(rules, table.query("subgroup == ''"))
    return _counts(rules, table, _risk_group, ["share_events", "share_nonevents"], ["share"])


def _reclassification(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    estimates = ("estimated_events", "estimated_nonevents", "observed")
    table = _of_shown_subgroups(rules, table)
    return _counts(rules, table, lambda row: (*_place(row), *categories(row)), estimates, ["people"])


def _thinned(rules: Disclosure, table: pd.DataFrame, running: Callable[[pd.DataFrame], Any]) -> pd.DataFrame:
    """`running` gives the events, and the other people, that a curve has passed at each point."""
    table = _of_shown_subgroups(rules, table)
    if "threshold" in table:
        table = _kept(table, (not rules.hides_threshold(row, row.model) for row in records(table)))
    kept = np.ones(len(table), dtype=bool)
    marked = np.array(["threshold" in table and rules.is_marked(row) for row in records(table)], dtype=bool)
    for _, curve in table.groupby(list(table.filter(["horizon", "subgroup", "model"])), dropna=False):
        if "model" not in curve or curve["model"].iloc[0]:
            kept[curve.index] = rules.ledger.well_spaced(
                running(curve), rules.sizes(curve), marked[curve.index]
            )
    return _kept(table, kept)


def _roc(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    shares = ["sensitivity", "false_positive_rate"]
    return _thinned(rules, table, lambda curve: np.rint(curve[shares].to_numpy() * rules.sizes(curve)))


def _decision(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return _thinned(rules, table, lambda curve: rules.reaching(curve, curve["threshold"]))


def _incidence(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """Without `at_risk`, whose differences are counts of a few people each."""

    def running(curve: pd.DataFrame) -> Any:
        people = rules.people[at(curve["horizon"].iloc[0])]
        times = people.event_times(curve["subgroup"].iloc[0])
        events = np.searchsorted(times, curve["time"] * (1 + 1e-9), side="right")
        return np.column_stack([events, np.zeros_like(events)])

    table = _thinned(rules, table, running)
    return blanked(table, [True] * len(table), "at_risk")


def _flow(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return blanked(table, (step(row) in rules.hidden for row in records(table)), "n")


def _unscored(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """These overlap with the flow, so they go if it hides a count or differs from them by a small one."""
    left_out = _flow(rules, rules.tables["flow"]).query("step == 'left out'")["n"]
    counts = [0, *table["n"], *left_out.dropna()]
    near = (any(rules.ledger.is_small(abs(n - other)) for other in counts) for n in table["n"])
    return blanked(table, (left_out.isna().any() or close for close in near), "n")


def _is_extreme(rules: Disclosure, count: int) -> bool:
    """Whether it is a few people, or all but a few."""
    rest = rules.people[rules.longest].totals[ALL] - count
    return rules.ledger.is_small(count) or rules.ledger.is_small(rest) or rules.hides(rules.longest)


def _assumptions(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    def reveals(row: Any) -> bool:
        name = row.note.partition(" unknown: ")[0]
        return _is_extreme(rules, row.n) or rules.hides(rules.longest, f"{name}={UNKNOWN}")

    return blanked(table, map(reveals, records(table)), "n")


def _codes(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    """An input's codes add up to its levels in other tables, so its counts go all together."""
    labels = {label for cell in rules.hidden if len(cell) == 2 for label in cell if isinstance(label, str)}
    inputs = {label.partition("=")[0] for label in labels}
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
        table, (rules.hides(rules.longest, *fate(row.outcome)) for row in rows), *table.filter(["share"])
    )


def _characteristics(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return _described(
        rules, table, lambda row: (f"{row.characteristic}={row.level}", *fate(row.outcome)), "share"
    )


def _missingness(rules: Disclosure, table: pd.DataFrame) -> pd.DataFrame:
    return _described(rules, table, lambda row: (f"{row.input}={UNKNOWN}", *fate(row.outcome)), "share")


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
    "risk_distribution": _risk_distribution,
    "roc": _roc,
    "decision": _decision,
    "reclassification": _reclassification,
    "cumulative_incidence": _incidence,
    "flow": _flow,
    "unscored": _unscored,
    "outcomes": lambda rules, table: _described(rules, table, lambda row: fate(row.outcome)),
    "follow_up": _follow_up,
    "subgroups": _subgroups,
    "characteristics": _characteristics,
    "development": lambda _, published: published,
    "missingness": _missingness,
    "assumptions": _assumptions,
    "codes": _codes,
}
