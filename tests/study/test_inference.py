import math

import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, Metric, Statistic, registry, workers
from riskbench.study.inference import share_interval
from riskbench.study.pooling import pool
from tests.metrics.cohorts import PENCIL, analysed, first, simulated

Z = 1.959964


def test_influence_is_summed_within_clusters():
    cohort = {"status": [1, 1, 0, 0], "risk_a": 0.5}
    assert first(cohort, "observed").se == pytest.approx(math.sqrt(4 * (1 / 8) ** 2))
    assert first(cohort | {"cluster": [5, 5, 10**12, 10**12]}, "observed").se == pytest.approx(
        math.sqrt(2 * (1 / 4) ** 2)
    )


def test_a_ratio_has_its_interval_and_test_on_the_log_scale():
    cohort = {"status": [1] * 20 + [0] * 80, "risk_a": 0.1, "risk_b": 0.3}
    row, _, contrast = analysed(cohort, "eo_ratio").table.itertuples()
    assert (row.estimate, row.se) == pytest.approx((0.5, 0.2))
    assert (row.lower, row.upper) == pytest.approx((0.5 / math.exp(0.2 * Z), 0.5 * math.exp(0.2 * Z)))
    assert row.p_value == pytest.approx(0.000529, abs=1e-6)
    assert (contrast.model, contrast.reference, contrast.estimate) == ("b", "a", pytest.approx(3))


def test_the_confidence_level_sets_the_width():
    row = first(simulated(300), "auc", confidence=0.8)
    assert row.upper - row.estimate == pytest.approx(1.281552 * row.se)


def test_a_group_without_events_still_has_an_interval():
    assert share_interval(0, 0, 20, Z) == pytest.approx((0, Z**2 / (20 + Z**2)))
    # Newcombe 1998 prints Wilson's limits for 81 of 263.
    assert share_interval(81 / 263, math.sqrt(81 * 182 / 263**3), 1, Z) == pytest.approx(
        (0.2553, 0.3662), abs=5e-5
    )


def test_the_standard_set_follows_the_outcome_and_the_study():
    def names(cohort, **plan):
        return {metric.name for metric in analysed(cohort, **plan).metrics}

    binary = PENCIL[["status", "risk_a"]].replace({"status": {2: 0}})
    calibration = {"eo_ratio", "calibration_intercept", "calibration_slope", "ici", "e50", "e90"}
    always = calibration | {"observed", "expected", "auc", "brier", "ipa"}
    assert names(binary) == always
    assert names(binary.assign(time=PENCIL.time)) == always | {"c_harrell", "c_uno"}
    assert names(PENCIL) == always | {"c_wolbers", "nri_continuous", "idi"}
    assert names(PENCIL, thresholds=(0.3,)) - names(PENCIL) == {
        "net_benefit",
        "sensitivity",
        "specificity",
        "ppv",
        "npv",
    }
    assert names(binary, metrics=["standard", "dispersion", "auc"]) == always | {"dispersion"}


def test_a_metric_that_cannot_run_says_what_it_lacks():
    table = analysed({"status": [0, 1], "risk_a": 0.5}, ["idi", "ppv", "share_above_cut", "c_uno"]).table
    assert list(table.note) == [
        "it needs a second model",
        "it needs `thresholds`",
        "it needs `cuts`",
        "it does not suit a binary outcome",
    ]
    with pytest.raises(InputError, match="did you mean 'brier'"):
        analysed(PENCIL, "breir")


def test_a_metric_that_raises_does_not_stop_the_others():
    broken = Metric(name="broken", label="Broken", compute=lambda sample: {}["on purpose"])
    table = analysed(PENCIL, [broken, "auc"]).table
    assert list(table.estimate.isna()) == [True] * 3 + [False] * 3
    assert table.note[2] == "the metric failed: KeyError('on purpose')"


def test_the_bootstrap_resamples_clusters_and_pairs_models():
    bare = Metric(name="bare", label="", compute=lambda sample: Statistic(sample.risk.mean()))
    cohort = pd.concat([simulated(100).assign(cluster=range(100))] * 4)
    errors = analysed(cohort, ["expected", bare], bootstrap=300).table.se.to_numpy()
    assert errors[3:] == pytest.approx(errors[:3], rel=0.12)


def test_the_bootstrap_depends_on_the_seed_and_not_on_the_workers():
    def errors(count, seed):
        with workers(count):
            return list(analysed(simulated(150), "ici", bootstrap=25, seed=seed).table.se)

    assert errors(1, seed=1) == errors(3, seed=1) != errors(1, seed=2)


def test_rubins_rules_pool_on_the_metrics_scale():
    table = analysed(PENCIL.drop(columns="risk_b"), ["eo_ratio", "brier", "auc"]).table
    tables = [table.assign(estimate=[math.exp(x), 0.4 + x, x or np.nan], se=0.1) for x in (0, 0.1, 0.2)]
    ratio, brier, auc = pool(tables, registry.metrics().values()).itertuples()
    # Within 0.01 and between 0.01 * 4/3 give 2 * (7/4)^2 = 6.125 degrees of freedom, and t = 2.4349.
    se = math.sqrt(0.07 / 3)
    assert (ratio.estimate, ratio.se, ratio.upper) == pytest.approx(
        (math.exp(0.1), se, math.exp(0.1 + 2.4349 * se)), abs=1e-4
    )
    assert (brier.estimate, brier.se, brier.n) == pytest.approx((0.5, se, 8))
    assert math.isnan(auc.estimate)
    assert auc.note == "undefined in 1 of 3 imputations"


def test_pooling_equal_tables_changes_nothing():
    analysis = analysed(simulated(200), cuts=(0.2,))
    pd.testing.assert_frame_equal(pool([analysis.table] * 3, analysis.metrics), analysis.table)


def families(rng, count):
    """Four sisters share an age, a risk factor and, nearly, their fate. The old are lost sooner."""
    age, factor = (
        np.repeat(values, 4) for values in (rng.choice([40, 55, 70], count), rng.normal(0, 0.6, count))
    )
    size = 4 * count
    own = rng.normal(0, 0.3, size)
    rate = 0.05 * np.exp(0.03 * (age - 55) + factor)
    luck = np.where(
        rng.random(size) < 0.8, np.repeat(rng.exponential(size=count), 4), rng.exponential(size=size)
    )
    event, lost = luck / (rate * np.exp(own)), rng.exponential(12 * np.exp(-0.06 * (age - 55)))
    return {
        "time": np.minimum(event, lost),
        "status": event <= lost,
        "age": age,
        "cluster": np.arange(size) // 4,
        "risk_a": -np.expm1(-5 * rate * np.exp(own)),
        "risk_b": -np.expm1(-5 * rate),
        "uncensored": event,
    }


def test_intervals_cover_with_families_and_censoring_by_age():
    rng = np.random.default_rng(1)
    metrics = ["observed", "eo_ratio", "calibration_slope", "auc", "brier", "idi"]
    everyone = families(rng, 100_000)
    truth = analysed(everyone | {"time": everyone["uncensored"], "status": 1}, metrics).table.estimate
    tables = [analysed(families(rng, 300), metrics).table for _ in range(250)]
    coverage = np.mean([(table.lower <= truth) & (truth <= table.upper) for table in tables], axis=0)
    # One coverage from 250 runs has a standard error of 0.014.
    assert coverage == pytest.approx(0.95, abs=0.04)
    assert coverage.mean() == pytest.approx(0.95, abs=0.02)
