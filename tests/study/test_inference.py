import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import logit

from benchmarks.designs import Design, dropout
from riskbench import InputError, Metric, Statistic, evaluate, registry, workers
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
    # Influences of -0.04 for 20 people and 0.01 for 80 give Satterthwaite's degrees of freedom.
    freedom = 2 * 0.04**2 / (20 * 0.04**4 + 80 * 0.01**4)
    reach = 0.2 * stats.t.ppf(0.975, freedom)
    assert (row.lower, row.upper) == pytest.approx((0.5 / math.exp(reach), 0.5 * math.exp(reach)))
    assert row.p_value == pytest.approx(2 * stats.t.sf(math.log(2) / 0.2, freedom))
    assert (contrast.model, contrast.reference, contrast.estimate) == ("b", "a", pytest.approx(3))


def test_the_auc_has_its_interval_on_the_logit_scale_at_the_studys_level():
    row = first(simulated(5000), "auc", confidence=0.8)
    reach = 1.281552 * row.se / (row.estimate * (1 - row.estimate))
    assert list(logit([row.lower, row.upper]) - logit(row.estimate)) == pytest.approx(
        [-reach, reach], rel=1e-3
    )


@pytest.mark.parametrize(("count", "size"), [(81, 263), (0, 20), (10, 10), (4, 12)])
def test_a_proportion_has_wilsons_interval(count, size):
    row = first({"status": np.arange(size) < count, "risk_a": 0.5}, "observed")
    assert (row.lower, row.upper) == pytest.approx(
        tuple(stats.binomtest(count, size).proportion_ci(method="wilson"))
    )


def test_one_event_has_a_poisson_lower_limit():
    # Wilson's would be 0.00177, above a true risk at which one event is seen in one cohort in six.
    assert first({"status": np.arange(100) < 1, "risk_a": 0.5}, "observed").lower == pytest.approx(
        -math.log(0.95) / 100
    )


def test_estimates_at_the_end_of_their_range_still_have_intervals():
    status = np.arange(50) < 10
    cohort = {"status": status, "risk_a": np.where(status, 0.6, 0.1), "risk_b": np.where(status, 0.7, 0.2)}
    table = analysed(cohort, ["sensitivity", "auc", "npv"], thresholds=(0.5,)).table
    assert list(table.se) == [0] * 9
    of_ten, of_forty = 10 / (10 + Z**2), 40 / (40 + Z**2)
    assert list(table.lower) == pytest.approx([of_ten, of_ten, -Z / 10] * 2 + [of_forty, of_forty, -Z / 40])


def test_an_estimate_that_cannot_vary_has_no_interval():
    row = first({"status": [0, 1, 0], "risk_a": 0.5}, "expected")
    assert (row.se, row.note) == (0, "nothing varies in this sample, so there is no interval")
    assert np.isnan([row.lower, row.upper]).all()


def test_equal_clusters_give_the_t_interval_of_their_means():
    rng = np.random.default_rng(1)
    cohort = {
        "status": 0,
        "risk_a": rng.random(500),
        "risk_b": rng.random(500),
        "cluster": np.arange(500) % 5,
    }
    row = analysed(cohort, "expected").table.iloc[2]
    test = stats.ttest_1samp((cohort["risk_b"] - cohort["risk_a"]).reshape(100, 5).mean(axis=0), 0)
    assert (row.lower, row.upper, row.p_value) == pytest.approx((*test.confidence_interval(), test.pvalue))


def test_the_ici_has_an_interval_with_or_without_a_bootstrap():
    plain, resampled = (analysed(simulated(300), "ici", bootstrap=count).table for count in (0, 20))
    assert plain.se.isna().all()
    assert (resampled.se > 0).all()
    assert (plain.lower < plain.upper).all()
    pd.testing.assert_frame_equal(plain.drop(columns="se"), resampled.drop(columns="se"))


def test_the_standard_set_follows_the_outcome_and_the_study():
    def names(cohort, **plan):
        return set(analysed(cohort, **plan).metrics)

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
    table = table.assign(corrected_se=0.1, freedom=np.inf, resolution=0.0, by_drawing=False)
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
    design = Design(dropout(0.1), competing=True, hazard=0.05)
    study, cohort = design.study(cuts=[0.2], suppress_below=0), design.draw(200, 1)
    copies = pd.concat([cohort.assign(copy=number) for number in (1, 2, 3)])
    pd.testing.assert_frame_equal(
        evaluate(study | {"imputations": "copy"}, copies).table, evaluate(study, cohort).table
    )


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
        "time": np.minimum(event, lost).clip(max=10),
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
    truth = analysed(
        everyone | {"time": np.minimum(everyone["uncensored"], 10), "status": 1}, metrics
    ).table.estimate
    tables = [analysed(families(rng, 300), metrics).table for _ in range(250)]
    coverage = np.mean([(table.lower <= truth) & (truth <= table.upper) for table in tables], axis=0)
    # One coverage from 250 runs has a standard error of 0.014.
    assert coverage == pytest.approx(0.95, abs=0.04)
    assert coverage.mean() == pytest.approx(0.95, abs=0.02)
