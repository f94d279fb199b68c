"""The key `columns`: which column of a plain table holds each field of a pedigree."""

from collections.abc import Mapping
from typing import Literal, Self

from attrs import Factory, frozen

from riskbench.toolkit import Place, Problems, RawColumns
from riskbench_boadicea.pedigree import MARKERS

_REQUIRED = ("family", "id", "father", "mother", "sex", "born")


@frozen(kw_only=True)
class Field:
    column: str
    codes: Mapping[str, str] = Factory(dict)
    missing: tuple[str, ...] = ()
    place: Place = Place()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(column=text)


@frozen(kw_only=True)
class CancerFields:
    """Without `status`, an age or a date means affected, and an empty cell unaffected."""

    status: Field | None = None
    age: Field | None = None
    date: Field | None = None
    sex: Literal["female", "male"] | None = None
    """For columns that mean another cancer in the other sex."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(age=Field(column=text))

    def __attrs_post_init__(self) -> None:
        if not self.fields:
            raise ValueError("give at least one of `status`, `age` and `date`")

    @property
    def fields(self) -> list[Field]:
        return [field for field in (self.status, self.age, self.date) if field]


@frozen(kw_only=True)
class Layout:
    """A field that is not mapped is the column of its own name, if there is one."""

    family: Field | None = None
    id: Field | None = None
    father: Field | None = None
    mother: Field | None = None
    sex: Field | None = None
    born: Field | None = None
    age: Field | None = None
    last_seen: Field | None = None
    dead: Field | None = None
    died: Field | None = None
    twin: Field | None = None
    ashkenazi: Field | None = None
    target: Field | None = None
    cancers: Mapping[str, CancerFields]
    tests: Mapping[str, Field] = Factory(dict)
    markers: Mapping[str, Field] = Factory(dict)
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if odd := [name for name in self.markers if name not in MARKERS]:
            raise self.place.at("markers").error(f"found {odd[0]!r}; use one of: {', '.join(MARKERS)}")


def fields_of(raw: RawColumns, layout: Layout) -> dict[str, Field]:
    """The fields of people, once every mapped column is known to be there."""
    fields, problems = {}, Problems()
    for name in (*_REQUIRED, "age", "last_seen", "dead", "died", "twin", "ashkenazi", "target"):
        if getattr(layout, name) or name in raw:
            fields[name] = getattr(layout, name) or Field(column=name)
        elif name in _REQUIRED:
            problems.add(layout.place, f"{raw.source} has no column {name!r}; map it, as in `{name}: COLUMN`")
    if not fields.keys() & {"age", "last_seen"}:
        problems.add(layout.place, "map `age` (at last follow-up or death) or `last_seen` (its date)")
    of_cancers = [field for each in layout.cancers.values() for field in each.fields]
    for field in (*fields.values(), *of_cancers, *layout.tests.values(), *layout.markers.values()):
        with problems.gathering():
            raw[field.column]
    problems.raise_any()
    return fields


def columns_of_values(
    layout: Layout, fields: Mapping[str, Field]
) -> dict[str, tuple[Field | None, Field | None]]:
    """For `born`, `age` and each cancer: its column of ages, and its column of years or dates."""
    columns = {"born": (None, fields["born"]), "age": (fields.get("age"), fields.get("last_seen"))}
    return columns | {name: (cancer.age, cancer.date) for name, cancer in layout.cancers.items()}
