"""From the names that a study uses to cells: renamed, recoded, constant, derived or joined."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.columns import Categories, Column
from riskbench.config.expression import Expression
from riskbench.config.operations import have_prefix
from riskbench.config.tree import Place
from riskbench.data.cells import Cells, relabelled, series_of
from riskbench.data.faults import Faults
from riskbench.data.mapping.inputs import as_declared
from riskbench.data.mapping.recode import recoded
from riskbench.data.raw import RawColumns
from riskbench.data.settings import DataSettings
from riskbench.data.table import Table
from riskbench.errors import InputError, Problems, choices
from riskbench.parsing.dates import age_on
from riskbench.parsing.spelling import folded, positions
from riskbench.spec.schema import Input


@frozen(eq=False)
class MappedColumns:
    """Columns are made when first asked for, so that one that nothing needs cannot fail."""

    settings: DataSettings
    files: Sequence[RawColumns]
    """The cohort, then each joined file, row for row."""
    declared: Mapping[str, Input]
    _made: dict[str, Cells] = Factory(dict)

    @property
    def table(self) -> Table:
        return self.files[0].table

    def __len__(self) -> int:
        return len(self.table)

    def __contains__(self, name: str) -> bool:
        mapped = name in self.settings.inputs or name in self.settings.unknown or self._is_entry_age(name)
        return mapped or any(name in file for file in self.files)

    def cells(self, name: str, place: Place | None = None, above: Sequence[str] | None = None) -> Cells:
        """A column by name. `above` lists the mapped names that may be used: those of earlier entries."""
        if name in (self.settings.inputs if above is None else above):
            if name not in self._made:
                levels = self.declared[name].levels if name in self.declared else ()
                self._made[name] = recoded(self.uncoded(name), self.settings.inputs[name], levels)
            return self._made[name]
        if name in self.settings.unknown:
            return self._derived(np.full(len(self), np.nan), name, Faults())
        if self._is_entry_age(name):
            if name not in self._made:
                self._made[name] = self._entry_age(above)
            return self._made[name]
        return self._raw(name, place)

    def uncoded(self, name: str) -> Cells:
        """A mapped column before its `codes` and `missing` are applied."""
        source, names = self.settings.inputs[name], list(self.settings.inputs)
        above = names[: names.index(name)]
        faults = Faults()
        if source.value is not None:
            constant = Categories(np.zeros(len(self), dtype=np.int8), (source.value,))
            return self._derived(constant, str(source.place), faults)
        if source.expression:
            return self._derived(self.evaluate(source.expression, faults, above), str(source.place), faults)
        column = source.column or name
        in_files = any(column in file for file in self.files)
        cells = self._raw(column, source.place) if in_files else self.cells(column, source.place, above)
        return cells if column == name else evolve(cells, title=f"{cells.title} (as {name})")

    def evaluate(self, expression: Expression, faults: Faults, above: Sequence[str] | None = None) -> Column:
        quoted = [match[1] for match in re.findall(r"""(["'])(.*?)\1""", expression.text)]
        problems, operands = Problems(), {}
        for name in expression.names:
            with problems.gathering():
                cells = self.cells(name, expression.place, above)
                before_mapping = name in self.settings.inputs and above is not None and name not in above
                declared = None if before_mapping else self.declared.get(name)
                if declared:
                    operands[name] = as_declared(cells, declared, faults)
                elif name in expression.searched:
                    operands[name] = _as_written(cells, quoted, faults)
                else:
                    operands[name] = _operand(cells, quoted, faults)
        problems.raise_any()
        # An empty column does not show its type, so it takes the one that suits the expression.
        empty = [name for name, operand in operands.items() if operand is None]
        size = len(self) if empty else 0
        blanks = (
            np.full(size, np.nan),
            np.full(size, "NaT", "M8[D]"),
            Categories(np.full(size, -1), tuple(quoted)),
        )
        for blank in blanks if empty else blanks[:1]:
            with problems.gathering():
                return expression.evaluate(operands | dict.fromkeys(empty, blank), len(self), strict=True)
        raise InputError(problems.found[0])

    def identity(self, name: str, above: Sequence[str] | None = None) -> object:
        """A key that is equal for names that only rename one column; None for an unrecorded input."""
        names = list(self.settings.inputs)
        if name not in (names if above is None else above):
            if name in self.settings.unknown:
                return None
            return name if self._is_entry_age(name) else self._header(name)
        source = self.settings.inputs[name]
        if source.expression or source.value is not None:
            return name
        column = source.column or name
        origin = self._header(column) or self.identity(column, names[: names.index(name)])
        # Codes may change the unit, unless they only stand for 0 or unknown.
        codes = frozenset(item for item in source.codes.items() if item[1] not in (None, "0"))
        return (origin, codes) if origin and codes else origin

    def files_behind(self, names: Iterable[str]) -> set[int]:
        """The indices of the files that these names read, directly or through other entries."""
        position = {name: index for index, name in enumerate(self.settings.inputs)}
        # Each name goes with the number of entries that it can see, as in `cells`.
        waiting, seen, files = {(name, len(position)) for name in names}, set(), set()
        while waiting:
            seen.add(item := waiting.pop())
            name, visible = item
            further: Iterable[str] = ()
            if position.get(name, visible) < visible:
                source, visible = self.settings.inputs[name], position[name]
                if source.expression:
                    further = source.expression.names
                elif source.value is None and (header := self._header(source.column or name)):
                    files.add(header[0])
                elif source.value is None:
                    further = [source.column or name]
            elif name in self.settings.unknown:
                continue
            elif self._is_entry_age(name) and (outcome := self.settings.outcome):
                further = filter(None, [outcome.entry, outcome.dates.birth if outcome.dates else None])
            elif header := self._header(name):
                files.add(header[0])
            waiting |= {(each, visible) for each in further} - seen
        return files

    def _header(self, name: str) -> tuple[int, str] | None:
        return next(((index, folded(name)) for index, file in enumerate(self.files) if name in file), None)

    def _raw(self, name: str, place: Place | None) -> Cells:
        holders = [file for file in self.files if name in file]
        if len(holders) == 1:
            return holders[0][name]
        if holders:
            both = " and ".join(file.source for file in holders)
            message = f"{both} both have a column {name!r}; give the join a `prefix`"
        elif name in self.settings.inputs and place and place.keys[:2] != ("inputs", name):
            message = f"{name} is mapped further down; move it above this entry"
        else:
            message = f"{self.files[0].source} has no column {name!r}; {choices(name, self.headers)}"
        raise place.error(message) if place else InputError(message)

    @property
    def headers(self) -> list[str]:
        return [name for file in self.files for name in file.names if name]

    @property
    def in_use(self) -> list[str]:
        return [name for name in self.settings.inputs if name in self._made]

    def _derived(self, column: Column, title: str, faults: Faults) -> Cells:
        return Cells(series_of(column), title, self.table, inherited=tuple(faults.found))

    def _is_entry_age(self, name: str) -> bool:
        if name != "age" or name in self.settings.inputs or not (outcome := self.settings.outcome):
            return False
        return bool(outcome.dates.birth if outcome.dates else outcome.ages and outcome.ages.entry != name)

    def _entry_age(self, above: Sequence[str] | None) -> Cells:
        outcome = self.settings.outcome
        assert outcome
        if outcome.ages:
            return self.cells(outcome.ages.entry, outcome.ages.place.at("entry"), above)
        assert outcome.dates
        faults, place = Faults(), outcome.dates.place
        birth = self.cells(str(outcome.dates.birth), place.at("birth"), above)
        entry = self.cells(outcome.dates.entry, place.at("entry"), above)
        age = age_on(birth.dates(faults), entry.dates(faults))
        age = birth.refuse(age, age < 0, "expected a birth before entry", faults)
        return self._derived(age, f"{birth.title} (as age)", faults)


def _operand(cells: Cells, quoted: Sequence[str], faults: Faults) -> Any:
    """An undeclared column in the type that its cells suggest, or as text if the expression quotes one."""
    cells = cells.spelled_as(quoted)
    if cells.kind == "empty":
        faults.found += cells.inherited
        return None
    if cells.kind == "dates":
        return cells.dates(faults)
    is_quoted = quoted and max(positions(quoted, cells.distinct.levels)) >= 0
    return cells.labels(faults) if cells.kind == "text" or is_quoted else cells.numbers(faults)


def _as_written(cells: Cells, prefixes: Sequence[str], faults: Faults) -> Categories:
    """Codes keep their zeros, as in 250.00. Value labels stand in if more of them have the prefixes."""
    faults.found += cells.inherited
    cells = max(
        (cells, cells.labelled()),
        key=lambda each: sum(have_prefix(each.distinct.levels, prefixes)),
    )
    return relabelled(
        cells.distinct, [None if cells.is_missing(text) else text for text in cells.distinct.levels]
    )
