"""Enters all of a study's counts in one ledger, so that no table shows what another hides.

A subgroup's label, such as `race=white`, is one condition on a cell. The functions here name the others.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from riskbench.censoring.follow_up import EVENT
from riskbench.columns import Categories, IntArray
from riskbench.frames import records
from riskbench.metrics.thresholds import category
from riskbench.study.comparison import ALL, Comparison, at_longest_horizon
from riskbench.study.disclosure.ledger import Cell, Ledger
from riskbench.study.subgroups import UNKNOWN, subgroup_label
from riskbench.study.tables.participants import by_outcome, crossed_counts

Conditions: TypeAlias = tuple[Hashable, ...]
# A cell's horizon, its table, its subgroup, its other conditions and its count.
_Entry: TypeAlias = tuple[Hashable, Hashable, str, Conditions, int]

_SIDES = ("event", True), ("event", False)


def at(horizon: float | None) -> Hashable:
    return "horizon", 0.0 if horizon is None or np.isnan(horizon) else horizon


def of_status(outcome: str) -> Conditions:
    return () if outcome == ALL else (("event", outcome == "event"), ("outcome", outcome))


def ending(row: Any) -> Conditions:
    return () if row.outcome == ALL else (*of_status(row.outcome), ("reason", row.reason))


def categories(row: Any) -> Conditions:
    return ("category", row.reference, row.reference_category), ("category", row.model, row.model_category)


def moved(model: str, way: int) -> Hashable:
    return "moved", model, way


def step(row: Any) -> Cell:
    """A row of the flow. Those compared are everyone at that horizon."""
    horizon = [at(row.horizon)] if row.step in ("left out", "compared") else []
    return frozenset([*horizon, (row.step, row.reason)] if row.reason else horizon or [row.step])


class Disclosure:
    """Says which of a study's cells must be hidden."""

    def __init__(self, comparisons: Sequence[Comparison], tables: Mapping[str, pd.DataFrame]) -> None:
        self.ledger, self.tables = Ledger(comparisons[0].limits.count), tables
        self.comparisons = {at(each.horizon): each for each in comparisons}
        self.longest = at(at_longest_horizon(comparisons).horizon)
        marked = records(tables["results"].dropna(subset="threshold"))
        self._thresholds = {
            horizon: tuple(sorted({row.threshold for row in marked if at(row.horizon) == horizon}))
            for horizon in self.comparisons
        }
        self.column_of: dict[Hashable, str] = {
            label: name
            for comparison in self.comparisons.values()
            for name, column in comparison.labelled_subgroups.items()
            for label in column.levels
        }
        levels = [(row.characteristic, row.level) for row in records(tables["characteristics"])]
        levels += [(name, UNKNOWN) for name in self.comparisons[self.longest].unknown]
        self.column_of |= {subgroup_label(name, level): name for name, level in levels}
        for horizon, comparison in self.comparisons.items():
            self._enter_comparison(horizon, comparison)
        self._enter_flow()
        self._enter(self._reclassified_cells())
        self._enter(self._described_cells())
        self.hidden = self.ledger.hidden()

    def hides(self, *conditions: Hashable) -> bool:
        return frozenset(filter(None, conditions)) in self.hidden

    def hides_risk(self, *conditions: Hashable) -> bool:
        """With the risk among some people, their number and their events would give each other."""
        return any(self.hides(*conditions, side) for side in (None, *_SIDES))

    def hides_threshold(self, row: Any, model: str, threshold: float) -> bool:
        """The totals above one of the study's thresholds are safe if all hidden bands are on one side."""
        if threshold not in self._thresholds[at(row.horizon)]:
            return False
        horizon = at(row.horizon)
        hidden = [self.hides_risk(horizon, row.subgroup, each) for each in self._bands(horizon, model)]
        above = self._thresholds[horizon].index(threshold) + 1
        return any(hidden[:above]) and any(hidden[above:])

    def _bands(self, horizon: Hashable, model: str) -> list[Hashable]:
        return [("risk", model, *limits) for limits in pairwise([0.0, *self._thresholds[horizon], 1.0])]

    def _enter_comparison(self, horizon: Hashable, comparison: Comparison) -> None:
        """Everyone and each subgroup by event, and by each model's band between the thresholds."""

        def enter(column: Categories, codes: IntArray, keys: list[Conditions], spared: bool) -> None:
            counts = crossed_counts(column, Categories(codes, ("",) * len(keys)))
            table = {
                (*filter(None, [label]), *key): count
                for label, line in zip(column.levels, counts, strict=True)
                for key, count in zip(keys, line, strict=True)
            }
            self.ledger.add_table(horizon, table, spared)

        side = (comparison.status.codes != EVENT).astype(np.int8)
        thresholds = self._thresholds[horizon]
        for column in comparison.with_everyone:
            enter(column, side, [(each,) for each in _SIDES], spared=True)
            for name in comparison.everyone.risk_models:
                if len(thresholds):
                    keys: list[Conditions] = [
                        (one, each) for one in self._bands(horizon, name) for each in _SIDES
                    ]
                    enter(
                        column,
                        2 * category(comparison.everyone.samples[name].risk, thresholds) + side,
                        keys,
                        spared=False,
                    )

    def _enter_flow(self) -> None:
        rows = {step(row): row for row in records(self.tables["flow"])}
        before = {cell: row.n for cell, row in rows.items() if row.step in ("excluded", "eligible")}
        self.ledger.add_sum(frozenset(["read"]), before)
        for horizon in self.comparisons:
            after = {cell: row.n for cell, row in rows.items() if horizon in cell}
            self.ledger.add_sum(frozenset(["eligible"]), after)

    def _enter(self, cells: Iterable[_Entry]) -> None:
        tables = defaultdict[tuple[Hashable, ...], Counter[Conditions]](Counter)
        for horizon, table, label, conditions, count in cells:
            tables[horizon, table, self.column_of.get(label)][*filter(None, [label]), *conditions] += count
        for (horizon, *_), counts in tables.items():
            self.ledger.add_table(horizon, counts)

    def _reclassified_cells(self) -> Iterator[_Entry]:
        def both_sides(table: str, row: Any, *conditions: Hashable) -> Iterator[_Entry]:
            for side, count in zip(_SIDES, (row.events, row.n - row.events), strict=True):
                yield at(row.horizon), (table, row.model), row.subgroup, (*conditions, side), count

        for row in records(self.tables["reclassification"]):
            yield from both_sides("cells", row, *categories(row))
            way = int(np.sign(row.model_category - row.reference_category))
            yield from both_sides("moves", row, moved(row.model, way))

    def _described_cells(self) -> Iterator[_Entry]:
        def of_outcomes(name: str) -> list[Any]:
            return [row for row in records(self.tables[name].dropna(subset="n")) if row.outcome != ALL]

        comparison = self.comparisons[self.longest]
        for row in of_outcomes("characteristics"):
            label = subgroup_label(row.characteristic, row.level)
            yield self.longest, ("levels", row.characteristic), "", (label, *of_status(row.outcome)), row.n
        for name, rows in comparison.unknown.items():
            for outcome, unknown in by_outcome(
                comparison.status.codes[comparison.of(rows)], comparison.totals
            ).items():
                counts = {
                    subgroup_label(name, UNKNOWN): unknown,
                    ("known", name): comparison.totals[outcome] - unknown,
                }
                for known, count in counts.items() if outcome != ALL else ():
                    yield self.longest, ("unknown", name), "", (known, *of_status(outcome)), count
        for row in of_outcomes("follow_up"):
            yield self.longest, "endings", row.subgroup, ending(row), row.n
        for row in of_outcomes("outcomes"):
            yield self.longest, "outcomes", "", of_status(row.outcome), row.n
