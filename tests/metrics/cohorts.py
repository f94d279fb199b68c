"""Cohorts for the metrics' tests, and a short way to analyse them."""

from unittest import mock

import numpy as np
import pandas as pd

from riskbench import Outcome, registry
from riskbench.study.assembly import assemble
from riskbench.study.estimation import estimates
from riskbench.study.evaluate import comparisons_of

# The horizon is 5. C is lost with 6 at risk, since B's event comes first, and E with 4. G reaches the
# horizon and H's event is after it, so both are controls. The censoring weights are those in `u`.
PENCIL = pd.DataFrame(
    [
        ("A", 1.0, 1, 0.8, 0.9, 1),
        ("B", 2.0, 1, 0.5, 0.4, 1),
        ("C", 2.0, 0, 0.6, 0.6, 0),
        ("D", 3.0, 2, 0.4, 0.5, 6 / 5),
        ("E", 4.0, 0, 0.2, 0.5, 0),
        ("F", 4.5, 1, 0.3, 0.6, 6 / 5 * 4 / 3),
        ("G", 5.0, 0, 0.3, 0.3, 6 / 5 * 4 / 3),
        ("H", 6.0, 1, 0.6, 0.4, 6 / 5 * 4 / 3),
    ],
    columns=["name", "time", "status", "risk_a", "risk_b", "u"],
)


def simulated(size, seed=1, hazard=0.06):
    """`risk_a` is the true absolute risk by 5 years. Times and risks have ties."""
    rng = np.random.default_rng(seed)
    rate = hazard * np.exp(rng.normal(0, 0.7, size).round(1))
    ends = rng.exponential(size=(3, size)) / [np.full(size, 0.1), rate, np.full(size, 0.03)]
    risk = rate / (rate + 0.03) * -np.expm1(-5 * (rate + 0.03))
    return pd.DataFrame(
        {
            "time": np.ceil(20 * ends.min(axis=0)) / 20,
            "status": ends.argmin(axis=0),
            "risk_a": risk,
            "risk_b": risk ** rng.uniform(0.7, 1.3, size),
        }
    )


def outcome_of(cohort, slack=0.0):
    def column(name, dtype):
        return np.asarray(cohort[name], dtype=dtype) if name in cohort else None

    status = column("status", int)
    weight, cluster = column("weight", float), column("cluster", int)
    return Outcome(status, column("time", float), 2 in status, weight, cluster, slack=slack)


def analysed(cohort, metrics=None, horizon=5.0, kind="absolute", **keys):
    """The columns `risk_*` are models; `age`, `site`, `stratum` and `group` take the roles named below."""
    cohort = pd.DataFrame(cohort).astype({"status": int})
    metrics = [metrics] if isinstance(metrics, str) else metrics or ["standard"]
    own = {metric.name: metric for metric in metrics if not isinstance(metric, str)}
    outcome = {"status": "status", "event": [1], "censored": [0]}
    if "time" in cohort:
        outcome |= {"time": "time", "competing": [2] if 2 in set(cohort.status) else []}
    roles = {"weight": "weight", "cluster": "cluster", "site": "censoring_strata"}
    roles |= {"stratum": "strata", "group": "subgroups"}
    study = {
        "outcome": outcome,
        "horizons": [horizon] if "time" in cohort else [],
        "models": {name[5:]: {"column": name, "kind": kind} for name in cohort.filter(like="risk_")},
        "metrics": [getattr(metric, "name", metric) for metric in metrics],
        "suppress_below": 0,
        **{key: column for column, key in roles.items() if column in cohort},
    }
    with mock.patch.object(registry, "metrics", return_value=registry.metrics() | own):
        (comparison,) = comparisons_of(study | keys, cohort)
        results = assemble([comparison], estimates(comparison))
    assert not [note for note in results.table.note if "failed" in note and "on purpose" not in note]
    return results


def first(cohort, metric, **keys):
    """The first row of one metric: model a, for everyone."""
    return analysed(cohort, [metric], **keys).table.iloc[0]
