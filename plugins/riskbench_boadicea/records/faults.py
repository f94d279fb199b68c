"""Gathers faults as arrays of people. A message is worded only when somebody asks for it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from attrs import Factory, define, evolve, frozen
from numpy.typing import NDArray

from riskbench import Categories
from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.records.codes import CODES, Impact

Values: TypeAlias = NDArray[Any] | Categories | str
LONGEST_SHOWN = 60


class When(NamedTuple):
    """For each person, when something happened: the calendar year and the age, either of them unknown."""

    date: FloatArray
    age: FloatArray


@frozen(eq=False)
class Fault:
    """One kind of fault in any number of people."""

    code: str
    people: IntArray
    message: str
    values: Mapping[str, Values] = Factory(dict)
    """What fills the message's fields: one text, or one value for each person of the pedigrees."""
    line: int | None = None
    """For a fault that is not on the person's own row."""
    when: When | None = None
    """For a fault in the record of one event, which does not concern a study that began before it."""
    whole_family: bool = True
    """Or else it concerns only those who were linked at entry to someone who has it."""
    origin: IntArray | None = None
    """In copies of the pedigrees, the recorded person whose values each person has."""

    def copied(self, origin: IntArray) -> Self:
        """The fault in copies of the pedigrees, whose people are these recorded ones."""
        return evolve(self, people=np.flatnonzero(np.isin(origin, self.people, kind="table")), origin=origin)

    def worded(self, person: int) -> str:
        person = person if self.origin is None else self.origin[person]
        return self.message.format_map({name: _shown(value, person) for name, value in self.values.items()})


@define
class Faults:
    found: list[Fault] = Factory(list)
    garbled: BoolArray | None = None
    """Rows that could not be read, whose further faults would only follow from that one."""

    def add(
        self, code: str, where: BoolArray, message: str, when: When | None = None, /, **values: Values
    ) -> None:
        people = np.flatnonzero(where if self.garbled is None else where & ~self.garbled)
        if len(people):
            self.found.append(Fault(code, people, message, values, when=when))

    def add_line(self, code: str, person: int, line: int, message: str, /, **values: str) -> None:
        self.found.append(Fault(code, np.array([person]), message, values, line))

    def of(self, *impacts: Impact) -> Iterator[Fault]:
        return (fault for fault in self.found if CODES[fault.code].impact in impacts)


def _shown(values: Values, person: int) -> str:
    if isinstance(values, Categories):
        values = values.levels[values.codes[person]] if values.codes[person] >= 0 else ""
    value = values if isinstance(values, str) else values[person]
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "..."
