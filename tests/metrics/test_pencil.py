"""Each estimator on a cohort small enough to check with a pencil."""

import math

import pytest

from tests.metrics.cohorts import PENCIL, first

# Censoring weights add to 3.6 over the cases (A, B, F) and 4.4 over the controls (D, G, H).
BRIER = (0.2**2 + 0.5**2 + 1.2 * 0.4**2 + 1.6 * (0.7**2 + 0.3**2 + 0.6**2)) / 8
ONE_MODEL = {
    "observed": 3.6 / 8,
    "expected": 3.7 / 8,
    "eo_ratio": 3.7 / 3.6,
    "brier": BRIER,
    "ipa": 1 - BRIER / (0.45 * 0.55),
    # A is above every control, B above D and G, and F ties with G.
    "auc": (4.4 + 2.8 + 1.6 * 1.6 / 2) / (3.6 * 4.4),
    "auc_uncensored": (3 + 2 + 0.5) / 9,
    # A is right in 7 of 7 pairs, B in 4 of 6, and F in a half of 2.
    "c_harrell": (7 + 4 + 0.5) / (7 + 6 + 2),
    # With D censored too, half stay uncensored until F, whose pairs then count 4 times.
    "c_uno": (7 + 4 + 4 * 0.5) / (7 + 6 + 4 * 2),
    # B's pairs weigh 1 * 1.2 and F's 1.6 * 1.6. F is also paired, wrongly, with D, who died before.
    "c_wolbers": (7 + 1.2 * 4 + 2.56 * 0.5) / (7 + 1.2 * 6 + 2.56 * 2 + 1.6 * 1.2),
}
# At 0.4 the positives are A, B, C, D and H.
AT_THRESHOLD = {
    "share_above_cut": 5 / 8,
    "sensitivity": 2 / 3.6,
    "specificity": 1.6 / 4.4,
    "ppv": 2 / 5,  # A and B have the event before any other positive leaves.
    "npv": 1.6 / (1.6 + 1.6),
}
# Across 0.5, model b moves D, E and F up, and B and H down. It also raises A's risk.
COMPARISONS = {
    "nri_events": (1.6 - 1) / 3.6,
    "nri_nonevents": (1.6 - 1.2) / 4.4,
    "nri": 0.6 / 3.6 + 0.4 / 4.4,
    "nri_continuous": (1 + 1.6 - 1) / 3.6 + 0.4 / 4.4,
    "idi": (0.1 - 0.1 + 1.6 * 0.3) / 3.6 - (1.2 * 0.1 - 1.6 * 0.2) / 4.4,
    # Within the cell that moves up, F stands for E too: 2 cases and 1 control. The other cell has 1 of each.
    "reclassified_correctly": (2 + 1) / 8,
    "reclassified_incorrectly": (1 + 1) / 8,
}


@pytest.mark.parametrize(
    ("metric", "value", "cut"),
    [
        (*item, cut)
        for cut, cases in ((0.4, ONE_MODEL | AT_THRESHOLD), (0.5, COMPARISONS))
        for item in cases.items()
    ],
)
def test_the_pencil_cohort(metric, value, cut):
    row = first(PENCIL, metric, cuts=(cut,))
    assert (row.estimate, row.n, row.events) == (pytest.approx(value), 8, 3)


def test_net_benefit_estimates_censoring_among_the_positives():
    # Without E, only C is lost, with 5 at risk. So the 7 positives hold 1 + 1 + 5/4 cases.
    assert first(PENCIL, "net_benefit", thresholds=(0.3,)).estimate == pytest.approx(
        (3.25 - 3.75 * 0.3 / 0.7) / 8
    )


def test_a_risk_given_in_percent_reaches_the_cut_that_it_equals():
    assert 1.1 / 100 != 0.011 > 0.7 / 100 != 0.007
    assert first({"status": [0, 1], "risk_a": 0.7 / 100}, "share_above_cut", cuts=(0.007,)).estimate == 1


# At a risk of 1/5 the odds are 1/3, and at 1/2 they are 3. Two points fix a line.
TWO_RISKS = {"status": [1, 0, 0, 0, 1, 1, 1, 0], "risk_a": [0.2] * 4 + [0.5] * 4}


def test_calibration_slope():
    row = first(TWO_RISKS, "calibration_slope")
    assert row.estimate == pytest.approx(math.log(9) / math.log(4))
    assert row.se == pytest.approx(math.sqrt(1 + 1 / 3 + 1 / 3 + 1) / math.log(4))


def test_calibration_intercept():
    assert first({"status": [1, 0, 0, 0], "risk_a": 0.2}, "calibration_intercept").estimate == pytest.approx(
        math.log(4 / 3)
    )


def test_dispersion_goes_through_the_origin():
    # A risk of 1/2 has log odds 0, so only the first four rows count.
    assert first(TWO_RISKS, "dispersion").estimate == pytest.approx(math.log(3) / math.log(4))


def test_pseudo_values_without_censoring_are_the_outcomes():
    def cloglog(risk):
        return math.log(-math.log(1 - risk))

    slope = (cloglog(0.75) - cloglog(0.25)) / (cloglog(0.5) - cloglog(0.2))
    assert first(TWO_RISKS, "pseudo_slope").estimate == pytest.approx(slope)
    one_risk = {"status": [1, 0, 0, 0], "risk_a": 0.2}
    assert first(one_risk, "pseudo_intercept").estimate == pytest.approx(cloglog(0.25) - cloglog(0.2))


@pytest.mark.parametrize(("metric", "value"), [("ici", 0.35 / 3), ("e50", 0.1), ("e90", 0.2)])
def test_the_spline_passes_through_three_distinct_risks(metric, value):
    # The shares with the event are 1/4, 1/2 and 3/4, which are 0.05, 0.1 and 0.2 from the risks.
    cohort = {"status": [1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0], "risk_a": [0.2] * 4 + [0.4] * 4 + [0.55] * 4}
    assert first(cohort, metric).estimate == pytest.approx(value)
