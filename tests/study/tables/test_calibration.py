import pytest

from tests.metrics.cohorts import PENCIL, analysed


def test_the_smooth_curve_of_a_true_model_holds_the_diagonal(curves):
    curve = curves["smooth_calibration"].query("model == 'a'")
    assert ((curve.lower < curve.risk) & (curve.risk < curve.upper) & (curve.upper < curve.lower + 0.4)).all()


@pytest.mark.parametrize(
    ("groups", "starts", "sizes"),
    [
        ({"quantiles": 2}, [0, 0.45], [4, 4]),
        ({"width": 0.3}, [0, 0.3, 0.6], [1, 4, 3]),
        ({"cuts": (0.5,)}, [0, 0.5], [4, 4]),
    ],
)
def test_calibration_groups(groups, starts, sizes):
    table = analysed(PENCIL, calibration_groups=groups).tables["calibration"].query("model == 'a'")
    assert (list(table.risk_from), list(table.n)) == (pytest.approx(starts), sizes)


def test_each_calibration_group_has_its_own_follow_up():
    table = analysed(PENCIL, calibration_groups={"cuts": [0.5]}).tables["calibration"].query("model == 'a'")
    # Below the cut, D dies (1 of 4), E is lost, and F is 1 of the last 2. Above it, A and B are 2 of 4.
    assert list(table.observed) == pytest.approx([3 / 4 / 2, 2 / 4])
    assert list(table.expected) == pytest.approx([1.2 / 4, 2.5 / 4])


def test_a_common_risk_does_not_swallow_the_higher_ones():
    cohort = {"status": [0, 1] * 50, "risk_a": [0.1] * 95 + [0.5] * 5}
    assert list(analysed(cohort).tables["calibration"].n) == [95, 5]
