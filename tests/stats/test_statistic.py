import numpy as np
import pytest

from riskbench import Statistic


def test_arithmetic_follows_the_chain_rule():
    def formula(a, b):
        return 2 / (1 + a * b) - 3 * (-a) / (4 - b) + (b - 1) / 2

    found = formula(Statistic(0.5, np.array([1.0, 0]), "one"), Statistic(2.0, np.array([0, 1.0]), "two"))
    # A complex step gives each derivative without cancellation.
    slopes = np.imag([formula(0.5 + 1e-20j, 2.0), formula(0.5, 2.0 + 1e-20j)]) * 1e20
    assert (found.estimate, found.note) == (formula(0.5, 2.0), "one; two")
    assert found.influence == pytest.approx(slopes)


def test_a_part_without_influence_leaves_the_whole_without():
    assert (Statistic(1.0, np.ones(2)) + Statistic(2.0)).influence is None
