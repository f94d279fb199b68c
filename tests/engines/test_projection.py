import numpy as np
import pytest
from numpy import exp, log
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import predicted, rates, risk, risk_model


@pytest.mark.parametrize(
    ("rule", "absolute", "net"),
    [
        ("exact", 0.5 * (1 - exp(-0.04 * 2.5)), 1 - exp(-0.02 * 2.5)),
        ("yearly", 0.02 * (1 + 0.96 + 0.96**2 / 2), 0.02 * (1 + 0.98 + 0.98**2 / 2)),
        ("icare", 0.02 * (1 + exp(-0.04) + exp(-0.08) / 2), 0.02 * (1 + exp(-0.02) + exp(-0.04) / 2)),
    ],
)
def test_each_rule_over_two_and_a_half_years_at_a_relative_risk_of_2(rule, absolute, net):
    model = risk_model(integration=rule)
    assert_allclose(risk(model, 2.5, x=log(2)), absolute)
    assert_allclose(risk(model, 2.5, "net", x=log(2)), net)
    assert risk(model, 0) == 0


def test_a_fractional_age_is_kept_by_the_exact_rule_and_rounded_down_by_the_yearly_one():
    steps = rates((40, 50, 0.01), (50, 80, 0.03))
    assert_allclose(risk(risk_model(incidence=steps), 1, "net", age=49.75), 1 - exp(-0.025))
    assert_allclose(risk(risk_model(incidence=steps, integration="yearly"), 1, "net", age=49.75), 0.01)


def test_a_scaled_competing_event_follows_the_relative_risk():
    model = risk_model(competing={"dcis": rates((40, 80, 0.02), scaled="yes")})
    assert_allclose(risk(model, 10, x=log(2)), (1 - exp(-0.6)) / 3)


@pytest.mark.parametrize(
    ("update_at", "doubled_years"), [("never", 0), ([50], 7.5), ("yearly", 7.5), ([55], 2.5)]
)
def test_a_ratio_that_changes_with_age(update_at, doubled_years):
    model = risk_model("older: {of: age >= 50, effect: 2}", scale="ratio", update_at=update_at)
    found = predicted(model, [1, 10], "net", age=[47.5, 60], x=0).values
    assert_allclose(-log(1 - found), [[0.01, 0.02], [0.01 * (10 + doubled_years), 0.2]])


def test_a_ratio_that_depends_on_age_must_say_which_age():
    with pytest.raises(InputError, match="give `update_at`"):
        risk_model("age: 0.1")


def test_rates_are_never_extrapolated():
    ages, years = [39.9, 40, 75.1, 75.1, 80], np.array([5, 40, 4.9, 5, 0])
    prediction = predicted(risk_model(), [years], age=ages, x=0)
    assert list(np.isnan(prediction.values[0])) == [True, False, False, True, False]
    assert prediction.reasons.counts() == {"the rates cover only ages 40 to 80": 2}


def test_net_risk_is_not_limited_by_the_ages_of_the_competing_rates():
    model = risk_model(competing={"death": rates((40, 52, 0.02))})
    assert np.isnan(risk(model, 5))
    assert_allclose(risk(model, 5, "net"), 1 - exp(-0.05))


def test_a_ratio_that_is_lost_at_a_later_age_spoils_only_the_horizons_that_reach_it():
    model = risk_model("left: {of: sqrt(55 - age), effect: 0}", update_at="yearly")
    prediction = predicted(model, [5, 10], "net", age=50, x=0)
    assert_allclose(prediction.values[:, 0], [1 - exp(-0.05), np.nan])
    assert prediction.reasons.labels()[0] == "the relative risk cannot be worked out at a later age"
