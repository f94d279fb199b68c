import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskbench.metrics.arrays import binary_auc, binary_roc
from riskbench.metrics.steps import Groups, Steps, spaced


def test_a_curve_keeps_marked_points_and_others_that_are_far_from_them():
    passed = np.arange(21)[:, None]
    kept = spaced(passed, np.array([20]), 5, marked=passed[:, 0] == 12)
    assert list(np.flatnonzero(kept)) == [0, 5, 12, 20]


def test_only_the_last_step_may_be_flat():
    passed, totals = np.array([[0, 10], [6, 10], [6, 20]]), np.array([6, 30])
    assert list(spaced(passed, totals, 5, flat_end=True)) == [False, True, False]
    assert not spaced(passed, totals, 5).any()


def test_two_models_never_cut_off_nearly_the_same_people():
    risk, groups = np.arange(100.0), Groups(5)
    swapped = risk[np.r_[:49, 50, 49, 51:100]]
    first, second = (Steps(each, risk % 2 == 0, np.arange(100), groups) for each in (risk, swapped))
    assert list(first.apart(np.array([20.0, 22.0, 50.0]))) == [False, True, True]
    assert list(second.apart(np.array([22.0, 25.0, 50.0, 80.0]))) == [True, False, False, True]


@given(st.lists(st.tuples(st.integers(-30, 30), st.booleans()), min_size=1, max_size=200), st.integers(2, 7))
def test_every_step_holds_enough_of_both_outcomes(people, fewest):
    risk, event = np.array([each[0] / 7 for each in people]), np.array([each[1] for each in people])
    cuts = np.unique(risk)
    kept = Steps(risk, event, np.arange(len(risk)), Groups(fewest)).kept(cuts, flat_end=False)
    bands = np.searchsorted(cuts[kept], risk, side="right")
    for band in np.unique(bands) if len(np.unique(bands)) > 1 else ():
        assert min(np.sum(event[bands == band]), np.sum(~event[bands == band])) >= fewest


@pytest.mark.parametrize("strata", [None, np.arange(4000) % 7], ids=["pooled", "within strata"])
def test_a_coarse_roc_curve_has_nearly_the_area_of_the_full_one(strata):
    random = np.random.default_rng(1)
    event = random.random(4000) < 0.04
    scores = random.normal(size=4000) + event
    curve = binary_roc(scores, event, strata=strata, fewest=5)
    x, y = curve["false_positive_rate"], curve["sensitivity"]
    assert 10 < len(x) <= event.sum() / 5 + 2
    assert np.trapezoid(y, x) == pytest.approx(binary_auc(scores, event, strata=strata), abs=0.01)


def test_a_perfect_model_keeps_its_corner_and_too_few_cases_have_no_curve():
    scores = np.arange(500.0)
    curve = binary_roc(scores, scores >= 480, fewest=5)
    assert np.trapezoid(curve["sensitivity"], curve["false_positive_rate"]) > 0.99
    assert not len(binary_roc(scores, scores >= 496, fewest=5)["sensitivity"])
