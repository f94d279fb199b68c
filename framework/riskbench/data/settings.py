"""The keys of a study, map or fit file that concern its data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self, TypeAlias

from attrs import Factory, frozen

from riskbench.config.expression import Expression
from riskbench.config.times import Day, Duration, TimeUnit
from riskbench.config.tree import Node, Place
from riskbench.errors import Problems
from riskbench.parsing.settings import ReadSettings
from riskbench.parsing.spelling import code_key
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


Ending: TypeAlias = Literal["event", "competing", "censored"]

ENDINGS: tuple[Ending, ...] = ("event", "competing", "censored")


@frozen(kw_only=True)
class Coverage:
    """The last day on which each site's registry is complete."""

    by: str
    dates: Mapping[str, Day]


@frozen(kw_only=True)
class Ages:
    """The columns that say when follow-up starts, and when each thing that can end it happened."""

    entry: str
    event: tuple[str, ...]
    competing: tuple[str, ...] = ()
    censored: tuple[str, ...] = ()
    death: tuple[str, ...] = ()
    """Those of the columns above that record death, which no entry or event can follow."""
    same_day: tuple[Ending, ...] = ENDINGS
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        ends = (*self.event, *self.competing, *self.censored)
        if not self.event:
            raise ValueError("`event` needs a column")
        if len({self.entry, *ends}) <= len(ends):
            raise ValueError("a column is listed twice; give each one role")
        if sorted(self.same_day) != sorted(ENDINGS):
            raise ValueError("`same_day` lists event, competing and censored, the one that counts first")
        if not set(self.death) <= set(ends):
            raise ValueError("list the column of `death` under `competing` or `censored` too")


@frozen(kw_only=True)
class Dates(Ages):
    birth: str | None = None
    end: Day | Coverage | None = None


@frozen(kw_only=True)
class OutcomeSettings:
    """The `outcome` block: a status with or without times, or dates, or ages."""

    status: str | None = None
    time: str | None = None
    event: tuple[str, ...] = ()
    competing: tuple[str, ...] = ()
    censored: tuple[str, ...] = ()
    dates: Dates | None = None
    ages: Ages | None = None
    lag: Duration | None = None
    max_age: float | None = None
    max_years: float | None = None
    potential_time: str | None = None
    """A column, in `time_unit`: how long each person would have been followed without the event."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if sum(form is not None for form in (self.status, self.dates, self.ages)) != 1:
            raise ValueError("give one of `status`, `dates` and `ages`")
        if self.ages and "age" in self.end_columns:
            raise ValueError(
                "`age` always means the age at entry, so it cannot end follow-up; give the file's column "
                "another name, as in `inputs: {exit_age: age}`, and list that"
            )
        if self.status and not self.event:
            raise ValueError("list the codes of `status` that mean the event, as in event: [1]")
        if not self.status and (self.time or self.event or self.competing or self.censored):
            raise ValueError(
                "`time` and lists of codes go with `status`; list columns inside `dates` or `ages`"
            )
        listed = [
            key for codes in (self.event, self.competing, self.censored) for key in set(map(code_key, codes))
        ]
        if twice := [key for key in listed if listed.count(key) > 1]:
            raise ValueError(f"the code {twice[0]} is listed under two meanings; keep one")
        timed = (self.competing or None, self.lag, self.max_age, self.max_years, self.potential_time)
        if self.is_binary and any(key is not None for key in timed):
            raise ValueError("competing events, a lag and limits on follow-up need `time`, `dates` or `ages`")
        if any(limit is not None and limit <= 0 for limit in (self.max_age, self.max_years)):
            raise ValueError("`max_age` and `max_years` must be above 0")

    @property
    def is_binary(self) -> bool:
        return self.status is not None and self.time is None

    @property
    def entry(self) -> str | None:
        form = self.dates or self.ages
        return form.entry if form else None

    @property
    def event_columns(self) -> tuple[str, ...]:
        """The columns that say who had an event, or a competing one."""
        form = self.dates or self.ages
        return (*form.event, *form.competing) if form else (str(self.status),)

    @property
    def end_columns(self) -> tuple[str, ...]:
        """The columns that say how and when follow-up ended."""
        form = self.dates or self.ages
        return (*self.event_columns, *(form.censored if form else filter(None, [self.time])))

    @property
    def has_competing(self) -> bool:
        return bool((self.dates or self.ages or self).competing)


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
    """The keys of a study, map or fit file that say where its data are and what they mean.

    Attributes:
        data: The files or folders that hold the cohort.
        simulate: A simulated cohort to use in place of `data`.
        simulated: Whether the report must say that the data are simulated.
        read: How the files are written.
        prepare: The settings of each preparation, under its name, in the order in which they run.
        id: The column that identifies a person.
        join: Further files, joined by id.
        inputs: By name, where each mapped column comes from and how it is coded.
        unknown: The inputs that were not recorded for anyone.
        include: Eligibility rules, under their meaning in words.
        outcome: The columns and codes that give the outcome.
        time_unit: The unit of the outcome's `time` and `potential_time`.
        cluster: The column that groups correlated rows, for cluster-robust standard errors.
        independent_rows: Whether rows that share an id are different people.
        weight: The column of sampling weights.
        inclusion_probability: The column of sampling probabilities, in place of `weight`.
        place: Where the settings are written, for error messages.
    """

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
