"""Small simulated cohorts, and fit files for them."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from riskbench import registry

BINARY = {"status": "case", "event": [1], "censored": [0]}
TIMED = {"time": "time", "status": "status", "event": [1], "censored": [0, 2]}
COMPETING = {**TIMED, "competing": [2], "censored": [0]}


@cache
def screening(size=20_000):
    return registry.simulators()["bcsc"].simulate(size, 1)


def clinic(size=600, seed=1):
    random = np.random.default_rng(seed)
    marker, stage = random.normal(200, 30, size).round(1), random.choice(["I", "II", "III"], size)
    log_ratio = (marker - 200) / 50 + 0.6 * (stage == "III")
    ends = [
        random.uniform(2, 12, size),
        random.exponential(8 / np.exp(log_ratio)),
        random.exponential(30, size),
    ]
    return pd.DataFrame(
        {
            "marker": marker,
            "stage": stage,
            "smoker": random.choice(["yes", "no"], size),
            "family": random.integers(size // 3, size=size),
            "case": (random.logistic(size=size) < log_ratio - 0.5).astype(int),
            "time": np.min(ends, axis=0).round(3) + 0.001,
            "status": np.argmin(ends, axis=0),
        }
    )


def regression(method="logistic", settings=None, **keys):
    return {
        "method": method,
        "outcome": BINARY if method == "logistic" else TIMED,
        "settings": {"terms": {"marker": {}, "stage": {}}, **(settings or {})},
        "spec": {"outcome": "relapse"},
        **keys,
    }


def estimate(results, metric, model):
    table = results.table
    rows = (
        (table.metric == metric) & (table.model == model) & (table.reference == "") & (table.subgroup == "")
    )
    return table.estimate[rows].item()


AUC = {"metrics": ["auc"]}
METHODS = pytest.mark.parametrize("method", ["logistic", "cox"])
