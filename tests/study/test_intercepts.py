import numpy as np
import pandas as pd
import pytest

from riskbench import Outcome, evaluate
from riskbench.study.intercepts import fit_intercepts, probabilities
from tests.study.studies import BINARY, row, study


def test_a_constant_score_gives_each_stratum_its_own_log_odds():
    # Stratum 0 has odds 1 : 3, stratum 1 has weighted odds 2 : 1, and stratum 2 has no case.
    cases = np.array([1, 0, 0, 0, 1, 0, 0], dtype=bool)
    found = fit_intercepts(
        np.full(7, 30.0), cases, np.array([1, 1, 1, 1, 2, 1, 1.0]), np.array([0, 0, 0, 0, 1, 1, 2])
    )
    assert found == pytest.approx([np.log(1 / 3) - 30, np.log(2) - 30, np.nan], nan_ok=True)


def test_a_persons_own_outcome_never_reaches_their_probability():
    held_out = [np.arange(6) >= 4]
    for last in (0, 1):
        outcome = Outcome(np.array([1, 0, 0, 0, last, last]))
        found = probabilities(np.zeros(6), outcome, np.zeros(6, dtype=int), held_out)
        assert found == pytest.approx([np.nan] * 4 + [0.25] * 2, nan_ok=True)


@pytest.mark.parametrize(("intercepts", "evaluated"), [({"folds": 5}, 20_000), ({"training": 0.5}, 10_000)])
def test_fitted_intercepts_make_a_true_score_calibrated(intercepts, evaluated):
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"site": random.integers(0, 3, 20_000), "s": random.normal(5, 1, 20_000)})
    frame["status"] = (random.logistic(size=20_000) < frame.s - 7 + frame.site) * 1
    keys = {
        "outcome": BINARY,
        "horizons": [],
        "models": {"m": {"column": "s", "kind": "score"}},
        "strata": ["site"],
    }
    table = evaluate(
        study(**keys, intercepts=intercepts, metrics=["eo_ratio", "calibration_slope"]), frame
    ).table
    assert table.estimate.to_numpy() == pytest.approx([1, 1], abs=0.05)
    assert set(table.n) == {evaluated}


def test_cross_fitted_intercepts_leave_the_ranking_within_small_strata_as_it_was():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"site": np.arange(600) // 30, "status": (np.arange(600) % 10 == 0) * 1})
    frame["s"] = random.normal(0.2 * frame.status, 0.5)
    frame.loc[570:, "status"] = 0
    keys = {"outcome": BINARY, "horizons": [], "models": {"m": {"column": "s", "kind": "score"}}}
    bare, fitted = (
        row(evaluate(study(**keys, **more, strata=["site"]), frame).table, "auc")
        for more in ({}, {"intercepts": {"folds": 5}})
    )
    assert (fitted.estimate, fitted.n) == (pytest.approx(bare.estimate), 570)
