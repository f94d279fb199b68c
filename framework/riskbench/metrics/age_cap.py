"""Follow-up that stops at one age: whom it keeps from the horizon, whether or not the study declares it."""

import numpy as np
from attrs import evolve

from riskbench.columns import BoolArray, FloatArray
from riskbench.dataset import Outcome, Status

NOISE = 1e-9
# Ages are often whole years, so a cap shows as a pile of censorings this many years deep.
DEPTH = 1.01
# Without a cap, censorings thin out towards the oldest age instead.
LEAST_PILE, LEAST_RISE = 10, 2


def stopped_by_cap(
    outcome: Outcome, horizon: float, to_cap: FloatArray | None, age: FloatArray | None
) -> dict[str, BoolArray]:
    """Who is counted out, under the reason: by the years to a declared cap, or else as their ages show."""
    if to_cap is not None:
        return {"the age cap ends follow-up before the horizon": _short_of(to_cap, horizon, outcome)}
    if age is None:
        return {}
    return {"too old to reach the horizon: follow-up stops at one age": _too_old(outcome, horizon, age)}


def completed_at_cap(outcome: Outcome, to_cap: FloatArray) -> Outcome:
    """Where risk is predicted to the cap, someone followed to it without an event is a known control."""
    assert outcome.time is not None
    followed = ~_short_of(outcome.time, to_cap, outcome)
    return evolve(outcome, completed=followed & (outcome.status == Status.CENSORED))


def _too_old(outcome: Outcome, horizon: float, age: FloatArray) -> BoolArray:
    """Who is too old to reach the horizon under an undeclared cap: nobody, unless the data plainly show one.

    These people could only ever be cases, so keeping them would steepen every calibration slope.
    """
    assert outcome.time is not None
    last_age = age + outcome.time
    cap = np.fmax.reduce(last_age)
    too_old = (age > cap - horizon + DEPTH) & (outcome.status == Status.CENSORED)
    layer = (cap - last_age[too_old]) // DEPTH
    if np.sum(layer == 0) < max(LEAST_PILE, LEAST_RISE * int(np.sum(layer == 1))):
        return np.zeros(len(age), dtype=bool)
    oldest_to_reach = np.fmax.reduce(age[~_short_of(outcome.time, horizon, outcome)], initial=-np.inf)
    stopped: BoolArray = (age > oldest_to_reach) & (oldest_to_reach + horizon > cap - 2 * DEPTH)
    return stopped


def _short_of(years: FloatArray, limit: FloatArray | float, outcome: Outcome) -> BoolArray:
    """Whether each time falls short of a limit by more than this outcome's times can tell."""
    return years < limit - outcome.slack - NOISE
