"""Reads the outcome from a status column, from dates or from ages."""

from collections.abc import Callable
from typing import Any

import numpy as np
from attrs import evolve

from riskbench.columns import Categories, FloatArray, IntArray
from riskbench.config.times import PER_YEAR, Day
from riskbench.config.tree import Place
from riskbench.data.cells import Cells
from riskbench.data.exits import (
    MAX_AGE,
    MAX_YEARS,
    NAMES,
    End,
    Exits,
    after,
    earliest,
    lagged,
    limited,
)
from riskbench.data.faults import Faults
from riskbench.data.mapping.columns import MappedColumns
from riskbench.data.settings import ENDINGS, Ages, Coverage, OutcomeSettings
from riskbench.dataset import Status
from riskbench.errors import InputError, Problems
from riskbench.parsing.dates import DateArray, days_between
from riskbench.parsing.spelling import positions

_IF_UNKNOWN = "to exclude such rows, add a rule under `include` with known(...)"


def read_exits(columns: MappedColumns, outcome: OutcomeSettings, faults: Faults) -> Exits:
    limits: dict[str, FloatArray] = {}
    if outcome.dates:
        start = columns.cells(outcome.dates.entry, outcome.dates.place.at("entry"))
        exits = _from_columns(columns, outcome.dates, Cells.dates, _years_between, faults)
        if outcome.dates.end:
            end = _registry_end(columns, outcome.dates.end, outcome.dates.place.at("end"), faults)
            limits["end of coverage"] = _years_between(start.dates(faults), end)
    elif outcome.ages:
        start = columns.cells(outcome.ages.entry, outcome.ages.place.at("entry"))
        exits = _from_columns(columns, outcome.ages, _ages, lambda entry, end: after(end, entry), faults)
    else:
        exits = _from_status(columns, outcome, faults)
    if outcome.potential_time:
        cells = columns.cells(outcome.potential_time, outcome.place.at("potential_time"))
        potential = _times(cells, columns.settings.time_unit, faults)
        faults.add(cells, after(potential, _time(exits)) < 0, "expected a time no shorter than the follow-up")
        exits = evolve(exits, potential_time=potential)
    exits = _within_limits(exits, columns, outcome, limits, faults)
    if outcome.dates or outcome.ages:
        endless = (
            "nothing ends this row's follow-up; give it a value in a `censored` column, "
            "or set `end`, `max_age` or `max_years`"
        )
        faults.add(start, faults.so_far_clear(np.isinf(_time(exits))), endless)
        too_long = np.isfinite(_time(exits)) & (_time(exits) > MAX_YEARS)
        faults.add(start, too_long, f"follow-up from here is over {MAX_YEARS} years")
    return exits


def _time(exits: Exits) -> FloatArray:
    assert exits.time is not None
    return exits.time


def _within_limits(
    exits: Exits,
    columns: MappedColumns,
    outcome: OutcomeSettings,
    limits: dict[str, FloatArray],
    faults: Faults,
) -> Exits:
    lag = outcome.lag.years if outcome.lag else 0.0
    if lag:
        exits = lagged(exits, lag)
        limits = {name: after(limit, lag) for name, limit in limits.items()}
    if outcome.max_age:
        cells = columns.cells("age", outcome.place.at("max_age"))
        age = _ages(cells, faults)
        faults.add(cells, cells.empty(age, faults), f"`max_age` needs everyone's age; {_IF_UNKNOWN}")
        limits[f"age {outcome.max_age:g}"] = to_cap = after(outcome.max_age - age, lag)
        exits = evolve(exits, age_limited=to_cap)
    for name, limit in limits.items():
        exits = limited(exits, name, limit)
    if outcome.max_years:
        exits = limited(exits, f"{outcome.max_years:g} years", outcome.max_years)
    return exits


def _from_status(columns: MappedColumns, outcome: OutcomeSettings, faults: Faults) -> Exits:
    problems, time = Problems(), None
    if outcome.time:
        with problems.gathering():
            time = _times(
                columns.cells(outcome.time, outcome.place.at("time")), columns.settings.time_unit, faults
            )
    with problems.gathering():
        status = _statuses(columns.cells(str(outcome.status), outcome.place.at("status")), outcome, faults)
    problems.raise_any()
    return Exits(status, time, None if time is None else Categories(status, tuple(NAMES.values())))


def _statuses(cells: Cells, outcome: OutcomeSettings, faults: Faults) -> IntArray:
    meanings = {code: Status[ending.upper()] for ending in ENDINGS for code in getattr(outcome, ending)}
    cells = cells.as_codes(meanings)
    faults.found += cells.inherited
    written, statuses = cells.distinct, [*meanings.values(), -1]
    blank = meanings.get("", -1)
    per_level = [
        blank if found < 0 and cells.is_missing(text) else statuses[found]
        for text, found in zip(written.levels, positions(written.levels, meanings), strict=True)
    ]
    status = np.array([*per_level, blank], dtype=np.int8)[written.codes]
    expected = (
        f"expected a code that `outcome` lists under event, competing or censored ({', '.join(meanings)})"
    )
    faults.add(cells, status < 0, expected)
    return status


def _times(cells: Cells, unit: str, faults: Faults) -> FloatArray:
    if cells.values.dtype.kind == "m" and unit != "days":
        raise InputError(f"{cells.title}: durations are read as days; set `time_unit: days`")
    times = cells.numbers(faults)
    if not (times.min() >= 0 and times.max() <= MAX_YEARS * PER_YEAR[unit]):
        faults.add(cells, cells.empty(times, faults), f"expected a time; {_IF_UNKNOWN}")
        faults.add(cells, times < 0, "a time cannot be negative")
        too_long = f"this is over {MAX_YEARS} years, read as {unit}; set `time_unit` to years, months or days"
        faults.add(cells, times > MAX_YEARS * PER_YEAR[unit], too_long)
    return times if unit == "years" else times / PER_YEAR[unit]


def _ages(cells: Cells, faults: Faults) -> FloatArray:
    ages = cells.numbers(faults)
    expected = "expected an age in years; list a code for no age under `missing`"
    return cells.refuse(ages, (ages < 0) | (ages > MAX_AGE), expected, faults)


def _years_between(start: DateArray, end: DateArray) -> FloatArray:
    return days_between(start, end) / PER_YEAR["days"]


def _from_columns(
    columns: MappedColumns,
    form: Ages,
    read: Callable[[Cells, Faults], Any],
    years_between: Callable[[Any, Any], FloatArray],
    faults: Faults,
) -> Exits:
    problems, found, ends = Problems(), {}, []
    start = columns.cells(form.entry, form.place.at("entry"))
    entry = read(start, faults)
    faults.add(start, start.empty(entry, faults), f"everyone needs an entry; {_IF_UNKNOWN}")
    for ending in form.same_day:
        for name in getattr(form, ending):
            with problems.gathering():
                found[name] = columns.cells(name, form.place.at(ending))
                ends.append(
                    End(name, Status[ending.upper()], years_between(entry, read(found[name], faults)))
                )
    problems.raise_any()
    for death in (end for end in ends if end.name in form.death):
        unless = f"correct it, or, if {death.name} is not death, take it out of `death`"
        faults.add(found[death.name], death.time < 0, f"this is a death before entry; {unless}")
        for event in (end for end in ends if end.status == Status.EVENT):
            faults.add(
                found[event.name], event.time > death.time, f"this is a diagnosis after death; {unless}"
            )
    return earliest(ends)


def _registry_end(columns: MappedColumns, end: Day | Coverage, place: Place, faults: Faults) -> DateArray:
    if isinstance(end, Day):
        return np.array([end.date], dtype="datetime64[D]")
    cells = columns.cells(end.by, place.at("by")).spelled_as(end.dates)
    sites = cells.labels(faults, list(end.dates))
    unlisted = (sites.codes < 0) | (sites.codes >= len(end.dates))
    faults.add(cells, unlisted, f"expected a site with an end of coverage ({', '.join(end.dates)})")
    days = np.array([*(day.date for day in end.dates.values()), None], dtype="datetime64[D]")
    return days[np.where(unlisted, -1, sites.codes)]
