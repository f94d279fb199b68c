"""The figures of a spec, and copies of it in which some have slipped as they do in retyping."""

import csv
from collections.abc import Collection, Iterator, Mapping
from itertools import cycle
from pathlib import Path
from typing import TypeAlias

from attrs import evolve, frozen

from riskbench.config.expression import Expression
from riskbench.config.printed import Estimate, numbers_in, parse_share
from riskbench.config.tree import Node, Place
from riskbench.errors import InputError
from riskbench.spec.schema import Spec
from riskbench.spec.tables import TableFile, tables_under

MOST_CELLS = 400  # larger tables slip a column at a time
WHOLE_COLUMN = "the whole column"

Address: TypeAlias = tuple[str | int, ...]

# These say how the figures are laid out or used, and are not estimates.
_LAYOUT_KEYS = {"per", "degree", "update_at", "copies", "seed"}
_LAYOUT_COLUMNS = {"age", "from_age", "to_age"}


@frozen(eq=False)
class Figure:
    """A number in a spec, its formulas or its tables; or a whole column of a large table."""

    address: Address
    """Its keys, or its table, column and line, for a reader."""
    place: Place
    column: str | None = None
    rows: range = range(0)
    span: tuple[int, int] | None = None
    """Where it stands in a formula."""


def estimate_in(text: str) -> Estimate | None:
    try:
        return Estimate.from_text(text)
    except ValueError:
        return None


def figures(spec: Spec) -> list[Figure]:
    """Those of one block, or of one column, stand together."""
    numbers = spec.place.at("numbers")
    derived = [str(place.keys[-1]) for place in numbers.at("derived").children()]
    layout = {*_LAYOUT_COLUMNS, *spec.inputs, *derived}
    found = list(_written(numbers, layout))
    for table in {table.path: table for table in tables_under(numbers)}.values():
        found.extend(_tabled(table, layout))
    return found


class Copier:
    """Use each copy before asking for the next, since changed tables share files in `scratch`."""

    def __init__(self, spec: Spec, scratch: Path) -> None:
        self.spec, self.scratch = spec, scratch
        self.tables = {table.place.keys: table for table in tables_under(spec.place.at("numbers"))}

    def slipped(self, slips: Mapping[Figure, float]) -> Spec:
        """The spec with each of these figures changed by that share of itself."""
        tree = self.spec.place.node
        tables: dict[Path, dict[str, list[str]]] = {}
        # From the right, so that one slip does not move the next in the same formula.
        for figure, share in sorted(slips.items(), key=lambda slip: slip[0].span or (0, 0), reverse=True):
            place = figure.place
            if figure.column is None:
                text = str(Place(tree).at(*place.keys).node.value)
                text = _slipped_within(text, *figure.span, share) if figure.span else _slipped(text, share)
                tree = tree.replaced(place.keys, evolve(place.node, value=text))
                continue
            table = self.tables[place.keys]
            if table.path not in tables:
                tables[table.path] = {name: list(cells) for name, cells in table.columns.items()}
            cells = tables[table.path][figure.column]
            # Equal slips would cancel in a column of shares.
            for row, times in zip(figure.rows, cycle([1, 2])):
                cells[row] = cells[row] and _slipped(cells[row], share * times)
        for index, (path, columns) in enumerate(tables.items()):
            copy = self.scratch / f"{index}.csv"
            with copy.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
            for keys in (keys for keys, table in self.tables.items() if table.path == path):
                tree = tree.replaced(keys, Node(copy.name, copy))
        return evolve(self.spec, place=Place(tree))


def _written(place: Place, layout: Collection[str]) -> Iterator[Figure]:
    key, value = place.keys[-1], place.node.value
    address = tuple(part + 1 if isinstance(part, int) else part for part in place.keys[1:])
    if key in _LAYOUT_KEYS or key in ("source", "flags"):
        return
    if isinstance(value, str) and _number(value) is not None:
        yield Figure(address, place)
    elif isinstance(value, str) and _is_formula(value):
        for count, number in enumerate(numbers_in(value), start=1):
            yield Figure((*address, f"{number[0]} (no. {count})"), place, span=number.span())
    elif key == "table" and isinstance(value, list) and value and isinstance(value[0].value, list):
        for column, name in enumerate(value[0].plain()):
            for row in range(1, len(value)) if name not in layout else ():
                cell = place.at(row, column)
                if _number(str(cell.node.value)) is not None:
                    yield Figure((*address, name, "rows", row), cell)
    else:
        for child in place.children():
            yield from _written(child, layout)


def _tabled(table: TableFile, layout: Collection[str]) -> Iterator[Figure]:
    for name, cells in table.columns.items():
        if name in layout or not any(cells) or any(_number(cell) is None for cell in set(cells) - {""}):
            continue
        address = (table.path.name, name)
        if len(table.names) * len(table) > MOST_CELLS:
            yield Figure((*address, WHOLE_COLUMN), table.place, name, range(len(table)))
            continue
        for row, line in enumerate(table.lines):
            if cells[row]:
                yield Figure((*address, "lines", line), table.place, name, range(row, row + 1))


def _is_formula(text: str) -> bool:
    try:
        Expression(text)
    except InputError:
        return False
    return True


def _number(text: str) -> float | None:
    try:
        return parse_share(text)
    except ValueError:
        estimate = estimate_in(text)
        return estimate.value if estimate else None


def _slipped(text: str, share: float) -> str:
    return repr((_number(text) or 0.0) * (1 + share) or share)


def _slipped_within(formula: str, start: int, end: int, share: float) -> str:
    """A 0 becomes 1, since `count > 0.1` says the same as `count > 0`."""
    return f"{formula[:start]}{float(formula[start:end]) * (1 + share) or 1:.6g}{formula[end:]}"
