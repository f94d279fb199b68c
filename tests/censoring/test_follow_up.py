import numpy as np
import pandas as pd
import pytest

from riskbench import InputError
from riskbench.censoring.follow_up import FollowUp
from tests.metrics.cohorts import PENCIL, analysed, first, outcome_of, simulated


def test_censoring_weights():
    follow_up = FollowUp.of(outcome_of(PENCIL[::-1]), 5)
    assert follow_up.ipcw_weight == pytest.approx(PENCIL.u[::-1].to_numpy()[follow_up.rows])


def test_observed_risk_has_greenwoods_error():
    # 1 of 5 has the event, one is lost, then 1 of 3 has it.
    row = first({"time": [1, 2, 3, 6, 6], "status": [1, 0, 1, 0, 0], "risk_a": 0.5}, "observed")
    survival = 4 / 5 * 2 / 3
    assert (row.estimate, row.se) == pytest.approx(
        (1 - survival, survival * (1 / (5 * 4) + 1 / (3 * 2)) ** 0.5)
    )


@pytest.mark.parametrize(("days", "reaches"), [(1826, True), (1825.25, False), (1825, False)])
def test_a_censoring_less_than_a_day_short_reaches_the_horizon(days, reaches):
    cohort = {"time": [days / 365.25, days / 365.25], "status": [0, 1]}
    follow_up = FollowUp.of(outcome_of(cohort, slack=1 / 365.25), 5)
    assert (follow_up.complete, follow_up.events) == (reaches, 1)


def test_rounding_noise_does_not_put_a_censoring_before_an_event():
    assert first(
        {"time": [0.1 + 0.2, 0.3, 9], "status": [1, 0, 0], "risk_a": 0.5}, "observed"
    ).estimate == pytest.approx(1 / 3)


def test_a_horizon_that_nobody_reaches_is_refused():
    with pytest.raises(InputError, match="horizon of 7 years: the longest follow-up is 6 years"):
        analysed(PENCIL, horizon=7)


def test_a_subgroup_that_nobody_follows_to_the_horizon_is_empty_where_it_matters():
    table = analysed(PENCIL.assign(group=list("xxxxxyyy")), ["observed", "expected", "auc", "brier"]).table
    rows = table[(table.subgroup == "group=x") & (table.model != "b")]
    assert list(rows.estimate.isna()) == [True, False, True, True]
    assert set(rows.note) == {"", "nobody here is followed to the horizon"}


def test_observed_risk_is_the_size_weighted_mean_over_strata():
    cohort = simulated(300).assign(site=np.repeat(["x", "y", None], [150, 100, 50]))
    parts = [first(part, "observed").estimate for part in (cohort[:150], cohort[150:250], cohort[250:])]
    assert first(cohort, "observed").estimate == pytest.approx(np.dot(parts, [150, 100, 50]) / 300)


def test_a_stratum_that_nobody_completes_joins_the_one_that_most_do():
    cohort, sizes = simulated(300), [150, 100, 50]
    cohort.loc[250:, "time"] = cohort.time.clip(upper=3)
    analysis = analysed(cohort.assign(site=np.repeat(list("xyz"), sizes)))
    merged = analysed(cohort.assign(site=np.repeat(list("xyx"), sizes)))
    pd.testing.assert_frame_equal(analysis.table, merged.table)
    assert [note.rpartition(": ")[2] for note in analysis.notes] == ["50."]


def test_a_subgroup_is_analysed_as_a_cohort_of_its_own():
    rng = np.random.default_rng(2)
    cohort = simulated(200).assign(age=rng.uniform(20, 80, 200), cluster=rng.integers(0, 900, 200))
    table = analysed(cohort.assign(group=np.repeat(["x", None], [170, 30])), cuts=(0.2,)).table
    part = table[table.subgroup == "group=unknown"].reset_index(drop=True).assign(subgroup="")
    pd.testing.assert_frame_equal(part, analysed(cohort[170:], cuts=(0.2,)).table)


def test_rows_of_weight_zero_are_left_out_and_counted():
    analysis = analysed(PENCIL.assign(weight=[1, 1, 1, 1, 1, 1, 1, 0]))
    pd.testing.assert_frame_equal(analysis.table, analysed(PENCIL[:-1]).table)
    assert analysis.tables["flow"].set_index("reason").n["the weight is 0"] == 1
    with pytest.raises(InputError, match="nobody is left"):
        analysed(PENCIL.assign(weight=0))
