import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from riskbench import registry
from riskbench.testing import cohorts
from tests.metrics.cohorts import analysed, simulated

METRICS = registry.metrics()
WEIGHTED = [name for name, metric in METRICS.items() if metric.accepts_weights]
RANKING = [name for name, metric in METRICS.items() if "score" in metric.kinds]
SMOOTH = ("ici", "e50", "e90")
ORDINARY = simulated(150).assign(weight=np.arange(150) % 3 + 1.0, cluster=np.arange(150) // 2)
any_cohort = st.sampled_from(["binary", "censored", "competing"]).flatmap(cohorts)


def for_any_cohort(test):
    """Small awkward cohorts, and an ordinary one in which the smooth curve can be fitted too."""
    return settings(max_examples=10)(example(cohort=ORDINARY)(given(cohort=any_cohort)(test)))


def table_of(cohort, metrics=WEIGHTED, **plan):
    """No property may hold merely because the rows are empty."""
    table = analysed(cohort, metrics, cuts=(0.25, 0.5), **plan).table
    assert set(table.metric) == set(metrics)
    for row in table.itertuples():
        if all(is_defined(row.metric, cohort, model, row.threshold) for model in (row.model, row.reference)):
            assert np.isfinite(row.estimate), row
            assert np.isfinite(row.se) or row.metric in SMOOTH or cohort.cluster.nunique() == 1, row
    return table


def is_defined(metric, cohort, model, threshold):
    """Whether a metric must have a value, worked out from the cohort alone."""
    if not model:
        return True
    time, risk = cohort.get("time", 5), cohort[f"risk_{model}"]
    known, case = (cohort.status > 0) | (time >= 5), (cohort.status == 1) & (time <= 5)
    if metric.startswith("c_"):
        return "time" in cohort
    if metric in ("ppv", "npv"):
        return (known & ((risk >= threshold * (1 - 1e-12)) == (metric == "ppv"))).any()
    if metric == "eo_ratio_counts":
        return known.all()
    if metric in ("calibration_slope", "dispersion"):
        cases, controls = risk[case], risk[known & ~case]
        return min(cases.max() - controls.min(), controls.max() - cases.min()) > 0.01
    return metric not in SMOOTH or cohort.index.nunique() == len(ORDINARY)


def assert_same(one, other):
    np.testing.assert_allclose(one, other, rtol=1e-6, atol=1e-8)


@for_any_cohort
def test_row_order_changes_nothing(cohort):
    cohort = cohort.assign(age=40 + 5 * (cohort.cluster % 3))
    one, other = (
        table_of(rows)[["estimate", "se"]] for rows in (cohort, cohort.sample(frac=1, random_state=1))
    )
    assert_same(one, other)


@for_any_cohort
def test_weights_act_as_repeated_rows_of_one_cluster(cohort):
    cohort = cohort.assign(age=40 + 5 * (cohort.cluster % 3))
    repeated = cohort.loc[cohort.index.repeat(cohort.weight)].drop(columns="weight")
    assert_same(*(table_of(rows)[["estimate", "se"]] for rows in (cohort, repeated)))


@for_any_cohort
def test_a_monotone_transform_keeps_every_ranking_measure(cohort):
    ranks = cohort.assign(risk_a=cohort.risk_a.rank() - 9, risk_b=cohort.risk_b.rank() ** 3)
    assert_same(*(table_of(rows, RANKING, kind="score")[["estimate", "se"]] for rows in (cohort, ranks)))


@for_any_cohort
def test_a_model_does_not_differ_from_itself(cohort):
    rows = table_of(cohort.assign(risk_b=cohort.risk_a)).query("reference == 'a'").dropna(subset="estimate")
    assert list(rows.estimate) == [float(METRICS[name].scale == "log") for name in rows.metric]
    assert (rows.se.dropna() == 0).all()


@for_any_cohort
def test_swapping_the_reference_reverses_every_difference(cohort):
    signed = [name for name in WEIGHTED if not name.startswith("reclassified")]
    one, other = (table_of(cohort, signed, reference=name).query("reference != ''") for name in "ab")
    is_ratio = [METRICS[name].scale == "log" for name in one.metric]
    assert_same(one.estimate, other.estimate.mul(-1).mask(is_ratio, 1 / other.estimate))
    assert_same(one.se, other.se)


@for_any_cohort
def test_intervals_have_width_hold_the_estimate_and_stay_in_range(cohort):
    for row in table_of(cohort).query("reference == ''").dropna(subset="estimate").itertuples():
        low, high = METRICS[row.metric].range
        if np.isnan(row.lower):
            assert not row.se > 0
        else:
            assert low <= row.lower <= row.estimate <= row.upper <= high
            assert row.lower < row.upper


@pytest.mark.parametrize("name", sorted(METRICS.keys() - WEIGHTED))
def test_the_other_metrics_refuse_weights(name):
    cohort = {"status": [0, 1, 0, 1], "risk_a": [0.1, 0.2, 0.3, 0.4], "weight": [1, 2, 1, 1]}
    table = analysed(cohort, name).table
    assert list(table.note) == ["it is not defined with sampling weights"]
