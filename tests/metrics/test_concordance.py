"""Ranking measures against their definitions, pair by pair, with weights and both kinds of strata."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskbench.stats.pairs import Points, pair_sums
from tests.metrics.cohorts import analysed, first, simulated


@given(st.integers(0, 300), st.integers(0, 300), st.sampled_from([1, 3, 40, 5000]), st.integers(0, 99))
def test_pair_sums(first_size, second_size, distinct, seed):
    rng = np.random.default_rng(seed)
    one, other = (
        Points(*rng.integers(distinct, size=(2, n)), rng.random(n)) for n in (first_size, second_size)
    )
    score = (1 + np.sign(one.rank[:, None] - other.rank)) / 2
    pairs = score * (one.time[:, None] < other.time) * np.outer(one.weight, other.weight)
    of_one, of_other = pair_sums(one, other)
    np.testing.assert_allclose(of_one, pairs.sum(axis=1), atol=1e-9)
    np.testing.assert_allclose(of_other, pairs.sum(axis=0), atol=1e-9)


def by_definition(cohort, metric):
    time, status, weight, site = (cohort[name].to_numpy() for name in ("time", "status", "weight", "site"))
    time = np.where((time == 5) & (status == 0), 5.01, time)
    lost = status != 1 if metric == "c_uno" else status == 0

    def uncensored(row, until):
        own, chance = site == site[row], 1
        for t in np.unique(time[own & lost & (time <= until)]):
            leaving = weight[own & lost & (time == t)].sum()
            chance *= 1 - leaving / (leaving + weight[own & (time > t)].sum())
        return chance

    right = total = 0
    for i in np.flatnonzero((status == 1) & (time <= 5)):
        before = time[i] - 1e-6
        for j in np.flatnonzero(cohort.stratum == cohort.stratum[i]):
            later = time[j] > time[i] or (time[j] == time[i] and lost[j])
            if metric == "c_harrell":
                pair = time[j] > time[i] or (time[j] == time[i] and status[j] != 1)
            elif metric == "c_uno":
                pair = later / uncensored(j, before)
            elif metric == "c_wolbers":
                pair = (
                    1 / uncensored(j, time[i]) if later else (status[j] == 2) / uncensored(j, time[j] - 1e-6)
                )
            else:
                pair = (time[j] > 5 or status[j] == 2) / uncensored(j, min(time[j] - 1e-6, 5))
            pair *= weight[i] * weight[j] / (1 if metric == "c_harrell" else uncensored(i, before))
            right += pair * (1 + np.sign(cohort.risk_a[i] - cohort.risk_a[j])) / 2
            total += pair
    return right / total


@pytest.fixture(scope="module")
def cohort():
    rng, cohort = np.random.default_rng(3), simulated(70, hazard=0.08).drop(columns="risk_b")
    strata = {"site": rng.integers(2, size=70), "stratum": rng.integers(3, size=70)}
    return cohort.assign(time=np.ceil(cohort.time), weight=rng.uniform(0.2, 3, 70), **strata)


@pytest.mark.parametrize("metric", ["auc", "c_harrell", "c_uno", "c_wolbers"])
def test_only_pairs_within_a_stratum_count(cohort, metric):
    assert first(cohort, metric).estimate == pytest.approx(by_definition(cohort, metric))


def test_errors_within_strata_are_derivatives_in_the_weights(cohort):
    metrics, cluster = ["auc", "c_harrell", "c_wolbers"], np.arange(70) % 5
    slopes = [
        np.subtract(
            *(
                analysed(
                    cohort.assign(weight=cohort.weight * (1 + h * (cluster == k))), metrics
                ).table.estimate
                for h in (1e-5, -1e-5)
            )
        )
        / 2e-5
        for k in range(5)
    ]
    found = analysed(cohort.assign(cluster=cluster), metrics).table.se
    assert list(found) == pytest.approx(np.linalg.norm(slopes, axis=0), rel=1e-6)


def test_a_score_may_be_shifted_within_a_stratum(cohort):
    shifted = cohort.assign(risk_b=cohort.risk_a - 10 * cohort.stratum)
    table = analysed(shifted, ["auc", "c_uno", "eo_ratio"], kind="score").table
    assert list(table.estimate[table.reference == "a"]) == pytest.approx([0, 0, np.nan], nan_ok=True)
    assert table.note.iloc[-1] == "it does not suit b, whose kind of prediction is score"


def test_strata_without_a_pair_are_undefined():
    cohort = {"time": [1, 6], "status": [1, 0], "risk_a": 0.5, "stratum": ["x", "y"]}
    assert list(analysed(cohort, ["auc", "c_harrell"]).table.note) == [
        "no stratum has both a case and a control",
        "no pair can be compared",
    ]
