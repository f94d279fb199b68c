"""The keys of a study, map or fit file that concern its data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self, TypeAlias

from attrs import Factory, frozen

from riskbench.config.expression import Expression
from riskbench.config.times import TimeUnit
from riskbench.config.tree import Node, Place
from riskbench.data.outcome_settings import OutcomeSettings
from riskbench.errors import Problems
from riskbench.parsing.settings import ReadSettings
from riskbench.simulator import MAX_SIZE


@frozen(kw_only=True)
class Source:
    """Where a named column comes from. With none of the first three keys, it is the column of that name."""

    column: str | None = None
    value: str | None = None
    expression: Expression | None = None
    codes: Mapping[str, str | None] = Factory(dict)
    missing: tuple[str, ...] = ()
    place: Place = Place()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(column=text)

    def __attrs_post_init__(self) -> None:
        if sum(given is not None for given in (self.column, self.value, self.expression)) > 1:
            raise ValueError("give only one of `column`, `value` and `expression`")
        if both := [code for code in self.missing if self.codes.get(code) is not None]:
            raise ValueError(f"{both[0]!r} is under both `codes` and `missing`; keep one")


Take: TypeAlias = Literal[
    "first",
    "first before entry",
    "first after entry",
    "last",
    "last before entry",
    "last after entry",
    "count",
    "count before entry",
    "count after entry",
]


@frozen(kw_only=True)
class Join:
    """A further file: one row for each id, or a long table and which of its rows to take."""

    data: Path | None = None
    """Default: the cohort's own rows."""
    id: str | None = None
    """Its id column, if that is not named as the cohort's is."""
    prefix: str = ""
    where: Expression | None = None
    """The rule for the rows that count, on the file's own columns."""
    take: Take | None = None
    date: str | None = None
    """The column that dates each row, or that gives its age or wave."""
    entry: str | None = None
    """The cohort's column of entry, on the scale of `date`. Default: the outcome's."""
    ties: Literal["lowest", "highest"] | None = None
    """Which value to take where rows of one date differ."""
    known_at_entry: bool = False
    """Whether the rows describe people as they entered, whenever they were recorded."""
    read: ReadSettings | None = None
    place: Place = Place()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(data=Path(text))

    def __attrs_post_init__(self) -> None:
        if not (self.data or self.is_long):
            raise ValueError("name a file under `data`, or choose among the cohort's rows with `where`")
        if self.take not in (None, "count") and not self.date:
            raise ValueError(f"`take: {self.take}` needs `date`, the column that dates or numbers the rows")
        if self.ties and self.pick not in ("first", "last"):
            raise ValueError("`ties` goes with taking the first or the last row")
        if self.read and not self.data:
            raise ValueError("`read` goes with `data`")

    @property
    def path(self) -> Path | None:
        written = self.place.node.value
        return self.place.path(written) if isinstance(written, str) else self.data

    @property
    def is_long(self) -> bool:
        return bool(self.where or self.take or self.date)

    @property
    def pick(self) -> str | None:
        """first, last or count."""
        return self.take and self.take.partition(" ")[0]

    @property
    def period(self) -> str | None:
        """before entry or after entry."""
        return (self.take or "").partition(" ")[2] or None

    @property
    def label(self) -> str:
        """Tells the joins of one file apart, in messages and counts."""
        file = self.path.name if self.path else "the cohort's file"
        detail = ", ".join(filter(None, (self.prefix.strip("_ "), self.take))) if self.is_long else ""
        return f"{file} ({detail})" if detail else file


@frozen(kw_only=True)
class Simulate:
    cohort: str
    size: int | None = None
    seed: int = 1

    def __attrs_post_init__(self) -> None:
        if self.seed < 0 or (self.size is not None and not 1 <= self.size <= MAX_SIZE):
            raise ValueError(f"`size` runs from 1 to {MAX_SIZE}, and `seed` from 0")


@frozen(kw_only=True)
class DataSettings:
    data: tuple[Path, ...] = ()
    simulate: Simulate | None = None
    simulated: bool = False
    read: ReadSettings = Factory(ReadSettings)
    prepare: Mapping[str, Node] = Factory(dict)
    id: str | None = None
    join: tuple[Join, ...] = ()
    inputs: Mapping[str, Source] = Factory(dict)
    unknown: tuple[str, ...] = ()
    include: Mapping[str, Expression] = Factory(dict)
    outcome: OutcomeSettings | None = None
    time_unit: TimeUnit = "years"
    cluster: str | None = None
    independent_rows: bool = False
    """Whether rows that share an id are different people, as when each centre numbers its own from 1."""
    weight: str | None = None
    inclusion_probability: str | None = None
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        problems = Problems()
        if self.data and self.simulate:
            problems.add(self.place.at("simulate"), "give either `data` or `simulate`")
        if self.weight and self.inclusion_probability:
            problems.add(self.place.at("weight"), "give either `weight` or `inclusion_probability`")
        for name in self.unknown:
            if name in self.inputs:
                problems.add(self.place.at("unknown"), f"{name} is also mapped under `inputs`; keep one")
        problems.raise_any()
