import numpy as np
import pytest

from riskbench import Outcome
from riskbench.study.intercepts import fit_intercepts, probabilities


def test_a_constant_score_gives_each_stratum_its_own_log_odds():
    # Stratum 0 has odds 1 : 3, stratum 1 has weighted odds 2 : 1, and stratum 2 has no case.
    cases = np.array([1, 0, 0, 0, 1, 0, 0], dtype=bool)
    found = fit_intercepts(
        np.full(7, 30.0), cases, np.array([1, 1, 1, 1, 2, 1, 1.0]), np.array([0, 0, 0, 0, 1, 1, 2])
    )
    assert found == pytest.approx([np.log(1 / 3) - 30, np.log(2) - 30, np.nan], nan_ok=True)


def test_a_persons_own_outcome_never_reaches_her_probability():
    held_out = [np.arange(6) >= 4]
    for last in (0, 1):
        outcome = Outcome(np.array([1, 0, 0, 0, last, last]))
        found = probabilities(np.zeros(6), outcome, np.zeros(6, dtype=int), held_out)
        assert found == pytest.approx([np.nan] * 4 + [0.25] * 2, nan_ok=True)
