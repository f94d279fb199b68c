import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskbench import registry
from riskbench.testing import cohorts
from tests.metrics.cohorts import analysed

METRICS = registry.metrics()
WEIGHTED = [name for name, metric in METRICS.items() if metric.accepts_weights]
RANKING = [name for name, metric in METRICS.items() if "score" in metric.kinds]
any_cohort = st.sampled_from(["binary", "censored", "competing"]).flatmap(cohorts)
few = settings(max_examples=10)


def table_of(cohort, metrics=WEIGHTED, **plan):
    return analysed(cohort, metrics, cuts=(0.25, 0.5), **plan).table


def assert_same(one, other):
    np.testing.assert_allclose(one, other, rtol=1e-6, atol=1e-8)


@few
@given(any_cohort, st.integers(0, 99))
def test_row_order_changes_nothing(cohort, seed):
    cohort = cohort.assign(age=40 + 5 * (cohort.cluster % 3))
    one, other = (
        table_of(rows)[["estimate", "se"]] for rows in (cohort, cohort.sample(frac=1, random_state=seed))
    )
    assert_same(one, other)


@few
@given(any_cohort)
def test_weights_act_as_repeated_rows_of_one_cluster(cohort):
    cohort = cohort.assign(age=40 + 5 * (cohort.cluster % 3))
    repeated = cohort.loc[cohort.index.repeat(cohort.weight)].drop(columns="weight")
    assert_same(*(table_of(rows)[["estimate", "se"]] for rows in (cohort, repeated)))


@few
@given(any_cohort)
def test_a_monotone_transform_keeps_every_ranking_measure(cohort):
    ranks = cohort.assign(risk_a=cohort.risk_a.rank() - 9, risk_b=cohort.risk_b.rank() ** 3)
    assert_same(*(table_of(rows, RANKING, kind="score")[["estimate", "se"]] for rows in (cohort, ranks)))


@few
@given(any_cohort)
def test_a_model_does_not_differ_from_itself(cohort):
    rows = table_of(cohort.assign(risk_b=cohort.risk_a)).query("reference == 'a'").dropna(subset="estimate")
    assert list(rows.estimate) == [float(METRICS[name].scale == "log") for name in rows.metric]
    assert (rows.se.dropna() == 0).all()


@few
@given(any_cohort)
def test_swapping_the_reference_reverses_every_difference(cohort):
    signed = [name for name in WEIGHTED if not name.startswith("reclassified")]
    one, other = (table_of(cohort, signed, reference=name).query("reference != ''") for name in "ab")
    is_ratio = [METRICS[name].scale == "log" for name in one.metric]
    assert_same(one.estimate, other.estimate.mul(-1).mask(is_ratio, 1 / other.estimate))
    assert_same(one.se, other.se)


@few
@given(any_cohort)
def test_intervals_hold_the_estimate_and_stay_in_range(cohort):
    for row in table_of(cohort).query("reference == ''").dropna(subset="se").itertuples():
        low, high = METRICS[row.metric].range
        assert low <= row.lower <= row.estimate <= row.upper <= high


@pytest.mark.parametrize("name", sorted(METRICS.keys() - WEIGHTED))
def test_the_other_metrics_refuse_weights(name):
    table = table_of({"status": [0, 1, 0, 1], "risk_a": [0.1, 0.2, 0.3, 0.4], "weight": [1, 2, 1, 1]}, [name])
    assert list(table.note) == ["it is not defined with sampling weights"]
