from dataclasses import replace

import numpy as np
import pytest

import riskbench
from benchmarks.designs import CENSORING, HORIZON, Design, dropout
from riskbench.censoring.age_cap import cannot_reach
from tests.metrics.cohorts import outcome_of

CAPPED = CENSORING["Everyone at age 80"]


def excluded(cohort, horizon=HORIZON):
    reasons = cannot_reach(outcome_of(cohort), horizon, None, cohort.age.to_numpy())
    return np.any([np.zeros(len(cohort), dtype=bool), *reasons.values()], axis=0)


@pytest.mark.parametrize("size", [200, 20_000])
@pytest.mark.parametrize("competing", [False, True])
def test_an_undeclared_cap_excludes_those_who_cannot_reach_the_horizon(size, competing):
    cohort = replace(CAPPED, competing=competing).draw(size, 1)
    found = excluded(cohort)
    assert found[cohort.age > 75].all()
    assert not found[cohort.age < 74].any()


def test_no_single_row_flips_the_rule():
    cohort = CAPPED.draw(20_000, 1)
    before = excluded(cohort)
    for age in (75.5, 76.5, 79, 95):
        cohort.loc[0, ["age", "time", "status"]] = age, 6, 0
        assert (excluded(cohort) == before)[1:].all()


def test_the_young_are_excluded_too_if_none_reaches_the_horizon():
    cohort = CENSORING["Those under 45, who were admitted late"].draw(5000, 1)
    assert (excluded(cohort) == (cohort.age < 45)).all()


@pytest.mark.parametrize("loss", [0.02, 0.3])
@pytest.mark.parametrize("competing", [False, True])
def test_without_a_cap_nobody_is_excluded_from_sparse_old_ages(loss, competing):
    design = Design(dropout(loss), competing, ages=(40, 100), sparse_old=True)
    assert sum(excluded(design.draw(1000, seed)).any() for seed in range(100)) <= 1


def test_those_who_mostly_die_before_the_horizon_stay_when_death_competes():
    cohort = Design(dropout(0.1), competing=True, ages=(60, 115)).draw(20_000, 1)
    assert (cohort.time[cohort.age > 110] >= HORIZON).mean() < 0.01
    assert not excluded(cohort).any()


def test_the_headline_says_who_is_excluded():
    cohort = CAPPED.draw(2000, 1)
    results = riskbench.evaluate(CAPPED.study(metrics=["auc"]), cohort.assign(age=np.floor(cohort.age)))
    reason, count = "too few people aged 75 or over at entry reach the horizon", (cohort.age >= 75).sum()
    assert results.headlines == (f"People excluded because {reason}: {count}.",)
    assert results.tables["flow"].set_index("reason").n[reason] == count
    assert riskbench.evaluate(CAPPED.study(censoring_strata=[]), cohort).table.n[0] == 2000
