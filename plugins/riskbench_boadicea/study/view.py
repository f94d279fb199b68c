"""The pedigrees as models see them: imputed and, in a study, truncated at each row's entry."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from attrs import Factory, frozen

from riskbench import InputError
from riskbench.toolkit import BoolArray, FloatArray, IntArray
from riskbench_boadicea.completion import completed
from riskbench_boadicea.imputation import Imputed, Rules, impute
from riskbench_boadicea.pedigree import NOBODY, Pedigrees, any_of
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.entry import copies_at_entry
from riskbench_boadicea.study.refusals import Refusals, family_errors, own_errors, warnings_of
from riskbench_boadicea.truncation import truncate_at_entry
from riskbench_boadicea.years import is_date

MAX_PEOPLE = 20_000_000
_UNDATED_CHILDREN = "undated children left out who may have been born after entry"


@frozen(eq=False, kw_only=True)
class View:
    imputed: Imputed
    person: IntArray
    """Each row's person in the imputed pedigrees. A row with no entry points to anyone."""
    origin: IntArray
    """For each of those people, the recorded person whom they copy; for a placeholder, a child."""
    age: FloatArray
    """Each row's age: at entry, or else at last follow-up."""
    entry: FloatArray
    """Each row's entry in calendar years, if she has one."""
    copy: IntArray
    """For each person, the copy of a recorded family of which their own family is a component."""
    refusals: Refusals
    """Each row's first error in what she sees of her family."""
    warnings: Mapping[str, BoolArray]
    """The rows to note, by warning."""
    omitted: Mapping[str, BoolArray] = Factory(dict)

    @property
    def pedigrees(self) -> Pedigrees:
        return self.imputed.pedigrees

    def in_family(self, people: BoolArray) -> BoolArray:
        """The rows whose family has one of these people."""
        return (self.pedigrees.count(people) > 0)[self.pedigrees.family[self.person]]

    def count(self, people: BoolArray, rows: BoolArray) -> int:
        """How many of these people are in the families of these rows, counting copies once."""
        family = self.pedigrees.family
        return len(np.unique(self.origin[people & np.isin(family, family[self.person[rows]])]))


def as_recorded(records: Records, person: IntArray, rules: Rules) -> View:
    whole = completed(records.pedigrees)
    imputed, place = impute(whole.pedigrees, rules), whole.place[person]
    undated = () if rules.people == "all" else records.faults.of(Impact.TARGET)
    return View(
        imputed=imputed,
        person=place,
        origin=whole.origin,
        age=imputed.pedigrees.age[place],
        entry=np.full(len(person), np.nan),
        copy=whole.pedigrees.family,
        refusals=family_errors(records, person).otherwise(own_errors(records, person, undated)),
        warnings=warnings_of(records, person),
    )


def at_entry(records: Records, person: IntArray, entry: FloatArray, rules: Rules, keep_tests: bool) -> View:
    """A family is copied once for each different entry of its members.

    Each copy is then split into its connected components at entry, which separates a later partner.
    """
    pedigrees, entering = records.pedigrees, np.flatnonzero(np.isfinite(entry))
    if not len(entering):
        raise InputError("nobody in the pedigrees has a date of entry")
    family, when = pedigrees.family[person[entering]], entry[entering]
    # In a family that holds no date, all dates of entry in one year give the same pedigree.
    calendar = (pedigrees.born, pedigrees.seen, *(cancer.dates for cancer in pedigrees.cancers.values()))
    dated = pedigrees.count(any_of(map(is_date, calendar), len(pedigrees)))[family] > 0
    times, entries = pd.factorize(np.where(is_date(when) & ~dated, np.floor(when) + 0.5, when))
    copy, keys = pd.factorize(family * len(entries) + times)
    families = keys // len(entries)
    if (size := np.diff(pedigrees.starts)[families].sum()) > MAX_PEOPLE:
        raise InputError(
            f"truncating each family at each of its entries makes {size:,} people, and the limit is "
            f"{MAX_PEOPLE:,}; give the years of entry in place of dates, or split the families"
        )
    entries = entries[keys % len(entries)]
    copies, component, mothers = copies_at_entry(records, families, entries, rules, keep_tests)
    copied, age = np.full(len(person), NOBODY), np.full(len(person), np.nan)
    copied[entering] = person[entering] - pedigrees.starts[family] + copies.pedigrees.starts[copy]
    components = completed(copies.pedigrees, component)
    copy, place = copies.pedigrees.family[components.origin], components.place[copied]
    truncated = truncate_at_entry(
        components.pedigrees, entries[copy[components.pedigrees.starts[:-1]]], rules, keep_tests
    )
    age[entering] = truncated.age[place[entering]]
    # An error may be why a row has no entry.
    unentered = family_errors(records, np.where(copied == NOBODY, person, NOBODY))
    return View(
        imputed=truncated.imputed,
        person=place,
        origin=pedigrees.members(families)[components.origin],
        age=age,
        entry=entry,
        copy=copy,
        refusals=family_errors(copies, copied, component).otherwise(unentered),
        warnings=warnings_of(copies, copied, component),
        omitted={
            **truncated.omitted,
            _UNDATED_CHILDREN: mothers[components.origin] & ~components.pedigrees.placeholder,
        },
    )
