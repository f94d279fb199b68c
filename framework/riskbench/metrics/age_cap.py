"""Recognises follow-up that stops at one age, in a cohort whose study does not declare that cap."""

import numpy as np

from riskbench.columns import BoolArray, FloatArray
from riskbench.dataset import Outcome, Status

# Ages are often whole years, so a cap shows as a pile of censorings this many years deep.
DEPTH = 1.01
LEAST_COUNT, LEAST_SHARE = 10, 1 / 3


def stopped_by_age(outcome: Outcome, horizon: float, age: FloatArray) -> BoolArray:
    """Who is too old to reach the horizon under such a cap: nobody, unless the data plainly show one.

    These people could only ever be cases, so keeping them would steepen every calibration slope.
    """
    assert outcome.time is not None
    last_age = age + outcome.time
    cap = np.fmax.reduce(last_age)
    reached = outcome.time >= horizon - outcome.slack - 1e-9
    oldest_to_reach = np.fmax.reduce(age[reached], initial=-np.inf)
    lost = last_age[(age > cap - horizon + DEPTH) & (outcome.status == Status.CENSORED)]
    piled = np.count_nonzero(lost > cap - DEPTH) >= max(LEAST_COUNT, LEAST_SHARE * len(lost))
    stopped: BoolArray = (age > oldest_to_reach) & piled & (oldest_to_reach + horizon > cap - 2 * DEPTH)
    return stopped
