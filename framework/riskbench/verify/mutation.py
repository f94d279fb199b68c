"""Mutation testing: a parameter of a spec is covered if changing it makes an example fail."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypeAlias

import numpy as np
from attrs import evolve, frozen

from riskbench.config.expression import Expression
from riskbench.config.printed import Estimate, numbers_in, parse_share
from riskbench.config.tree import Node, Place
from riskbench.errors import InputError
from riskbench.progress import tracked
from riskbench.spec.schema import Spec
from riskbench.spec.tables import TableFile, tables_under
from riskbench.verify.examples import Cases, variants

MOST_CELLS = 400  # larger tables are mutated a column at a time
WHOLE_COLUMN = "the whole column"

Address: TypeAlias = tuple[str | int, ...]

# These say how the parameters are laid out or used, and are not estimates.
_LAYOUT_KEYS = {"per", "degree", "update_at", "copies", "seed"}
_LAYOUT_COLUMNS = {"age", "from_age", "to_age"}


Coverage: TypeAlias = Literal["outside", "snapshot", "nothing"]

# Relative changes. Each is tried if the loader refuses those before it, as it would a survival above 1.
MUTATIONS = (0.1, -0.1, -0.001, 0.001)
# Mutations that cancel in one pattern, as equal changes to shares do, will not cancel in the other.
_PATTERNS = ([0.1], [0.1, -0.1, 0.2, -0.2, -0.15])
_FEWEST_TOGETHER = 5


@frozen(eq=False)
class Parameter:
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


def parameters(spec: Spec) -> list[Parameter]:
    """Every parameter of a spec. Those of one block, or of one column, are consecutive."""
    numbers = spec.place.at("numbers")
    derived = [str(place.keys[-1]) for place in numbers.at("derived").children()]
    layout = {*_LAYOUT_COLUMNS, *spec.inputs, *derived}
    found = list(_written(numbers, layout))
    for table in {table.path: table for table in tables_under(numbers)}.values():
        found.extend(_tabled(table, layout))
    return found


class Mutator:
    """Makes mutated specs. Use each before asking for the next, as their tables share files in `scratch`."""

    def __init__(self, spec: Spec, scratch: Path) -> None:
        self.spec, self.scratch = spec, scratch
        self.tables = {table.place.keys: table for table in tables_under(spec.place.at("numbers"))}

    def mutated(self, mutations: Mapping[Parameter, float]) -> Spec:
        """The spec with each of these parameters changed by that share of itself."""
        tree = self.spec.place.node
        tables: dict[Path, dict[str, list[str]]] = {}
        # From the right, so that one change does not move the next in the same formula.
        for parameter, share in sorted(
            mutations.items(), key=lambda each: each[0].span or (0, 0), reverse=True
        ):
            place = parameter.place
            if parameter.column is None:
                text = str(Place(tree).at(*place.keys).node.value)
                text = (
                    _mutated_within(text, *parameter.span, share) if parameter.span else _mutated(text, share)
                )
                tree = tree.replaced(place.keys, evolve(place.node, value=text))
                continue
            table = self.tables[place.keys]
            if table.path not in tables:
                tables[table.path] = {name: list(cells) for name, cells in table.columns.items()}
            cells = tables[table.path][parameter.column]
            # Equal changes would cancel in a column of shares.
            for row, times in zip(parameter.rows, cycle([1, 2])):
                cells[row] = cells[row] and _mutated(cells[row], share * times)
        for index, (path, columns) in enumerate(tables.items()):
            copy = self.scratch / f"{index}.csv"
            with copy.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
            for keys in (keys for keys, table in self.tables.items() if table.path == path):
                tree = tree.replaced(keys, Node(copy.name, copy))
        return evolve(self.spec, place=Place(tree))


def _written(place: Place, layout: Collection[str]) -> Iterator[Parameter]:
    key, value = place.keys[-1], place.node.value
    address = tuple(part + 1 if isinstance(part, int) else part for part in place.keys[1:])
    if key in _LAYOUT_KEYS or key in ("source", "flags"):
        return
    if isinstance(value, str) and _number(value) is not None:
        yield Parameter(address, place)
    elif isinstance(value, str) and _is_formula(value):
        for count, number in enumerate(numbers_in(value), start=1):
            yield Parameter((*address, f"{number[0]} (no. {count})"), place, span=number.span())
    elif key == "table" and isinstance(value, list) and value and isinstance(value[0].value, list):
        for column, name in enumerate(value[0].plain()):
            for row in range(1, len(value)) if name not in layout else ():
                cell = place.at(row, column)
                if _number(str(cell.node.value)) is not None:
                    yield Parameter((*address, name, "rows", row), cell)
    else:
        for child in place.children():
            yield from _written(child, layout)


def _tabled(table: TableFile, layout: Collection[str]) -> Iterator[Parameter]:
    for name, cells in table.columns.items():
        if name in layout or not any(cells) or any(_number(cell) is None for cell in set(cells) - {""}):
            continue
        address = (table.path.name, name)
        if len(table.names) * len(table) > MOST_CELLS:
            yield Parameter((*address, WHOLE_COLUMN), table.place, name, range(len(table)))
            continue
        for row, line in enumerate(table.lines):
            if cells[row]:
                yield Parameter((*address, "lines", line), table.place, name, range(row, row + 1))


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


def _mutated(text: str, share: float) -> str:
    return repr((_number(text) or 0.0) * (1 + share) or share)


def _mutated_within(formula: str, start: int, end: int, share: float) -> str:
    """A 0 becomes 1, since `count > 0.1` says the same as `count > 0`."""
    return f"{formula[:start]}{float(formula[start:end]) * (1 + share) or 1:.6g}{formula[end:]}"


def coverage_of(spec: Spec, cases: Sequence[Cases]) -> dict[Address, Coverage]:
    """What detects a mutation of each parameter. One that cannot change, such as a whole age, is omitted."""
    every = parameters(spec)
    with TemporaryDirectory() as scratch, np.errstate(all="ignore"):
        findings = _search(Mutator(spec, Path(scratch)), every, list(cases), depth=0)
        shown = tracked(findings, len(every), f"Changing each number of {spec.name}")
        return {parameter.address: by for parameter, by in shown if by}


def _search(
    mutator: Mutator, block: Sequence[Parameter], cases: list[Cases], depth: int
) -> Iterator[tuple[Parameter, Coverage | None]]:
    """Each part of a block is first mutated whole. Its parameters then need only the cases that failed."""
    for _, members in groupby(block, lambda parameter: parameter.address[: depth + 1]):
        part = list(members)
        if len(part) < _FEWEST_TOGETHER or len(part[0].address) <= depth or not cases:
            yield from ((parameter, _covered_by(mutator, parameter, cases)) for parameter in part)
        else:
            live = _detecting(mutator, part, cases) if depth == 0 or len(part) < len(block) else cases
            yield from _search(mutator, part, live, depth + 1)


def _detecting(mutator: Mutator, part: Sequence[Parameter], cases: list[Cases]) -> list[Cases]:
    undetected = cases
    try:
        for shares in _PATTERNS:
            variant = variants(mutator.mutated(dict(zip(part, cycle(shares)))))
            undetected = [case for case in undetected if not case.misses(variant(case.example.options))]
    except InputError:
        return cases
    return [case for case in cases if case not in undetected]


def _covered_by(mutator: Mutator, parameter: Parameter, cases: list[Cases]) -> Coverage | None:
    """A case that detects the mutation moves to the front, as the likeliest to detect the next one too."""
    for share in MUTATIONS if cases else ():
        variant = variants(mutator.mutated({parameter: share}))
        with suppress(InputError):
            for case in sorted(cases, key=lambda case: case.example.origin != "outside"):
                if case.misses(variant(case.example.options)):
                    cases.insert(0, cases.pop(cases.index(case)))
                    return case.example.origin
            return "nothing"
    return None if cases else "nothing"


def uncovered(coverage: Mapping[Address, Coverage], path: Address = ()) -> Iterator[str]:
    """Lines that list the parameters without coverage. A part that has none at all is named once."""
    parts: dict[str | int, dict[Address, Coverage]] = defaultdict(dict)
    for address, by in coverage.items():
        if address:
            parts[address[0]][address[1:]] = by
    whole = {key: len(part) for key, part in parts.items() if set(part.values()) == {"nothing"}}
    if whole:
        names = ", ".join(_listed(whole))
        yield f"{' > '.join(map(str, path))}: {names}" if path else names
    for key, part in parts.items():
        if key not in whole:
            yield from uncovered(part, (*path, key))


def _listed(sizes: Mapping[str | int, int]) -> Iterator[str]:
    """Names with their counts, and whole numbers in runs such as 3-7."""
    for _, group in groupby(enumerate(sizes), lambda at: at[1] - at[0] if isinstance(at[1], int) else at[1]):
        keys = [key for _, key in group]
        if len(keys) > 1:
            yield f"{keys[0]}-{keys[-1]}"
        else:
            yield f"{keys[0]}" + (f" (all {sizes[keys[0]]})" if sizes[keys[0]] > 1 else "")
