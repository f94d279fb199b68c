"""Turns the ids of parents and the marks of twins into links between people."""

import numpy as np
import pandas as pd
from attrs import asdict, frozen

from riskbench import Categories
from riskbench.toolkit import TEXT, BoolArray, IntArray
from riskbench_boadicea.pedigree import NOBODY, Pedigrees, Sex
from riskbench_boadicea.records.faults import Faults


@frozen(eq=False, kw_only=True)
class Links:
    """What each person's row says of who they are. A family's people are consecutive."""

    family_ids: Categories
    ids: Categories
    fathers: Categories
    mothers: Categories
    marks: Categories
    sex: IntArray

    def __getitem__(self, people: IntArray) -> "Links":
        return Links(**{name: column[people] for name, column in asdict(self, recurse=False).items()})


def link(family: IntArray, links: Links, faults: Faults) -> Pedigrees:
    """The people and their links, with nothing else known of them. A parent's sex follows from the role."""
    family_ids, ids, fathers, mothers, sex = (
        links.family_ids,
        links.ids,
        links.fathers,
        links.mothers,
        links.sex,
    )
    size = len(family)
    faults.add("family-id-missing", family_ids.codes < 0, "give the family's id")
    faults.add("id-missing", ids.codes < 0, "give an id other than 0")
    keys = family * (len(ids.levels) + 1) + ids.codes + 1
    repeated = pd.Index(keys).duplicated()
    faults.add("id-repeated", repeated & (ids.codes >= 0), "an earlier row of the family has this id")
    first = np.flatnonzero(~repeated & (ids.codes >= 0))
    people, levels = pd.Index(keys[first]), pd.Index(ids.levels, dtype=object)

    faults.add("sex-unknown", sex == Sex.UNKNOWN, "the official service needs M or F")
    sex, parents = sex.copy(), {}
    for role, named, own in (("father", fathers, Sex.MALE), ("mother", mothers, Sex.FEMALE)):
        code = np.append(levels.get_indexer(pd.Index(named.levels, dtype=object)), -1)[named.codes]
        parent = np.append(first, NOBODY)[people.get_indexer(pd.Index(family * (len(levels) + 1) + code + 1))]
        absent = (named.codes >= 0) & (parent == NOBODY)
        faults.add(f"{role}-absent", absent, f"the {role} {{id!r}} has no row in this family", id=named)
        sex[parent[(parent != NOBODY) & (sex[parent] == Sex.UNKNOWN)]] = own
        parents[role] = parent
    lone = (fathers.codes < 0) != (mothers.codes < 0)
    faults.add("one-parent", lone, "only one parent is given; a placeholder stands for the other")

    starts = np.flatnonzero(np.diff(family, prepend=-1, append=-1))
    nobody, unknown = np.zeros(size, dtype=bool), np.full(size, np.nan)
    return Pedigrees(
        starts=starts,
        family_ids=family_ids[starts[:-1]].labels(),
        ids=ids.labels(),
        twin=_twins(family, links.marks, faults),
        sex=sex,
        dead=nobody,
        ashkenazi=nobody,
        target=nobody,
        age=unknown,
        born=unknown,
        father=parents["father"],
        mother=parents["mother"],
    )


def _twins(family: IntArray, marks: Categories, faults: Faults) -> IntArray:
    marked = np.flatnonzero(marks.codes >= 0)
    keys = family[marked] * len(marks.levels) + marks.codes[marked]
    _, first, group, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    twin, sharing = np.full(len(family), NOBODY), np.zeros(len(family), dtype=int)
    twin[marked], sharing[marked] = marked[first[group]], counts[group]
    faults.add("twin-alone", sharing == 1, "nobody else has the twin mark {mark!r}", mark=marks)
    faults.add(
        "twin-many", sharing > 2, "{count} people have the twin mark {mark!r}", count=sharing, mark=marks
    )
    return np.where(sharing > 1, twin, NOBODY)


def without(column: Categories, *labels: str) -> Categories:
    """The column with these labels made unknown."""
    absent = [code for code, level in enumerate(column.levels) if level in labels]
    return masked(column, np.isin(column.codes, absent))


def masked(column: Categories, people: BoolArray) -> Categories:
    """The column made unknown for these people."""
    return Categories(np.where(people, -1, column.codes), column.levels)


def as_ids(column: Categories) -> Categories:
    """Programs write the id 7 as 7.0 in a column with missing values, and R writes 100000 as 1e+05."""
    text = pd.Series(column.levels, dtype=TEXT)
    odd = np.flatnonzero(text.str.fullmatch(r"-?\d+\.0|\d(\.\d+)?[eE]\+(0\d|1[0-4])"))
    if not len(odd):
        return column
    labels = np.array(column.levels, dtype=object)
    labels[odd] = [label[:-2] if label.endswith(".0") else f"{float(label):.15g}" for label in labels[odd]]
    codes, levels = pd.factorize(labels)
    return Categories(np.append(codes, -1)[column.codes], tuple(levels))
