import numpy as np
import pytest

from riskbench import Design, multinomial_fit


def test_a_saturated_multinomial_gives_the_log_odds_of_its_counts():
    counts = np.array([[10.0, 20, 5], [8, 2, 4]])
    found = multinomial_fit(Design(("x",), np.array([[0.0], [1]])), counts)
    assert found[:, 1] == pytest.approx(np.log([1, 2, 0.5]))
    assert found.sum(axis=1) == pytest.approx(np.log([1, 0.25, 0.5]))
