"""Which rows each fault concerns: the errors that exclude them, and the warnings to note on them."""

from collections.abc import Iterable

import numpy as np
from attrs import frozen

from riskbench import Categories
from riskbench.toolkit import BoolArray, IntArray
from riskbench_boadicea.pedigree import NOBODY
from riskbench_boadicea.records.codes import CODES, Impact
from riskbench_boadicea.records.faults import Fault
from riskbench_boadicea.records.records import Records


@frozen(eq=False)
class Refusals:
    reasons: Categories
    details: Categories

    @property
    def masks(self) -> dict[str, BoolArray]:
        return {reason: self.reasons.codes == code for code, reason in enumerate(self.reasons.levels)}

    def otherwise(self, others: "Refusals") -> "Refusals":
        return Refusals(self.reasons.otherwise(others.reasons), self.details.otherwise(others.details))


def family_errors(records: Records, person: IntArray, component: IntArray | None = None) -> Refusals:
    """Each row's first error, among those of her family or her `component` of it. `NOBODY` has none."""
    faults = records.faults.of(Impact.FAMILY)
    return _first_errors(records, person, [(fault, _units(records, fault, component)) for fault in faults])


def own_errors(records: Records, person: IntArray, faults: Iterable[Fault]) -> Refusals:
    """The first of these faults that each row has herself."""
    everyone = np.arange(len(records.pedigrees))
    return _first_errors(records, person, [(fault, everyone) for fault in faults])


def warnings_of(
    records: Records, person: IntArray, component: IntArray | None = None
) -> dict[str, BoolArray]:
    notes: dict[str, BoolArray] = {}
    for fault in records.faults.of(Impact.NOTE):
        unit = _units(records, fault, component)
        rows = notes.setdefault(f"pedigree warning: {CODES[fault.code].meaning}", np.zeros(len(person), bool))
        rows |= np.isin(unit[person], unit[fault.people], kind="table") & (person != NOBODY)
    return notes


def _units(records: Records, fault: Fault, component: IntArray | None) -> IntArray:
    return records.pedigrees.family if component is None or fault.whole_family else component


def _first_errors(records: Records, person: IntArray, faults: list[tuple[Fault, IntArray]]) -> Refusals:
    """A fault concerns the whole unit (family, component or person) in which it occurs."""
    codes, meanings, details = np.full(len(person), -1), list[str](), list[str]()
    for fault, unit in faults:
        units, first = np.unique(unit[fault.people], return_index=True)
        rows = np.flatnonzero((codes < 0) & (person != NOBODY) & np.isin(unit[person], units, kind="table"))
        shown, which = np.unique(np.searchsorted(units, unit[person[rows]]), return_inverse=True)
        codes[rows] = len(details) + which
        details += [records.describe(fault, at) for at in fault.people[first[shown]]]
        meanings += [f"pedigree error: {CODES[fault.code].meaning}"] * len(shown)
    return Refusals(*(Categories.of([*labels, None])[codes] for labels in (meanings, details)))
