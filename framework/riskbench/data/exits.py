"""The arithmetic of follow-up: what ends it first, a lag, and limits. Times are years from entry."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.columns import BoolArray, Categories, FloatArray, IntArray
from riskbench.dataset import Status

MAX_AGE = 125
MAX_YEARS = 120
NAMES = {Status.CENSORED: "censored", Status.EVENT: "event", Status.COMPETING: "competing event"}


@frozen(eq=False)
class End:
    """Something that can end follow-up, and when it happened; NaN where it did not."""

    name: str
    status: Status
    time: FloatArray


@frozen(eq=False)
class Exits:
    """When and why each person's follow-up ended."""

    status: IntArray
    time: FloatArray | None
    ended: Categories | None = None
    potential_time: FloatArray | None = None
    age_limited: FloatArray | None = None
    exclusions: Mapping[str, BoolArray] = Factory(dict)
    notes: Mapping[str, BoolArray] = Factory(dict)


def earliest(ends: Sequence[End]) -> Exits:
    """Each person's first end, with an infinite time if there is none. The one listed first wins a tie."""
    size = len(ends[0].time)
    time, first = np.full(size, np.inf), np.zeros(size, dtype=np.int32)
    potential, had_event = np.full(size, np.inf), np.zeros(size, dtype=bool)
    for index, end in enumerate(ends):
        np.putmask(first, end.time < time, index)
        np.fmin(time, end.time, out=time)
        if end.status == Status.CENSORED:
            np.fmin(potential, end.time, out=potential)
        elif end.status == Status.EVENT:
            had_event |= ~np.isnan(end.time)
    status = np.array([end.status for end in ends], dtype=np.int8)[first]
    status[np.isinf(time)] = Status.CENSORED
    before_entry = {f"event before entry ({e.name})": e.time < 0 for e in ends if e.status == Status.EVENT}
    before_entry |= {
        f"follow-up ended before entry ({e.name})": e.time < 0 for e in ends if e.status != Status.EVENT
    }
    return Exits(
        status,
        time,
        Categories(first, tuple(f"{NAMES[end.status]} ({end.name})" for end in ends)),
        potential,
        exclusions=before_entry,
        notes={"events after follow-up had ended, not counted": had_event & (status != Status.EVENT)},
    )


def lagged(exits: Exits, lag: float) -> Exits:
    """Start the clock `lag` years after entry, and exclude those whose follow-up has ended by then."""
    assert exits.time is not None
    time, potential = after(exits.time, lag), exits.potential_time
    within = {
        "event within the lag after entry": (time < 0) & (exits.status == Status.EVENT),
        "follow-up ended within the lag after entry": time < 0,
    }
    return evolve(
        exits,
        time=time,
        potential_time=None if potential is None else after(potential, lag),
        exclusions={**exits.exclusions, **within},
    )


def limited(exits: Exits, name: str, limit: FloatArray | float) -> Exits:
    """Censor at a limit. What happens at the limit itself still counts."""
    assert exits.time is not None
    assert exits.ended is not None
    stopped = exits.time > limit
    levels, potential = exits.ended.levels, exits.potential_time
    return evolve(
        exits,
        status=np.where(stopped, np.int8(Status.CENSORED), exits.status),
        time=np.fmin(exits.time, limit),
        ended=Categories(np.where(stopped, len(levels), exits.ended.codes), (*levels, f"censored ({name})")),
        potential_time=None if potential is None else np.minimum(potential, limit),
        exclusions={**exits.exclusions, f"past the limit at the start ({name})": stopped & (limit < 0)},
        notes={
            **exits.notes,
            f"events after the limit, not counted ({name})": stopped & (exits.status == Status.EVENT),
        },
    )


def after(times: FloatArray, start: FloatArray | float) -> FloatArray:
    """A difference, rounded so that equal spans tie: 55.3 - 50.3 is not 5 in floating point."""
    with np.errstate(over="ignore"):
        return np.round(times - start, 11)
