"""Ages at entry from which people cannot be followed to the horizon, under a declared cap or by the data.

Such people could only ever be seen as cases, so keeping them would steepen every calibration slope.
"""

import math

import numpy as np
from attrs import evolve

from riskbench.censoring.follow_up import FollowUp
from riskbench.columns import BoolArray, FloatArray
from riskbench.dataset import Outcome, Status

NOISE = 1e-9
# Ages are excluded where people reach the horizon at less than this share of the overall rate.
LEAST_REACH = 0.1
BINS_PER_YEAR, OLDEST = 10, 130


def cannot_reach(
    outcome: Outcome, horizon: float, to_cap: FloatArray | None, age: FloatArray | None
) -> dict[str, BoolArray]:
    """Who is excluded, under the reason. `to_cap` is the years to a declared age cap."""
    reasons = {}
    if to_cap is not None:
        reasons["the age cap ends follow-up before the horizon"] = _short_of(to_cap, horizon, outcome)
    if age is not None and outcome.time is not None:
        judged = ~np.isnan(age) & ~np.any([*reasons.values()], axis=0)
        reasons |= _seldom_followed(outcome, horizon, age, judged)
    return reasons


def completed_at_cap(outcome: Outcome, to_cap: FloatArray) -> Outcome:
    """Where risk is predicted to the cap, someone followed to it without an event is a known control."""
    assert outcome.time is not None
    followed = ~_short_of(outcome.time, to_cap, outcome)
    return evolve(outcome, completed=followed & (outcome.status == Status.CENSORED))


def _seldom_followed(
    outcome: Outcome, horizon: float, age: FloatArray, judged: BoolArray
) -> dict[str, BoolArray]:
    """The oldest and the youngest ages, where too few people are followed to the horizon."""
    assert outcome.time is not None
    reached = ~_short_of(outcome.time, horizon, outcome)
    if outcome.completed is not None:
        reached |= outcome.completed
    lost = judged & ~reached & (outcome.status == Status.CENSORED)
    reached &= judged
    if not (lost.any() and reached.any()):
        return {}
    bins = (np.fmin(np.fmax(age, 0), OLDEST) * BINS_PER_YEAR + NOISE).astype(np.intp)
    size = OLDEST * BINS_PER_YEAR + 1
    kept, gone = (np.bincount(bins, rows, size) for rows in (reached, lost))
    # One row moves a running total of this by less than 1, so it cannot carry the limit past many people.
    shortfall = LEAST_REACH * kept.sum() / (kept.sum() + gone.sum()) * (kept + gone) - kept

    reasons, overall = {}, None
    for side, order in (("over", np.arange(size)), ("under", np.arange(size)[::-1])):
        beyond = np.cumsum(shortfall[order][::-1])[::-1]
        if beyond.max() <= 0:
            continue
        first = order[np.argmax(beyond)]
        rows = judged & (bins >= first if side == "over" else bins <= first)
        # Those who mostly die, or have the event, before the horizon also seldom reach it, and that does no
        # harm. This comparison is of censoring alone, and chance among a few people does not pass it.
        overall = overall or _censoring_hazard(outcome[judged], horizon)
        if _censoring_hazard(outcome[rows], horizon) - overall > -math.log(LEAST_REACH):
            reasons[f"too few people aged {_ages(age[rows], side)} at entry reach the horizon"] = rows
    return reasons


def _ages(age: FloatArray, side: str) -> str:
    if side == "over":
        return f"{math.floor(age.min() * BINS_PER_YEAR + NOISE) / BINS_PER_YEAR:g} or over"
    return f"{math.ceil(age.max() * BINS_PER_YEAR - NOISE) / BINS_PER_YEAR:g} or under"


def _censoring_hazard(outcome: Outcome, horizon: float) -> float:
    """The Nelson-Aalen hazard of censoring to the horizon, with tied people leaving one at a time."""
    censored = FollowUp.of(outcome, horizon).censored
    return float(np.sum(1 / (len(censored) - np.flatnonzero(censored))))


def _short_of(years: FloatArray, limit: FloatArray | float, outcome: Outcome) -> BoolArray:
    """Whether each time falls short of a limit by more than this outcome's times can tell."""
    return years < limit - outcome.slack - NOISE
