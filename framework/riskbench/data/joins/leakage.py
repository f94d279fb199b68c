"""Prevents leakage: only the outcome and the sampling may read rows that could be dated after entry."""

from collections.abc import Iterable

from riskbench.data.joins.join import Joined
from riskbench.data.settings import Join
from riskbench.errors import Problems
from riskbench.parsing.spelling import folded

_DECLARE = "if the rows hold only what was true at entry, add `known_at_entry: true`"


def check_leakage(joined: Joined, at_entry: Iterable[str], problems: Problems) -> None:
    """`at_entry` names what must describe people as they entered: inputs, risks and subgroups."""
    columns, settings = joined.columns, joined.columns.settings
    later = _with_later_rows(joined)
    if not later:
        return
    for name in dict.fromkeys([*at_entry, *(join.entry for join in joined.joins if join.entry)]):
        for index in sorted(columns.files_behind([name]) & later.keys()):
            problems.add(later[index].place, f"{name} {_why(later[index])}; {_DECLARE}")
    for name, rule in settings.include.items():
        for index in sorted(columns.files_behind(rule.names) & later.keys()):
            join = later[index]
            # `after entry` is explicit, and a single undated row is treated as a column of the cohort.
            if not join.period and (join.date or join.take):
                meant = f" (or `{join.pick or 'first'} after entry`, to select people by their future)"
                problems.add(join.place, f"the rule {name!r} {_why(join)}{meant}; {_DECLARE}")


def _with_later_rows(joined: Joined) -> dict[int, Join]:
    """The joins that may hold rows after entry, by file index. One that supplies the entry does not."""
    columns, outcome = joined.columns, joined.columns.settings.outcome
    names = [outcome.entry] if outcome and outcome.entry else [join.entry for join in joined.joins]
    entries = [columns.identity(name) for name in names if name]
    return {
        index: join
        for index, join in enumerate(joined.joins, 1)
        if join.is_long
        and not (join.known_at_entry or join.period == "before entry")
        and not (join.date and (index, folded(join.prefix + join.date)) in entries)
    }


def _why(join: Join) -> str:
    date = "" if join.date else "its `date` and "
    return (
        f"reads rows of {join.label} that may be dated after entry; "
        f"use a join with {date}`take: {join.pick or 'last'} before entry`"
    )
