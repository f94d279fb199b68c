"""Which counts to hide so that no small one is shown, or left as the difference of those that are."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd
from attrs import Factory, define, frozen

from riskbench.study.notes import SUPPRESSED

# A cell is named by the conditions that its people meet, so one count has one name in every table.
Cell: TypeAlias = frozenset[Hashable]
Part = TypeVar("Part")


@frozen(cache_hash=True)
class _Sum:
    total: Cell
    parts: tuple[Cell, ...]


@define
class Ledger:
    """Counts, and the sums that tie them together."""

    limit: int
    counts: dict[Cell, int] = Factory(dict)
    _sums: dict[_Sum, None] = Factory(dict)
    _spared: set[Cell] = Factory(set)

    def is_small(self, count: float) -> bool:
        return 0 < count < self.limit

    def add_sum(self, total: Cell, parts: Mapping[Cell, int]) -> None:
        for cell, count in {total: sum(parts.values()), **parts}.items():
            self.counts.setdefault(cell, count)
        self._sums[_Sum(total, tuple(parts))] = None

    def add_table(
        self, within: Hashable, table: Mapping[tuple[Hashable, ...], int], spared: bool = False
    ) -> None:
        """A table keyed by one condition for each of its dimensions, with all its margins.

        `spared` cells are the last choice for complementary suppression.
        """
        dimensions = len(next(iter(table), ()))
        for kept in product((True, False), repeat=dimensions):
            margin: Counter[tuple[Hashable, ...]] = Counter()
            for key, count in table.items():
                margin[tuple(condition for condition, keep in zip(key, kept, strict=True) if keep)] += int(
                    count
                )
            if spared:
                self._spared |= {frozenset((within, *key)) for key in margin}
            for axis in range(sum(kept)):
                lines = defaultdict[Cell, dict[Cell, int]](dict)
                for key, count in margin.items():
                    cell = frozenset((within, *key))
                    lines[cell - {key[axis]}][cell] = count
                for total, parts in lines.items():
                    self.add_sum(total, parts)

    def hidden(self) -> set[Cell]:
        """The small cells, and enough others (complementary suppression) that no single sum reveals one."""
        evident = {part for each in self._sums if not self.counts[each.total] for part in each.parts}
        sums = [
            _Sum(each.total, tuple(part for part in each.parts if part not in evident)) for each in self._sums
        ]
        sums_of = defaultdict[Cell, list[_Sum]](list)
        for each in sums:
            for cell in (each.total, *each.parts):
                sums_of[cell].append(each)
        spared = _with_equals(
            self._spared, [(each.total, each.parts[0]) for each in sums if len(each.parts) == 1]
        )
        hidden = {cell for cell, count in self.counts.items() if self.is_small(count)}
        unsafe = dict.fromkeys(each for each in reversed(sums) if self._gives_away(each, hidden))
        while unsafe:
            worst = next(reversed(unsafe))
            cover = min(
                (cell for cell in (*worst.parts, worst.total) if cell not in hidden),
                key=lambda cell: (
                    cell in spared,
                    cell == worst.total,
                    -sum(each in unsafe for each in sums_of[cell]),
                    self.counts[cell] or math.inf,
                ),
            )
            hidden.add(cover)
            for each in sums_of[cover]:
                unsafe.pop(each, None)
                if self._gives_away(each, hidden):
                    unsafe[each] = None
        return hidden

    def _gives_away(self, each: _Sum, hidden: set[Cell]) -> bool:
        counts = [self.counts[part] for part in each.parts if part in hidden]
        if each.total in hidden:
            return not counts and bool(each.parts)
        return len(counts) == 1 or self.is_small(sum(counts))


def _with_equals(cells: Iterable[Cell], equal: list[tuple[Cell, Cell]]) -> set[Cell]:
    """These cells, and those that are the same people under another name."""
    found = set(cells)
    while more := {cell for pair in equal if (pair[0] in found) != (pair[1] in found) for cell in pair}:
        found |= more
    return found


def covered(sizes: Mapping[Part, int], fewest: int, spared: Part | None = None) -> set[Part]:
    """The parts of a whole that are small; and, if they are few even together, the smallest other part."""
    small = {name for name, size in sizes.items() if 0 < size < fewest}
    others = [name for name, size in sizes.items() if size >= fewest]
    if others and 0 < sum(sizes[name] for name in small) < fewest:
        small.add(min(others, key=lambda name: (name == spared, sizes[name])))
    return small


def kept(table: pd.DataFrame, rows: Iterable[object]) -> pd.DataFrame:
    return table[np.fromiter(rows, dtype=bool, count=len(table))]


def blanked(table: pd.DataFrame, rows: Iterable[object], *columns: str) -> pd.DataFrame:
    mask = np.fromiter(rows, dtype=bool, count=len(table))
    if not mask.any():
        return table
    exact = table.astype({name: "Int64" for name in columns if table[name].dtype.kind == "i"})
    return exact.assign(**{name: exact[name].mask(mask) for name in columns})


def without_estimates(table: pd.DataFrame, rows: Iterable[object]) -> pd.DataFrame:
    """Rows of results.csv, with a note in place of their values."""
    mask = np.fromiter(rows, dtype=bool, count=len(table))
    table = blanked(table, mask, "estimate", "se", "lower", "upper", "p_value")
    return table.assign(note=table["note"].mask(mask, SUPPRESSED))
