from statistics import NormalDist

import numpy as np
import pytest

import riskbench
from riskbench_eoc.more_snps import more_snps

CASE = np.arange(3000) < 1200
# Normal log odds whose means differ by their variance, 0.36, have the AUC of the paper's model.
LOG_ODDS = np.concatenate(
    [0.6 * np.array([*map(NormalDist().inv_cdf, (np.arange(n) + 0.5) / n)]) for n in (1200, 1800)]
)
LOG_ODDS[CASE] += 0.36


def test_the_count_follows_normal_theory():
    # The AUC is Phi(sd / sqrt 2), and each SNP adds 2 p q b^2 to the variance, with p midway to the cases'.
    found = more_snps(LOG_ODDS, CASE, log_odds_ratio=0.3, repeats=30)
    expected = (2 * NormalDist().inv_cdf(0.75) ** 2 - 0.36) / (2 * 0.226 * 0.774 * 0.3**2)
    assert found.auc == pytest.approx(0.664, abs=0.001)
    assert found.mean == pytest.approx(expected + 0.5, rel=0.08)
    assert found.interval[0] < found.mean < found.interval[1]
    curve = found.target_roc
    assert np.trapezoid(curve["sensitivity"], curve["false_positive_rate"]) == pytest.approx(0.753, abs=0.004)


def test_a_target_already_reached_needs_none():
    assert more_snps(LOG_ODDS, CASE, target=0.6, repeats=2).counts.tolist() == [0, 0]


@pytest.mark.parametrize(
    "setting", [{"target": 1}, {"frequency": 0}, {"log_odds_ratio": 0}, {"target": np.nan}]
)
def test_impossible_settings_are_refused(setting):
    with pytest.raises(riskbench.InputError, match="expected a target"):
        more_snps(LOG_ODDS, CASE, **setting)
