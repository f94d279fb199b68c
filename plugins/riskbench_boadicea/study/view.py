"""The pedigrees as models see them: imputed and, in a study, wound back to each row's entry."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from attrs import Factory, frozen

from riskbench import BoolArray, FloatArray, InputError, IntArray
from riskbench_boadicea.imputation import Imputed, Rules, impute
from riskbench_boadicea.pedigree import Pedigrees, any_of
from riskbench_boadicea.winding import wind_back
from riskbench_boadicea.years import is_date

MOST_PEOPLE = 20_000_000


@frozen(eq=False)
class View:
    imputed: Imputed
    person: IntArray
    """Each row's person in the imputed pedigrees. A row with no entry points to anyone."""
    origin: IntArray
    """For each of those people, the recorded person whom they copy."""
    age: FloatArray
    """Each row's age: at entry, or else at last follow-up."""
    entry: FloatArray
    """Each row's entry in calendar years, if she has one."""
    hidden: Mapping[str, BoolArray] = Factory(dict)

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


def as_recorded(pedigrees: Pedigrees, person: IntArray, rules: Rules) -> View:
    imputed = impute(pedigrees, rules)
    age = imputed.pedigrees.age[person]
    return View(imputed, person, np.arange(len(pedigrees)), age, np.full(len(person), np.nan))


def at_entry(
    pedigrees: Pedigrees, person: IntArray, entry: FloatArray, rules: Rules, keep_tests: bool
) -> View:
    """A family is copied once for each different entry of its members."""
    entering = np.flatnonzero(np.isfinite(entry))
    if not len(entering):
        raise InputError("nobody in a family without errors has a date of entry")
    family, when = pedigrees.family[person[entering]], entry[entering]
    # In a family that holds no date, all dates of entry in one year give the same pedigree.
    calendar = (pedigrees.born, pedigrees.seen, *(cancer.dates for cancer in pedigrees.cancers.values()))
    dated = pedigrees.count(any_of(map(is_date, calendar), len(pedigrees)))[family] > 0
    times, entries = pd.factorize(np.where(is_date(when) & ~dated, np.floor(when) + 0.5, when))
    copy, keys = pd.factorize(family * len(entries) + times)
    families = keys // len(entries)
    if (size := np.diff(pedigrees.starts)[families].sum()) > MOST_PEOPLE:
        raise InputError(
            f"winding each family back to each of its entries makes {size:,} people, and the limit is "
            f"{MOST_PEOPLE:,}; give the years of entry in place of dates, or split the families"
        )
    copies = pedigrees.take(families)
    wound = wind_back(copies, entries[keys % len(entries)], rules, keep_tests)
    copied, age = np.zeros(len(person), dtype=np.intp), np.full(len(person), np.nan)
    copied[entering] = person[entering] - pedigrees.starts[family] + copies.starts[copy]
    age[entering] = wound.age[copied[entering]]
    return View(wound.imputed, copied, pedigrees.members(families), age, entry, wound.hidden)
