"""Gathers faults as arrays of people. A message is worded only when somebody asks for it."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from attrs import Factory, define, frozen
from numpy.typing import NDArray

from riskbench import BoolArray, Categories, IntArray
from riskbench_boadicea.records.codes import CODES, Gravity

Values: TypeAlias = NDArray[Any] | Categories | str
LONGEST_SHOWN = 60


@frozen(eq=False)
class Fault:
    """One kind of fault in any number of people."""

    code: str
    people: IntArray
    message: str
    values: Mapping[str, Values] = Factory(dict)
    """What fills the message's gaps: one text, or one value for each person of the pedigrees."""
    line: int | None = None
    """For a fault that is not on the person's own row."""

    def worded(self, person: int) -> str:
        return self.message.format_map({name: _shown(value, person) for name, value in self.values.items()})


@define
class Faults:
    found: list[Fault] = Factory(list)
    garbled: BoolArray | None = None
    """Rows that could not be read, whose further faults would only be echoes of that one."""

    def add(self, code: str, where: BoolArray, message: str, **values: Values) -> None:
        people = np.flatnonzero(where if self.garbled is None else where & ~self.garbled)
        if len(people):
            self.found.append(Fault(code, people, message, values))

    def add_line(self, code: str, person: int, line: int, message: str, /, **values: str) -> None:
        self.found.append(Fault(code, np.array([person]), message, values, line))

    def of(self, *gravities: Gravity) -> Iterator[Fault]:
        return (fault for fault in self.found if CODES[fault.code].gravity in gravities)


def _shown(values: Values, person: int) -> str:
    if isinstance(values, Categories):
        values = values.levels[values.codes[person]] if values.codes[person] >= 0 else ""
    value = values if isinstance(values, str) else values[person]
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "..."
