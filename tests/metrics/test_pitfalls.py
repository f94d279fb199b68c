"""Faults that users of other tools have reported."""

import numpy as np
import pandas as pd
import pytest

import riskbench
from riskbench import registry
from tests.metrics.cohorts import PENCIL, analysed, first, simulated

EVERY_METRIC = list(registry.metrics())


def test_nothing_after_the_horizon_matters():
    assert (
        first({"time": [1, 6, 9, 9], "status": [1, 0, 1, 0], "risk_a": [0.9, 0.1, 0.2, 0.3]}, "auc").estimate
        == 1
    )


def test_follow_up_may_be_capped_at_the_horizon():
    cohort = simulated(200)
    capped = cohort.assign(time=cohort.time.clip(upper=5), status=cohort.status * (cohort.time <= 5))
    pd.testing.assert_frame_equal(*(analysed(c, EVERY_METRIC, cuts=(0.2,)).table for c in (cohort, capped)))


def test_ties_are_not_broken_at_random():
    assert (
        first({"time": [1, 1, 2, 3], "status": [1, 2, 1, 0], "risk_a": 0.5}, "observed", horizon=1).estimate
        == 0.25
    )


def test_a_competing_event_is_not_the_outcome():
    row = first({"time": [1, 2, 3], "status": [1, 2, 0], "risk_a": 0.5}, "observed", horizon=3)
    assert (row.estimate, row.events) == (pytest.approx(1 / 3), 1)


def test_an_event_comes_before_a_tied_censoring():
    cohort = {
        "time": [1, 1, 2, 3, 4, 5, 7],
        "status": [1, 0, 0, 1, 0, 1, 0],
        "risk_a": [0.5, 0.7, 0.4, 0.1, 0.3, 0.6, 0.2],
    }
    assert first(cohort, "c_uno", horizon=6).estimate == pytest.approx(0.508772, abs=1e-6)


def test_survival_passed_as_risk_is_noted_and_never_flipped():
    row = first(PENCIL.assign(risk_a=1 - PENCIL.risk_a), "auc")
    assert row.estimate == pytest.approx(1 - first(PENCIL, "auc").estimate)
    assert "not survival" in row.note
    assert "survival" not in analysed(PENCIL.assign(risk_a=1 - PENCIL.risk_a), "auc").table.note[2]


def test_rounding_noise_does_not_push_an_event_past_the_horizon():
    assert (
        first({"time": [0.1 + 0.2, 1], "status": [1, 0], "risk_a": 0.5}, "observed", horizon=0.3).estimate
        == 0.5
    )


def test_errors_match_a_bootstrap_where_a_32_bit_square_overflows():
    cohort = simulated(65_536, hazard=0.003).drop(columns="risk_b")
    auc = registry.metrics()["auc"]
    bare = riskbench.Metric(
        name="bare", label="", compute=lambda s: riskbench.Statistic(auc.compute(s).estimate)
    )
    jackknife, bootstrap = analysed(cohort, [auc, bare], bootstrap=100).table.se
    assert jackknife == pytest.approx(bootstrap, rel=0.2)


def test_one_undefined_cell_does_not_stop_the_run():
    table = analysed(PENCIL.assign(group=list("xxxxxxyy")), thresholds=(0.01,)).table.query("model == 'a'")
    notes = table[table.estimate.isna()].set_index(["subgroup", "metric"]).note
    assert notes[""].to_dict() == {"npv": "nobody with a known outcome is below the threshold"}
    assert notes["group=y", "auc"] == notes["group=y", "eo_ratio"] == "there are no events"


def test_a_failed_smoother_leaves_the_intercept_and_slope():
    rng = np.random.default_rng(1)
    risk = rng.choice([0.01, 0.02, 0.05], 500_000, p=[0.7, 0.25, 0.05])
    metrics = ["calibration_intercept", "calibration_slope", "ici"]
    table = analysed({"status": rng.random(len(risk)) < risk, "risk_a": risk}, metrics).table
    assert list(table.estimate) == pytest.approx([0, 1, np.nan], abs=0.06, nan_ok=True)
    assert "too few distinct risks" in table.note[2]


def censored_at_death_or_80(size=100_000):
    rng = np.random.default_rng(1)
    age = rng.uniform(20, 80, size)
    rate = 0.004 * np.exp(0.05 * (age - 50) + rng.normal(0, 0.5, size))
    event = rng.exponential(1 / rate)
    lost = np.minimum(rng.exponential(300 * np.exp(-0.09 * (age - 50))), 80 - age)
    columns = {"time": np.minimum(event, lost), "status": (event <= lost) * 1, "risk": -np.expm1(-10 * rate)}
    return pd.DataFrame({"age": np.floor(age), **columns})


def test_a_true_model_is_calibrated_when_censoring_depends_on_age():
    study = {
        "outcome": {"time": "time", "status": "status", "event": [1], "censored": [0]},
        "horizons": [10],
        "models": {"true": {"column": "risk"}},
        "metrics": ["eo_ratio", "calibration_slope"],
    }
    cohort = censored_at_death_or_80()
    assert list(riskbench.evaluate(study, cohort).table.estimate) == pytest.approx([1, 1], abs=0.04)
    assert riskbench.evaluate(study | {"censoring_strata": []}, cohort).table.estimate[0] > 1.08


def test_a_true_model_of_risk_to_the_cap_is_calibrated_among_the_oldest():
    rng = np.random.default_rng(1)
    age, rate = rng.uniform(72, 80, 50_000), 0.03 * rng.lognormal(0, 0.5, 50_000)
    event, lost = rng.exponential(1 / rate), rng.exponential(4, len(age))
    risk = -np.expm1(-rate * np.minimum(5, 80 - age))
    cohort = pd.DataFrame(
        {"age": age, "time": np.minimum(event, lost), "y": (event < lost) * 1, "risk": risk}
    )
    study = {
        "outcome": {"time": "time", "status": "y", "event": [1], "censored": [0], "max_age": 80},
        "at_age_cap": "shorten",
        "horizons": [5],
        "models": {"true": {"column": "risk"}},
        "subgroups": [{"column": "age", "bands": [75]}],
        "metrics": ["eo_ratio", "c_wolbers"],
    }
    table = riskbench.evaluate(study, cohort).table
    assert list(table.estimate[::2]) == pytest.approx([1] * 3, abs=0.05)
    # Nobody is lost in this copy, so it needs no weights.
    whole = riskbench.evaluate(study, cohort.assign(time=np.minimum(event, 9), y=(event < 9) * 1)).table
    assert list(table.estimate[1::2]) == pytest.approx(list(whole.estimate[1::2]), abs=0.012)


AWKWARD = {
    "one case": PENCIL[:1],
    "one control": PENCIL[-1:],
    "no events": PENCIL.assign(status=0),
    "all events": PENCIL.assign(status=1, time=1.0),
    "all competing": PENCIL.assign(status=2, time=1.0),
    "constant risks": PENCIL.assign(risk_a=0.3, risk_b=0.3),
    "risks of 0": PENCIL.assign(risk_a=0.0, risk_b=0.0),
    "risks of 0 and 1": PENCIL.assign(risk_a=PENCIL.risk_a.round(), risk_b=1.0),
    "tiny risks": PENCIL.assign(risk_a=PENCIL.risk_a * 1e-300),
    "times of 0": PENCIL.assign(time=[0] * 7 + [5]),
    "one cluster": PENCIL.assign(cluster=4),
    "unknown ages": PENCIL.assign(age=np.nan),
    "a subgroup each": PENCIL.assign(group=PENCIL.name, age=range(20, 100, 10), weight=0.01),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_cohorts_give_numbers_or_reasons(name):
    analysis = analysed(AWKWARD[name], EVERY_METRIC, cuts=(0.3,), bootstrap=2)
    table = analysis.table
    assert (table.note[table.estimate.isna() | table.se.isna()] != "").all()
    assert not ((table.lower > table.estimate) | (table.upper < table.estimate)).any()
    assert len(analysis.tables["risk_distribution"])
