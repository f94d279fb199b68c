"""Applies `suppress_below` to a study's tables: to small counts, and to whatever would reveal them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from riskbench.columns import Categories, FloatArray
from riskbench.metrics.follow_up import EVENT
from riskbench.metrics.thresholds import category
from riskbench.study.describe import ALL, UNKNOWN, Described, crossed_counts
from riskbench.study.run import Run
from riskbench.study.small_cells import Ledger

Tables: TypeAlias = dict[str, pd.DataFrame]

SUPPRESSED = "suppressed: it would reveal a small count"
ESTIMATES = ["estimate", "se", "lower", "upper", "p_value"]

_YES, _NO = ("event", True), ("event", False)


def suppressed(run: Run, tables: Mapping[str, pd.DataFrame]) -> Tables:
    """The same tables. A hidden count is empty, and a curve loses the points that would show one."""
    suppressor = _Suppressor(run, tables)
    return {name: getattr(suppressor, name, lambda table: table)(table) for name, table in tables.items()}


def blanked(table: pd.DataFrame, rows: Iterable[bool], *columns: str) -> pd.DataFrame:
    mask = np.fromiter(rows, dtype=bool, count=len(table))
    exact = table.astype({name: "Int64" for name in columns if table[name].dtype.kind == "i"})
    return exact.assign(**{name: exact[name].mask(mask) for name in columns})


def _at(horizon: float | None) -> Hashable:
    return "horizon", 0.0 if horizon is None or np.isnan(horizon) else horizon


def _rows(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples(index=False))


def _fate(outcome: str) -> tuple[Hashable, ...]:
    return () if outcome == ALL else (("event", outcome == "event"), ("outcome", outcome))


def _moved(row: Any) -> Hashable:
    return "moved", row.model, int(np.sign(row.model_category - row.reference_category))


def _group(row: Any) -> tuple[Hashable, ...]:
    return (("risk", row.model, row.risk_from, row.risk_to),)


class _Suppressor:
    """Enters every table's counts in one ledger. Each public method then treats the table of its name."""

    def __init__(self, run: Run, tables: Mapping[str, pd.DataFrame]) -> None:
        self._ledger = Ledger(run.study.suppress_below)
        self._tables = tables
        self._people = {_at(each.horizon): Described(run, each) for each in run.comparisons}
        self._longest = _at(Described.at_longest_horizon(run).comparison.horizon)
        self._limits = {at: self._limits_at(at) for at in self._people}
        self._column = {
            label: name
            for people in self._people.values()
            for name, column in people.subgroups.items()
            for label in column.levels
        }
        for at, people in self._people.items():
            self._enter_people(at, people)
        self._enter_flow()
        self._enter_curves()
        self._enter_descriptions()
        self._hidden = self._ledger.hidden()

    def _limits_at(self, at: Hashable) -> FloatArray:
        rows = _rows(self._tables["results"].dropna(subset="threshold"))
        return np.unique([row.threshold for row in rows if _at(row.horizon) == at])

    def _enter_people(self, at: Hashable, people: Described) -> None:
        """Everyone and each subgroup by event, and by each model's band between the thresholds."""
        event = (people.outcome.codes == EVENT).astype(np.int8)
        everyone = Categories(np.zeros_like(event), ("",))
        for column in (everyone, *people.subgroups.values()):
            self._enter_crossed(at, column, event, [(_NO,), (_YES,)], spared=True)
            for name, model in people.comparison.scored.items():
                if model.kind != "score" and len(limits := self._limits[at]):
                    keys = [(band, side) for band in self._bands(at, name) for side in (_NO, _YES)]
                    self._enter_crossed(at, column, 2 * category(model.values, limits) + event, keys)

    def _enter_crossed(
        self, at: Hashable, column: Categories, codes: Any, keys: list[Any], spared: bool = False
    ) -> None:
        counts = crossed_counts(column, Categories(codes, ("",) * len(keys)))
        table = {
            (*filter(None, [label]), *key): count
            for label, line in zip(column.levels, counts, strict=True)
            for key, count in zip(keys, line, strict=True)
        }
        self._ledger.add_table(at, table, spared)

    def _bands(self, at: Hashable, model: str) -> list[Hashable]:
        edges = [0.0, *self._limits[at], 1.0]
        return [("risk", model, *edges[index : index + 2]) for index in range(len(edges) - 1)]

    def _enter_flow(self) -> None:
        cells = {self._step(row): row for row in _rows(self._tables["flow"])}
        before = {cell: row.n for cell, row in cells.items() if row.step in ("excluded", "eligible")}
        self._ledger.add_sum(frozenset(["read"]), before)
        for at in self._people:
            self._ledger.add_sum(
                frozenset(["eligible"]), {cell: row.n for cell, row in cells.items() if at in cell}
            )

    @staticmethod
    def _step(row: Any) -> frozenset[Hashable]:
        at = [_at(row.horizon)] if row.step in ("left out", "compared") else []
        return frozenset(at + [(row.step, row.reason)] if row.reason else at or [row.step])

    def _categories(self, row: Any) -> tuple[Hashable, ...]:
        return ("category", row.reference, row.reference_category), (
            "category",
            row.model,
            row.model_category,
        )

    def _enter_curves(self) -> None:
        counted: dict[Hashable, Counter[tuple[Hashable, ...]]] = {}
        for kind, row, key in self._curve_cells():
            table = counted.setdefault(
                (_at(row.horizon), kind, row.model, self._column.get(row.subgroup)), Counter()
            )
            label = (row.subgroup,) if row.subgroup else ()
            table.update({(*label, *key, _YES): row.events, (*label, *key, _NO): row.n - row.events})
        for (at, *_), table in counted.items():  # type: ignore[misc]
            self._ledger.add_table(at, table)

    def _curve_cells(self) -> Iterator[tuple[str, Any, tuple[Hashable, ...]]]:
        for row in _rows(self._tables["calibration"]):
            yield "groups", row, _group(row)
        for row in _rows(self._histogram):
            yield "bins", row, _group(row)
        for row in _rows(self._tables["reclassification"]):
            yield "cells", row, self._categories(row)
            yield "moves", row, (_moved(row),)

    @property
    def _histogram(self) -> pd.DataFrame:
        """Everyone's alone, since the subgroups' bins add up to it, with the events of each bin."""
        table = self._tables["risk_distribution"].query("subgroup == ''")
        events = [0]
        for _, bins in table.groupby(["horizon", "model"], sort=False, dropna=False):
            events += list(-np.diff(self._reaching(bins, bins["risk_from"].iloc[1:])[:, 0]))
        return table.assign(events=events[1:])

    def _reaching(self, curve: pd.DataFrame, thresholds: Iterable[float]) -> Any:
        """Events and others at or above each threshold, between a first row for all and a last for none."""
        people = self._people[_at(curve["horizon"].iloc[0])]
        risk = people.comparison.scored[curve["model"].iloc[0]].values
        limits = [-np.inf, *(limit - 1e-12 * abs(limit) for limit in thresholds), np.inf]
        event = people.outcome.codes == EVENT
        sides = (np.sort(risk[rows]) for rows in (event, ~event))
        return np.column_stack([len(side) - np.searchsorted(side, limits) for side in sides])

    def _enter_descriptions(self) -> None:
        tables: dict[Hashable, dict[tuple[Hashable, ...], int]] = {}
        for row in _rows(self._tables["characteristics"].dropna(subset="n")):
            if row.outcome != ALL:
                key = f"{row.characteristic}={row.level}", *_fate(row.outcome)
                tables.setdefault(("characteristic", row.characteristic), {})[key] = row.n
        for row in _rows(self._tables["missingness"]):
            if row.outcome != ALL:
                table = tables.setdefault(("input", row.input), {})
                table[f"{row.input}={UNKNOWN}", *_fate(row.outcome)] = row.n
                known = self._people[self._longest].totals[row.outcome] - row.n
                table[("known", row.input), *_fate(row.outcome)] = known
        for row in _rows(self._tables["follow_up"]):
            if row.outcome != ALL:
                key = *filter(None, [row.subgroup]), *_fate(row.outcome), ("reason", row.reason)
                tables.setdefault(("ended", self._column.get(row.subgroup)), {})[key] = row.n
        for table in tables.values():
            self._ledger.add_table(self._longest, table)

    def _hides(self, at: Hashable, *conditions: Hashable) -> bool:
        return frozenset(filter(None, (at, *conditions))) in self._hidden

    def _hides_outcomes(self, at: Hashable, *conditions: Hashable) -> bool:
        """Whether a risk among these people must go: with it, their number and their events give each other."""
        return any(self._hides(at, *conditions, side) for side in (None, _YES, _NO))

    def _hides_threshold(self, row: Any, model: str) -> bool:
        """A total above a threshold is safe only if every hidden band is on one side of it."""
        at = _at(row.horizon)
        hidden = [self._hides_outcomes(at, row.subgroup, band) for band in self._bands(at, model)]
        above = int(np.searchsorted(self._limits[at], row.threshold, side="right"))
        return row.threshold in self._limits[at] and any(hidden[:above]) and any(hidden[above:])

    def _counts(
        self, table: pd.DataFrame, cells: list[tuple[Hashable, ...]], *estimates: str
    ) -> pd.DataFrame:
        """Blank `n` and `events`, with the estimates that go with them."""
        table = blanked(table, (self._hides_outcomes(*cell) for cell in cells), "events", *estimates)
        return blanked(table, (self._hides(*cell) for cell in cells), "n")

    def _shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of a curve that are not about a hidden subgroup."""
        places = list(zip(table["horizon"].fillna(0), table["subgroup"], strict=True))
        hidden = {place: self._hides_outcomes(_at(place[0]), place[1]) for place in set(places)}
        return table.loc[[not hidden[place] for place in places]].reset_index(drop=True)

    def results(self, table: pd.DataFrame) -> pd.DataFrame:
        rows = _rows(table)
        metrics = (
            metric for people in self._people.values() for metric in people.comparison.analysis.metrics
        )
        of_moves = {metric.name for metric in metrics if metric.needs_cuts}
        hidden = [
            self._hides_outcomes(at := _at(row.horizon), row.subgroup)
            or (
                row.threshold > 0
                and any(self._hides_threshold(row, name) for name in (row.model, row.reference))
            )
            or (
                row.metric in of_moves
                and any(
                    self._hides_outcomes(at, row.subgroup, ("moved", row.model, way)) for way in (-1, 0, 1)
                )
            )
            for row in rows
        ]
        table = blanked(table, hidden, *ESTIMATES).assign(note=table["note"].mask(hidden, SUPPRESSED))
        return self._counts(table, [(_at(row.horizon), row.subgroup) for row in rows])

    def calibration(self, table: pd.DataFrame) -> pd.DataFrame:
        table = self._shown(table)
        cells = [(_at(row.horizon), row.subgroup, *_group(row)) for row in _rows(table)]
        table = self._counts(table, cells, "observed", "lower", "upper")
        return blanked(table, table["n"].isna(), "expected", "expected_lower", "expected_upper")

    def smooth_calibration(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._shown(table)

    def risk_distribution(self, _: pd.DataFrame) -> pd.DataFrame:
        table = self._shown(self._histogram)
        cells = [(_at(row.horizon), *_group(row)) for row in _rows(table)]
        table = self._counts(table, cells, "share_events", "share_nonevents")
        return blanked(table, table["n"].isna(), "share").drop(columns="events")

    def reclassification(self, table: pd.DataFrame) -> pd.DataFrame:
        table = self._shown(table)
        cells = [(_at(row.horizon), row.subgroup, *self._categories(row)) for row in _rows(table)]
        table = self._counts(table, cells, "estimated_events", "estimated_nonevents", "observed")
        return blanked(table, table["n"].isna(), "people")

    def _thinned(self, table: pd.DataFrame, running: Any) -> pd.DataFrame:
        """`running` gives a curve's running counts of two kinds of people, and their totals."""
        table = self._shown(table)
        if "threshold" in table:
            table = table.loc[[not self._hides_threshold(row, row.model) for row in _rows(table)]]
        kept = pd.Series(True, index=table.index)
        keys = [name for name in ("horizon", "subgroup", "model") if name in table]
        for _, curve in table.groupby(keys, sort=False, dropna=False):
            if "model" not in curve or curve["model"].iloc[0]:
                kept[curve.index] = self._ledger.well_spaced(*running(curve))
        return table[kept].reset_index(drop=True)

    def _sizes(self, curve: pd.DataFrame) -> list[int]:
        place = filter(None, (_at(curve["horizon"].iloc[0]), curve["subgroup"].iloc[0]))
        cell = frozenset(place)
        return [self._ledger.counts[cell | {side}] for side in (_YES, _NO)]

    def roc(self, table: pd.DataFrame) -> pd.DataFrame:
        def running(curve: pd.DataFrame) -> tuple[Any, Any]:
            sizes = self._sizes(curve)
            return np.rint(curve[["sensitivity", "false_positive_rate"]].to_numpy() * sizes), sizes

        return self._thinned(table, running)

    def decision(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._thinned(
            table, lambda curve: (self._reaching(curve, curve["threshold"])[1:-1], self._sizes(curve))
        )

    def cumulative_incidence(self, table: pd.DataFrame) -> pd.DataFrame:
        def running(curve: pd.DataFrame) -> tuple[Any, Any]:
            (events, others), at_risk = self._sizes(curve), curve["at_risk"].to_numpy()
            cases = np.cumsum(
                np.diff(curve["incidence"], prepend=0) * at_risk / np.maximum(1 - curve["incidence"], 1e-9)
            )
            counted = np.rint(cases * events / (cases.iloc[-1] or 1))
            return np.column_stack([counted, at_risk]), [events, events + others]

        return self._thinned(table, running)

    def flow(self, table: pd.DataFrame) -> pd.DataFrame:
        return blanked(table, (self._step(row) in self._hidden for row in _rows(table)), "n")

    def unscored(self, table: pd.DataFrame) -> pd.DataFrame:
        """These overlap with the flow, so they go when it hides a count or differs from them by a small one."""
        flow = self.flow(self._tables["flow"]).query("step == 'left out'")
        counts = [*table["n"], *flow["n"].dropna()]
        near = (any(self._ledger.is_small(abs(n - other)) for other in (0, *counts)) for n in table["n"])
        return blanked(table, (flow["n"].isna().any() or close for close in near), "n")

    def _is_extreme(self, count: int) -> bool:
        everyone = self._people[self._longest].totals[ALL]
        return (
            self._ledger.is_small(count)
            or self._ledger.is_small(everyone - count)
            or self._hides(self._longest)
        )

    def assumptions(self, table: pd.DataFrame) -> pd.DataFrame:
        unknown = (f"{note.partition(' unknown: ')[0]}={UNKNOWN}" for note in table["note"])
        rows = zip(table["n"], unknown, strict=True)
        return blanked(
            table, (self._is_extreme(n) or self._hides(self._longest, label) for n, label in rows), "n"
        )

    def codes(self, table: pd.DataFrame) -> pd.DataFrame:
        """An input's codes add up to its levels in other tables, so its counts go all together."""
        labels = {
            label for cell in self._hidden if len(cell) == 2 for label in cell if isinstance(label, str)
        }
        inputs = {label.partition("=")[0] for label in labels}
        inputs |= {row.input for row in _rows(table) if self._is_extreme(row.n)}
        return blanked(table, table["input"].isin(inputs), "n")

    def _described(
        self, table: pd.DataFrame, cells: Iterable[tuple[Hashable, ...]], *columns: str
    ) -> pd.DataFrame:
        rows = zip(cells, table["n"].fillna(0), strict=True)
        return blanked(
            table,
            (self._hides(self._longest, *cell) or self._ledger.is_small(n) for cell, n in rows),
            "n",
            *columns,
        )

    def characteristics(self, table: pd.DataFrame) -> pd.DataFrame:
        cells = ((f"{row.characteristic}={row.level}", *_fate(row.outcome)) for row in _rows(table))
        return self._without_totals(self._described(table, cells, "share"))

    def missingness(self, table: pd.DataFrame) -> pd.DataFrame:
        cells = ((f"{row.input}={UNKNOWN}", *_fate(row.outcome)) for row in _rows(table))
        return self._without_totals(self._described(table, cells, "share"))

    def _without_totals(self, table: pd.DataFrame) -> pd.DataFrame:
        """A count and its share would give a hidden total."""
        return blanked(
            table, (self._hides(self._longest, *_fate(outcome)) for outcome in table["outcome"]), "share"
        )

    def outcomes(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._described(table, map(_fate, table["outcome"]))

    def follow_up(self, table: pd.DataFrame) -> pd.DataFrame:
        cells = (
            (row.subgroup, *_fate(row.outcome), row.outcome != ALL and ("reason", row.reason))
            for row in _rows(table)
        )
        return self._described(table, cells, "person_years", "mean_years")

    def subgroups(self, table: pd.DataFrame) -> pd.DataFrame:
        table = self._counts(table, [(self._longest, label) for label in table["subgroup"]])
        return blanked(table, table["n"].isna(), *(name for name in table.columns if name.startswith("age_")))
