"""Many families as flat arrays, and the attachment that gives each row of a dataset its family."""

from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from functools import cached_property, reduce
from typing import Any, Self, TypeAlias

import numpy as np
from attrs import Factory, evolve, frozen
from numpy.typing import NDArray

from riskbench import Categories
from riskbench.toolkit import BoolArray, FloatArray, IntArray

TextArray: TypeAlias = NDArray[np.object_]

ATTACHMENT = "pedigrees"
NOBODY = -1
OLDEST = 125
PLACEHOLDER = "a placeholder for a missing parent"
CANCERS = ("breast", "contralateral", "ovarian", "prostate", "pancreatic")
MARKERS = ("ER", "PR", "HER2", "CK14", "CK56")


def any_of(masks: Iterable[BoolArray], size: int) -> BoolArray:
    return reduce(np.logical_or, masks, np.zeros(size, dtype=bool))


class Sex(IntEnum):
    UNKNOWN = -1
    FEMALE = 0
    MALE = 1


class Finding(IntEnum):
    """Whether someone had a cancer, or a tumour showed a marker."""

    UNKNOWN = -1
    NO = 0
    YES = 1


class GeneTest(IntEnum):
    """A search of the gene, or a direct test for a variant. From `SEARCH_POSITIVE` up, all are positive."""

    UNTESTED = 0
    SEARCH_NEGATIVE = 1
    DIRECT_NEGATIVE = 2
    SEARCH_POSITIVE = 3
    DIRECT_POSITIVE = 4
    SEARCH_HOMOZYGOUS = 5
    DIRECT_HOMOZYGOUS = 6


@frozen(eq=False)
class Cancer:
    status: IntArray
    """`Finding` codes. Someone unaffected is so up to their age at last follow-up."""
    age: FloatArray
    """Age at diagnosis; NaN for the unaffected, and for those affected at an unknown age."""
    date: FloatArray | None = None
    """The calendar year of diagnosis, with a fraction for a date, where the records give it."""

    def __getitem__(self, people: IntArray) -> "Cancer":
        return Cancer(self.status[people], self.age[people], None if self.date is None else self.date[people])

    @property
    def affected(self) -> BoolArray:
        return np.equal(self.status, Finding.YES)

    @property
    def dates(self) -> FloatArray:
        return np.full(len(self.age), np.nan) if self.date is None else self.date


@frozen(eq=False, kw_only=True)
class Pedigrees:
    """Every array has one entry per person, but for `starts` and `family_ids`.

    A family's members are consecutive and in any order: a child may come before a parent, and a family may
    have several connected components. Links are indices into these arrays. Ages may be fractional; NaN is
    unknown.
    """

    starts: IntArray
    """Family `f` is the people `starts[f]:starts[f + 1]`."""
    family_ids: TextArray
    ids: TextArray
    father: IntArray
    mother: IntArray
    """`NOBODY` for a founder. Only records, and never what a model sees, may give one parent alone."""
    twin: IntArray
    """For identical twins, the first of them, who points to herself; `NOBODY` for everyone else."""
    sex: IntArray
    dead: BoolArray
    age: FloatArray
    """At last follow-up or death."""
    born: FloatArray
    """The year of birth, with a fraction for a date."""
    seen: FloatArray = Factory(lambda self: np.full(len(self.ids), np.nan), takes_self=True)
    """The calendar year of last follow-up or death, likewise, where the records give it."""
    ashkenazi: BoolArray
    target: BoolArray
    placeholder: BoolArray = Factory(lambda self: np.zeros(len(self.ids), dtype=bool), takes_self=True)
    """Parents who were added where only one was recorded. Nothing is known or imputed of them."""
    cancers: Mapping[str, Cancer] = Factory(dict)
    """By name, such as those in `CANCERS`. A cancer that is absent is unknown for everyone."""
    tests: Mapping[str, IntArray] = Factory(dict)
    """`GeneTest` codes by gene. Nobody was tested for a gene that is absent."""
    markers: Mapping[str, IntArray] = Factory(dict)
    """`Finding` codes for the first breast cancer, by the names in `MARKERS`; unknown if absent."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def family(self) -> IntArray:
        """Each person's family."""
        return np.repeat(np.arange(len(self.family_ids)), np.diff(self.starts))

    @property
    def affected(self) -> BoolArray:
        """Who had any cancer."""
        return any_of((cancer.affected for cancer in self.cancers.values()), len(self))

    @property
    def tested(self) -> BoolArray:
        """Who had any genetic test."""
        return any_of((test != GeneTest.UNTESTED for test in self.tests.values()), len(self))

    @property
    def first_twin(self) -> IntArray:
        """For an identical twin, the first of the set; for anyone else, their own index."""
        return np.where(self.twin == NOBODY, np.arange(len(self)), self.twin)

    @property
    def with_placeholder(self) -> BoolArray:
        """Who has a placeholder for a parent."""
        added = np.append(self.placeholder, False)
        return np.asarray(added[self.father] | added[self.mother])

    def default_targets(self) -> BoolArray:
        """Each family's marked targets, or all its women if it marks nobody."""
        unmarked = (self.count(self.target) == 0)[self.family]
        return np.asarray(self.target | (unmarked & (self.sex == Sex.FEMALE)))

    def cancer(self, name: str) -> Cancer:
        if name in self.cancers:
            return self.cancers[name]
        return Cancer(np.full(len(self), Finding.UNKNOWN, np.int8), np.full(len(self), np.nan))

    def count(self, people: BoolArray) -> IntArray:
        """How many of these people each family has."""
        return np.bincount(self.family[people], minlength=len(self.family_ids))

    def members(self, families: IntArray) -> IntArray:
        """The people of these families, in the order in which `take` puts them."""
        sizes = np.diff(self.starts)[families]
        people: IntArray = np.repeat(self.starts[families] - np.cumsum(sizes) + sizes, sizes)
        return people + np.arange(len(people))

    def take(self, families: IntArray) -> Self:
        """These families, in this order. A family that is named twice is copied."""
        people = self.members(families)
        shift = np.arange(len(people)) - people
        starts = np.concatenate([[0], np.cumsum(np.diff(self.starts)[families])])
        return self.rebuilt(people, starts, self.family_ids[families], lambda link: link + shift)

    def rebuilt(
        self, people: IntArray, starts: IntArray, family_ids: TextArray, moved: Callable[[IntArray], IntArray]
    ) -> Self:
        """These people as other families. `moved` gives the new places of those to whom they are linked."""
        plain: dict[str, Any] = {
            name: getattr(self, name)[people]
            for name in ("ids", "sex", "dead", "age", "born", "seen", "ashkenazi", "target", "placeholder")
        }
        for name in ("father", "mother", "twin"):
            link = getattr(self, name)[people]
            plain[name] = np.where(link == NOBODY, NOBODY, moved(link))
        return evolve(
            self,
            starts=starts,
            family_ids=family_ids,
            cancers={name: cancer[people] for name, cancer in self.cancers.items()},
            tests={gene: results[people] for gene, results in self.tests.items()},
            markers={marker: results[people] for marker, results in self.markers.items()},
            **plain,
        )

    def blanked(self, people: BoolArray) -> Self:
        """These people keep their places, their links and their sex, and nothing else is known of them."""
        if not people.any():
            return self

        def unknown(values: FloatArray) -> FloatArray:
            return np.where(people, np.nan, values)

        def coded(values: IntArray, code: int) -> IntArray:
            return np.where(people, np.int8(code), values)

        return evolve(
            self,
            born=unknown(self.born),
            age=unknown(self.age),
            seen=unknown(self.seen),
            dead=self.dead & ~people,
            ashkenazi=self.ashkenazi & ~people,
            target=self.target & ~people,
            cancers={
                name: Cancer(
                    coded(cancer.status, Finding.UNKNOWN), unknown(cancer.age), unknown(cancer.dates)
                )
                for name, cancer in self.cancers.items()
            },
            tests={gene: coded(test, GeneTest.UNTESTED) for gene, test in self.tests.items()},
            markers={name: coded(found, Finding.UNKNOWN) for name, found in self.markers.items()},
        )


@frozen(eq=False)
class Members:
    """`Dataset.attachments[ATTACHMENT]`: the person whom each row stands for.

    A row either has a reason, or is a member of a family that has passed its checks: nobody has one parent
    or is their own ancestor, identical twins share their parents, and every diagnosis has an age, a year of
    birth and an age at last follow-up. `pedigrees` may also hold families that no such row points to, and
    those may have errors: `take` the ones that are needed.
    """

    pedigrees: Pedigrees
    person: IntArray
    marked: BoolArray
    """The rows to report by default: each family's targets, or all its women if it marks nobody."""
    reasons: Categories
    """Why the row's family cannot be used, naming nobody."""
    details: Categories
    """The same with the family, the person and the line."""
    notes: Mapping[str, BoolArray] = Factory(dict)
    """What was imputed, doubtful or ignored, for each row."""
    second_cancers: bool = True
    """Whether someone with a first cancer may be given the risk of a second. Not in a study of first ones."""

    @classmethod
    def of(cls, pedigrees: Pedigrees, person: IntArray | None = None) -> Self:
        """Rows for these people of valid families; by default, for everyone."""
        person = np.arange(len(pedigrees)) if person is None else person
        none = Categories(np.full(len(person), -1, np.int32), ())
        return cls(pedigrees, person, pedigrees.target[person], none, none)

    def __getitem__(self, rows: IntArray | BoolArray, /) -> Self:
        notes = {note: holds[rows] for note, holds in self.notes.items()}
        return evolve(
            self,
            person=self.person[rows],
            marked=self.marked[rows],
            reasons=self.reasons[rows],
            details=self.details[rows],
            notes=notes,
        )
