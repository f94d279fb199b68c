"""The `outcome` block of a study: a status with or without times, or dates, or ages."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from attrs import frozen

from riskbench.config.times import Day, Duration
from riskbench.config.tree import Place
from riskbench.parsing.spelling import code_key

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
