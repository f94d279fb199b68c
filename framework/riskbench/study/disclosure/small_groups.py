"""Keeps groups of a few people out of a study's tables, as every study does unless it says otherwise.

A group is what an outsider could pick out: a subgroup, a level, the people between two thresholds or in a
cell of a reclassification. The people with one outcome are a group too where a table describes them.
A larger group's counts of events are among its results, and stay.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import BoolArray, Categories, IntArray
from riskbench.frames import records
from riskbench.metrics.steps import is_few, spaced
from riskbench.metrics.thresholds import category
from riskbench.study.comparison import ALL, Comparison
from riskbench.study.disclosure.ledger import blanked, covered, kept, without_estimates
from riskbench.study.subgroups import UNKNOWN
from riskbench.study.tables.participants import QUARTILES, crossed_counts

RARE = "(rare values)"
# How many points an incidence curve keeps if, subtracted from everyone's, it would reveal a small subgroup's.
COVER_POINTS = 5


@frozen(eq=False, slots=False)
class SmallGroups:
    comparisons: Sequence[Comparison]
    whole: Mapping[str, pd.DataFrame]
    """The tables with nothing hidden."""

    def treated(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """`table` is the one of that name, perhaps without some of its rows and values."""
        if "subgroup" in table:
            horizons = table.get("horizon", [self._longest.horizon] * len(table))
            places = zip(map(_horizon, horizons), table["subgroup"], strict=True)
            table = kept(table, (place not in self.small for place in places))
        return _TREATMENTS[name](self, table) if name in _TREATMENTS and len(table) else table

    @property
    def fewest(self) -> int:
        return self.comparisons[0].limits.fewest

    @cached_property
    def small(self) -> set[tuple[float, str]]:
        """The subgroups that are not shown, by horizon."""
        places = self.whole["results"].query("subgroup != '' and n < @self.fewest")
        # Pooled over imputations, `n` is not that of the data set behind the other tables.
        return {(_horizon(row.horizon), row.subgroup) for row in records(places)} | {
            (horizon, label)
            for horizon, sizes in self._sizes
            for label in sizes
            if sizes[label] < self.fewest
        }

    @cached_property
    def covers(self) -> set[tuple[float, str]]:
        """Complementary suppression: the subgroups from which a small one could be found by subtraction."""
        hidden = {(horizon, label) for horizon, sizes in self._sizes for label in covered(sizes, self.fewest)}
        return hidden - self.small

    @cached_property
    def _by_horizon(self) -> dict[float, Comparison]:
        return {_horizon(each.horizon): each for each in self.comparisons}

    @property
    def _longest(self) -> Comparison:
        return self._by_horizon[max(self._by_horizon)]

    @cached_property
    def _sizes(self) -> list[tuple[float, dict[str, int]]]:
        return [
            (at, each.counts())
            for at, comparison in self._by_horizon.items()
            for each in comparison.labelled_subgroups.values()
        ]

    def _counts(self, horizon: float, codes: IntArray, size: int) -> Iterator[tuple[str, IntArray]]:
        """How many people have each code, among everyone and in each subgroup."""
        for column in self._by_horizon[horizon].with_everyone:
            counts = crossed_counts(column, Categories(codes, ("",) * size))
            for label, line in zip(column.levels, counts, strict=True):
                # A cohort too small to divide has only its results as a whole.
                if label or line.sum() >= 2 * self.fewest:
                    yield label, line

    @cached_property
    def _narrow(self) -> set[tuple[float, str, str, float]]:
        """The thresholds with only a few people above, below, or between them and the next."""
        narrow = set()
        marked = self.whole["results"].query("model != '' and threshold.notna()")
        for (at, model), rows in marked.groupby([marked["horizon"].fillna(0), "model"]):
            horizon, cuts = _horizon(at), np.unique(rows["threshold"])
            everyone = self._by_horizon[horizon].everyone
            if model not in everyone.risk_models:
                continue
            for label, line in self._counts(
                horizon, category(everyone.samples[str(model)].risk, cuts), len(cuts) + 1
            ):
                below = np.cumsum(line)[:, None]
                shown = spaced(below[:-1], below[-1], self.fewest)
                narrow |= {(horizon, label, str(model), cut) for cut in cuts[~shown].tolist()}
        return narrow

    def _is_narrow(self, row: Any, model: str) -> bool:
        return (_horizon(row.horizon), row.subgroup, model, row.threshold) in self._narrow

    def _few_move(self, rows: Iterable[Any]) -> Iterator[tuple[float, str, str]]:
        """Where the two models put only a few people in different categories."""
        for horizon, model, reference in {(_horizon(row.horizon), row.model, row.reference) for row in rows}:
            comparison = self._by_horizon[horizon]
            after, before = (
                category(comparison.everyone.samples[m].risk, comparison.everyone.cuts)
                for m in (model, reference)
            )
            for label, (_, moved) in self._counts(horizon, (after != before).astype(np.int8), 2):
                if 0 < moved < self.fewest:
                    yield horizon, label, model

    def _results(self, table: pd.DataFrame) -> pd.DataFrame:
        metrics = (metric for each in self.comparisons for metric in each.metrics)
        of_moves, rows = {metric.name for metric in metrics if "cuts" in metric.needs}, records(table)
        few = set(self._few_move(row for row in rows if row.metric in of_moves and row.reference))
        return without_estimates(
            table,
            (
                self._is_narrow(row, row.model)
                or self._is_narrow(row, row.reference)
                or (row.metric in of_moves and (_horizon(row.horizon), row.subgroup, row.model) in few)
                for row in rows
            ),
        )

    def _at_thresholds(self, table: pd.DataFrame) -> pd.DataFrame:
        return kept(table, (not self._is_narrow(row, row.model) for row in records(table)))

    def _incidence(self, table: pd.DataFrame) -> pd.DataFrame:
        for horizon, label in self.covers:
            rows = table.index[(table["horizon"] == horizon) & (table["subgroup"] == label)]
            if len(rows) > COVER_POINTS:
                table = table.drop(rows.delete(np.linspace(0, len(rows) - 1, COVER_POINTS).astype(int)))
        return table

    def _reclassification(self, table: pd.DataFrame) -> pd.DataFrame:
        """A cell of a few people is blank. If such cells hold few people in all, another covers them."""
        whole = self.whole["reclassification"]
        grids = whole.groupby(["horizon", "subgroup", "model"], dropna=False)["n"]
        hidden = {row for _, sizes in grids for row in covered(sizes.to_dict(), self.fewest)}
        estimates = "events", "estimated_events", "estimated_nonevents", "observed"
        table = blanked(table, table.index.isin(hidden), *estimates)
        return blanked(table, is_few(whole["n"].loc[table.index].to_numpy(), self.fewest), "n", "people")

    def _outcomes_hidden(self, totals: Mapping[str, int]) -> set[str]:
        return covered({name: n for name, n in totals.items() if name != ALL}, self.fewest, spared="event")

    def _characteristics(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rare levels share one blank row. If they hold few people in all, a further level covers them."""
        sizes: dict[str, dict[str, int]] = {}
        for row in records(self.whole["characteristics"].query("outcome == @ALL").dropna(subset="n")):
            sizes.setdefault(row.characteristic, {})[row.level] = row.n
        hidden = {name: covered(levels, self.fewest, spared=UNKNOWN) for name, levels in sizes.items()}
        outcomes, rows = self._outcomes_hidden(self._longest.totals), records(table)
        rare = np.array([0 < sizes[row.characteristic].get(row.level, 0) < self.fewest for row in rows])
        covers = np.array(
            [
                row.outcome in outcomes or (row.outcome != ALL and row.level in hidden[row.characteristic])
                for row in rows
            ]
        )
        table = blanked(table, rare | covers, "n", "share", *QUARTILES)
        table = table.assign(level=table["level"].mask(rare, RARE))
        return _rare_last(table, rare, "characteristic", "outcome")

    def _missingness(self, table: pd.DataFrame) -> pd.DataFrame:
        """How many lack an input is always told, but not their outcomes if they, or the rest, are few."""
        comparison = self._longest
        outcomes = self._outcomes_hidden(comparison.eligible_totals)
        few = {
            name for name in comparison.unknown if is_few(comparison.unknown_parts(name), self.fewest).any()
        }
        rows = records(table)
        hidden = (row.outcome in outcomes or (row.outcome != ALL and row.input in few) for row in rows)
        return blanked(table, hidden, "n", "share")

    def _follow_up(self, table: pd.DataFrame) -> pd.DataFrame:
        sizes: dict[str, dict[str, int]] = {}
        for row in records(self.whole["follow_up"].query("reason != @ALL")):
            sizes.setdefault(row.subgroup, {})[row.reason] = row.n
        reasons = {label: covered(counts, self.fewest) for label, counts in sizes.items()}
        hidden = (
            row.reason in reasons[row.subgroup] or (max(self._by_horizon), row.subgroup) in self.covers
            for row in records(table)
        )
        return blanked(table, hidden, "person_years", "mean_years")

    def _codes(self, table: pd.DataFrame) -> pd.DataFrame:
        rare = is_few(self.whole["codes"]["n"].loc[table.index].to_numpy(), self.fewest)
        table = blanked(table, rare, "n")
        table = table.assign(raw=table["raw"].mask(rare, RARE), mapped=table["mapped"].mask(rare, ""))
        return _rare_last(table, rare, "input")


def _horizon(horizon: Any) -> float:
    return 0.0 if pd.isna(horizon) else float(horizon)


def _rare_last(table: pd.DataFrame, rare: BoolArray, block: str, *others: str) -> pd.DataFrame:
    """One rare row for each block and each value of the other columns, at the end of its block."""
    repeated = rare & table[[block, *others]].assign(rare=rare).duplicated().to_numpy()
    order = np.lexsort([rare, pd.factorize(table[block])[0]])
    return table.iloc[order[~repeated[order]]]


_TREATMENTS: Mapping[str, Callable[[SmallGroups, pd.DataFrame], pd.DataFrame]] = {
    "results": SmallGroups._results,
    "roc": SmallGroups._at_thresholds,
    "decision": SmallGroups._at_thresholds,
    "cumulative_incidence": SmallGroups._incidence,
    "reclassification": SmallGroups._reclassification,
    "characteristics": SmallGroups._characteristics,
    "missingness": SmallGroups._missingness,
    "follow_up": SmallGroups._follow_up,
    "codes": SmallGroups._codes,
}
