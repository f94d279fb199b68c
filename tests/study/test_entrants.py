"""What a study asks of its models, and what it says beside their results."""

import numpy as np
import pandas as pd
import pytest

from riskbench import evaluate
from tests.specs import write_spec

STATUS = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}
AGES = {"entry": "age", "event": ["diagnosed"], "competing": ["died"]}
HAZARD = -np.log(0.9) / 5
RATIOS = {"a": 0.5, "b": 1, "c": 2, "d": 3}


def counts_ratio(folder, people, outcome):
    models = {"small": {"model": str(write_spec(folder)), "kind": "net"}}
    study = {"outcome": outcome, "horizons": [5], "models": models, "metrics": ["eo_ratio_counts"]}
    return evaluate({**study, "censoring_strata": []}, people).table.estimate.item()


@pytest.fixture(scope="module")
def true_to_the_model():
    """A simulated risk of 23% in five years, with deaths, losses and a closing date."""
    random, size = np.random.default_rng(3), 100_000
    density = pd.Series(random.choice(list(RATIOS), size))
    age = np.full(size, 63.0)
    event = random.exponential(1 / (HAZARD * density.map(RATIOS) * 1.5**1.3))
    death, lost = random.exponential(10, size), random.exponential(6, size)
    closing = random.uniform(1, 9, size).round(3)
    ends = np.array([np.minimum(lost, closing), event, death])
    time, status = ends.min(axis=0), ends.argmin(axis=0)
    people = pd.DataFrame({"age": age, "density": density, "time": time, "status": status, "due": closing})
    left = people.age + time
    return people.assign(diagnosed=left.where(status == 1), died=left.where(status == 2), seen=left)


@pytest.mark.parametrize(
    "outcome",
    [
        STATUS,
        {**STATUS, "potential_time": "due"},
        {"ages": {**AGES, "censored": ["seen"]}},
        {"ages": {**AGES, "censored": ["seen"]}, "potential_time": "due"},
        {"ages": {**AGES, "competing": ["died", "seen"], "death": ["died"]}, "max_years": 8},
    ],
    ids=["no potential end", "a column", "last seen at diagnosis", "ages and a column", "a limit"],
)
def test_a_true_model_expects_as_many_events_as_there_are(tmp_path, true_to_the_model, outcome):
    # With 12,000 events the standard error is 0.009.
    assert counts_ratio(tmp_path, true_to_the_model, outcome) == pytest.approx(1, abs=0.02)


def test_expected_counts_step_by_step(tmp_path):
    people = pd.DataFrame(
        {"age": 50, "density": "b", "time": [1, 2, 3, 7], "status": [1, 2, 0, 0], "due": [4, 9, 3, 7]}
    )
    assert counts_ratio(tmp_path, people, STATUS) == pytest.approx((1 + 2 + 3 + 5) * HAZARD)
    risk = -np.expm1(-HAZARD * np.arange(6))
    died_early = risk[2] * (1 - risk[5]) / (1 - risk[2])
    found = counts_ratio(tmp_path, people, {**STATUS, "potential_time": "due"})
    assert found == pytest.approx(risk[4] + died_early + risk[3] + risk[5])
