"""Copies of a spec's numbers, each with one slip of the kind that retyping makes."""

import csv
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, frozen

from riskbench.spec.printed import Estimate
from riskbench.spec.tables import TableFile
from riskbench.spec.tree import Node, Place

SLIP = 0.1
MOST_CELLS = 400  # larger tables slip a column at a time


@frozen
class Slip:
    """One number changed by a tenth of itself."""

    where: str
    tree: Node


def estimate_in(text: str) -> Estimate | None:
    try:
        return Estimate.from_text(text)
    except ValueError:
        return None


def slips(spec: Place, scratch: Path) -> Iterator[Slip]:
    """Use each slip before asking for the next: changed tables share one file in `scratch`."""
    tables: dict[Path, list[Place]] = {}
    for place, text in spec.at("numbers").leaves():
        if changed := _slipped(text):
            yield Slip(str(place), spec.node.replaced(place.keys, evolve(place.node, value=changed)))
        elif text.lower().endswith(".csv") and place.path(text).is_file():
            tables.setdefault(place.path(text), []).append(place)
    copy = scratch / "table.csv"
    for places in tables.values():
        tree = spec.node
        for place in places:
            tree = tree.replaced(place.keys, Node(copy.name, scratch / "spec.yaml"))
        for where, columns in _table_slips(TableFile.from_place(places[0])):
            with copy.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
            yield Slip(where, tree)


def _table_slips(table: TableFile) -> Iterator[tuple[str, dict[str, tuple[str, ...]]]]:
    columns = {name: table.text(name) for name in table.names}
    by_cell = len(columns) * len(table.lines) <= MOST_CELLS
    for name, cells in columns.items():
        changed = {cell: _slipped(cell) for cell in set(cells)}
        if not all(changed[cell] for cell in changed if cell):
            continue
        if not by_cell:
            yield f"{table.path}, column {name}", columns | {name: tuple(changed[cell] for cell in cells)}
            continue
        for row, cell in enumerate(cells):
            if cell:
                one = (*cells[:row], changed[cell], *cells[row + 1 :])
                yield f"{table.path}, line {table.lines[row]}, {name}", columns | {name: one}


def _slipped(text: str) -> str:
    """Empty for text that is no number."""
    estimate = estimate_in(text)
    return "" if estimate is None else repr(estimate.value * (1 + SLIP) or SLIP)
