"""Pedigrees as they were recorded, with each person's file and line, and the faults found."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from attrs import Factory, frozen

from riskbench import Categories
from riskbench.toolkit import BoolArray, IntArray
from riskbench_boadicea.pedigree import Pedigrees, TextArray, any_of
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.faults import LONGEST_SHOWN, Fault, Faults
from riskbench_boadicea.records.headers import Header
from riskbench_boadicea.records.linking import Links


@frozen(eq=False, kw_only=True)
class Records:
    """Every array has one entry per person of `pedigrees`, which are as they were read."""

    pedigrees: Pedigrees
    links: Links
    faults: Faults
    reading_faults: tuple[Fault, ...] = ()
    """Those of `faults` that were found before the checks."""
    filled: Mapping[str, BoolArray] = Factory(dict)
    """For `born`, `age` and each cancer: whose value is marked as imputed by riskbench."""
    row: IntArray
    """Each person's position in the input."""
    file: Categories
    line: IntArray
    unit: str = "line"
    """What `line` counts."""
    names: Categories | None = None
    text: TextArray | None = None
    """For a pedigree file, each person's fields, separated by white space."""
    headers: Mapping[int, Header] = Factory(dict)
    """By family."""

    @cached_property
    def described(self) -> BoolArray:
        """Those whom a header would describe: the targets of families that have only one."""
        pedigrees = self.pedigrees
        return np.asarray(pedigrees.target & (pedigrees.count(pedigrees.target) == 1)[pedigrees.family])

    @cached_property
    def in_order(self) -> IntArray:
        """The people in the order of the input."""
        return np.argsort(self.row)

    @cached_property
    def imputed(self) -> BoolArray:
        """Those with a year or an age that is marked as imputed."""
        cancers = self.pedigrees.cancers
        marks = (
            people & cancers[field].affected if field in cancers else people
            for field, people in self.filled.items()
        )
        return any_of(marks, len(self.pedigrees))

    def names_of(self, people: IntArray) -> TextArray:
        return self.names[people].labels("NA") if self.names else np.full(len(people), "NA", dtype=object)

    def families_with(self, *impacts: Impact) -> BoolArray:
        having = np.zeros(len(self.pedigrees.family_ids), dtype=bool)
        for fault in self.faults.of(*impacts):
            having[self.pedigrees.family[fault.people]] = True
        return having

    def describe(self, fault: Fault, person: int) -> str:
        """One fault in full, for a person who has it."""
        family, who = self.pedigrees.family_ids[self.pedigrees.family[person]], self.pedigrees.ids[person]
        file = self.file.levels[self.file.codes[person]]
        place = [
            file,
            f"{self.unit} {fault.line or self.line[person]}",
            family and f"family {family[:LONGEST_SHOWN]}",
            who and f"person {who[:LONGEST_SHOWN]}",
        ]
        text = f"{', '.join(filter(None, place))}: {fault.worded(person)} [{fault.code}]"
        # A file's control characters must not reach the terminal.
        return text if text.isprintable() else repr(text)[1:-1]
