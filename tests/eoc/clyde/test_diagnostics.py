import numpy as np
import pytest
from scipy.signal import lfilter

from riskbench_eoc.clyde.diagnostics import ess_bulk, ess_tail, r_hat

NOISE = np.random.default_rng(1).standard_normal((4, 2000, 10))


@pytest.mark.parametrize("correlation", [0, 0.5, 0.8])
def test_an_autoregression_has_its_known_effective_size(correlation):
    draws = lfilter([1], [1, -correlation], NOISE, axis=1)
    assert ess_bulk(draws).mean() == pytest.approx(8000 * (1 - correlation) / (1 + correlation), rel=0.08)
    assert r_hat(draws).max() < 1.02


def test_independent_draws_fill_the_tails():
    assert ess_tail(NOISE).mean() == pytest.approx(8000, rel=0.08)


@pytest.mark.parametrize(
    "draws",
    [
        NOISE + np.array([0, 0, 0, 1])[:, None, None],
        NOISE * np.array([1, 1, 1, 4])[:, None, None],
        NOISE + np.linspace(0, 2, 2000)[:, None],
    ],
    ids=["one chain apart", "one chain wider", "all drifting"],
)
def test_r_hat_notices(draws):
    assert r_hat(draws).min() > 1.05


def test_a_constant_has_no_diagnostics():
    assert np.isnan([each(np.ones((2, 50, 1))) for each in (r_hat, ess_bulk, ess_tail)]).all()
