"""The columns that a pedigree supplies to every model, and to subgroups."""

from typing import NamedTuple

import numpy as np

from riskbench import Categories
from riskbench.toolkit import BoolArray, Column, IntArray
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.pedigree import Finding, Sex
from riskbench_boadicea.records.headers import LABELS, NUMBERS, SURGERIES, UNCHANGING, UNUSABLE
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.view import View

_MAX_RELATIVES = 20


class Supplied(NamedTuple):
    columns: dict[str, Column]
    rows: dict[str, BoolArray]
    """The rows to note, by note."""


def family_history(records: Records, recorded: IntArray, view: View) -> dict[str, Column]:
    """`recorded` is each row's person in the records."""
    pedigrees, person, kin = view.pedigrees, view.person, Kin(view.pedigrees)
    columns: dict[str, Column] = {"age": view.age}
    female = pedigrees.sex == Sex.FEMALE
    for name in dict.fromkeys(["breast", "ovarian", *pedigrees.cancers]):
        cancer = pedigrees.cancer(name)
        # Gail and BCSC count a mother, sisters and daughters.
        counted = (cancer.status != Finding.UNKNOWN) & (female | (name not in ("breast", "ovarian")))
        if name != "contralateral":
            columns[f"prior_{name}_cancer"] = np.where(cancer.status < 0, np.nan, cancer.status)[person]
            for column, total in (
                (f"relatives_{name}", kin.first_degree),
                (f"second_degree_{name}", kin.second_degree),
            ):
                affected = np.minimum(total((counted & cancer.affected).astype(float)), _MAX_RELATIVES)
                columns[column] = np.where(total(counted.astype(float)) > 0, affected, np.nan)[person]
    indexed = (records.pedigrees.count(records.pedigrees.target) > 0)[records.pedigrees.family[recorded]]
    unlinked = Categories.first_of({"other": indexed}, len(person))
    return columns | {
        "sex": Categories(pedigrees.sex[person], ("female", "male")),
        "birth_year": np.floor(pedigrees.born[person]),
        "relationship": kin.relationship(pedigrees.target)[person].otherwise(unlinked),
        "ashkenazi_family": view.in_family(pedigrees.ashkenazi).astype(float),
        "family_imputed": view.in_family(view.imputed.people() | records.imputed[view.origin]).astype(float),
    }


def risk_factors(records: Records, person: IntArray, may_follow_entry: bool) -> Supplied:
    """Header values on the targets' rows. If they may follow entry, only constant ones are kept."""
    pedigrees, size = records.pedigrees, len(person)
    family = pedigrees.family[person]
    # A study's other files often have these columns, so they are supplied only where a header gives them.
    surgeries = [name for name in SURGERIES if any(name in each.values for each in records.headers.values())]
    numbers = {name: np.full(size, np.nan) for name in (*NUMBERS, *(() if may_follow_entry else surgeries))}
    labels = {name: np.full(size, -1, dtype=np.int8) for name in LABELS}
    unusable = {name: np.zeros(size, dtype=bool) for name in UNUSABLE}
    dropped = np.zeros(size, dtype=bool)
    for row in np.flatnonzero(records.described[person]):
        if header := records.headers.get(family[row]):
            for name, value in header.values.items():
                if may_follow_entry and name not in UNCHANGING:
                    dropped[row] = True
                elif name in numbers:
                    numbers[name][row] = value
                elif name in labels:
                    labels[name][row] = LABELS[name].index(str(value))
            for name in header.unusable:
                unusable[name][row] = True
    notes = {f"{UNUSABLE[name]} is not used": rows for name, rows in unusable.items()}
    notes["risk factors in the header are left out, since they may follow entry"] = dropped
    return Supplied({**numbers, **{name: Categories(labels[name], LABELS[name]) for name in LABELS}}, notes)
