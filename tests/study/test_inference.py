import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import logit

from tests.metrics.cohorts import analysed, first, simulated

Z = 1.959964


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


def test_models_that_differ_by_rounding_alone_get_no_interval_for_the_ici():
    cohort = simulated(2000)
    table = analysed(cohort.assign(risk_b=cohort.risk_a * (1 + 2e-16)), ["ici", "e50", "e90"]).table
    assert table.lower.isna().tolist() == [False, False, True] * 3
