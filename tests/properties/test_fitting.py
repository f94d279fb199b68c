import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from riskbench import Design, cox_fit, logistic_fit

SEEDS = st.integers(0, 2**32)


def people(seed, size=80):
    random = np.random.default_rng(seed)
    values = np.column_stack([random.normal(size=size), random.integers(4, size=size)])
    time, event = random.integers(1, 9, size).astype(float), random.random(size) < 0.6
    return random, values, time, event


def same(first, second):
    np.testing.assert_allclose(first.coefficients, second.coefficients, atol=1e-8)
    np.testing.assert_allclose(first.covariance, second.covariance, atol=1e-8)


@given(SEEDS)
def test_a_weight_of_two_is_the_same_row_twice_in_one_cluster(seed):
    random, values, time, event = people(seed)
    weight = random.integers(1, 4, len(time))
    rows = random.permutation(np.repeat(np.arange(len(time)), weight))
    once, copied = Design(("a", "b"), values), Design(("a", "b"), values[rows])
    same(
        logistic_fit(once, event, weight * 1.0, robust=True),
        logistic_fit(copied, event[rows], None, rows, robust=True),
    )
    same(
        cox_fit(once, time, event, weight * 1.0, ties="breslow", robust=True).estimates,
        cox_fit(copied, time[rows], event[rows], None, rows, ties="breslow", robust=True).estimates,
    )


@given(SEEDS)
def test_cutting_follow_up_in_two_changes_nothing(seed):
    random, values, time, event = people(seed)
    cut, twice = time * random.uniform(0.1, 0.9, len(time)), np.tile(np.arange(len(time)), 2)
    halves = cox_fit(
        Design(("a", "b"), values, twice),
        np.append(cut, time),
        np.append(event & False, event),
        cluster=twice,
        entry=np.append(0 * cut, cut),
        robust=True,
    )
    same(halves.estimates, cox_fit(Design(("a", "b"), values), time, event, robust=True).estimates)


@given(SEEDS, st.sampled_from([1e-6, 1, 1e6]), st.sampled_from([0, 2000]))
def test_a_change_of_unit_only_rescales_the_coefficients(seed, scale, shift):
    _, values, time, event = people(seed)
    plain, moved = (
        cox_fit(Design(("a", "b"), each), time, event) for each in (values, (values + shift) * scale)
    )
    np.testing.assert_allclose(moved.estimates.coefficients * scale, plain.estimates.coefficients, atol=1e-8)
