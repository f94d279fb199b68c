import numpy as np
import pytest
from numpy import exp, log
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import NUMBER, category, predicted, rates, risk_model


def risk(model, years, kind=None, age=50, x=0, **more):
    return predicted(model, [years], kind, age=age, x=x, **more).values[0]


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


def test_each_table_has_its_own_keys_and_unit():
    model = risk_model(
        inputs={"x": NUMBER, "site": category("p", "q", unknown="rule")},
        options={"era": {"default": "old", "choices": ["old", "new"]}},
        chosen={"era": "new"},
        incidence=rates(("p", 50, 1000), ("q", 50, 3000), header=("site", "age", "rate"), per=100_000),
        competing={"death": rates(("old", 50, 9), ("new", 50, 1), header=("era", "age", "rate"), per=100)},
    )
    prediction = predicted(model, [1], age=50, x=0, site=["p", "q", None])
    assert_allclose(prediction.values[0], [(1 - exp(-0.02)) / 2, (1 - exp(-0.04)) * 3 / 4, np.nan])
    assert prediction.reasons.labels()[2] == "the rates need site, which is unknown"


def test_a_curve_is_taken_at_mid_year_by_the_exact_rule():
    model = risk_model(incidence=rates((40, 80, 0.001), header=("from_age", "to_age", "b"), rate="b * age"))
    assert_allclose(risk(model, 10, "net"), 1 - exp(-0.0005 * (60**2 - 50**2)))


@pytest.mark.parametrize(
    ("incidence", "message"),
    [
        (rates((40, 80, -0.01)), r"table\[2\]: rate is -0.01 at age 40"),
        (rates((40, 80, 0.01), rate="rate * (70 - age) / 100"), "at age 70; expected 0 or more"),
        (rates((40, 44, 0.01), (45, 49, 0.01)), "no row covers age 44"),
        (rates((40, 50, 0.01), (45, 60, 0.01)), r"table\[3\]: this row overlaps"),
        (rates((40, 80, 250)), "a rate of 250 per 1 is above 1 a year"),
        (rates((40.5, 80, 0.01)), "expected whole ages"),
        (rates((0.01,), header=("rate",)), "need the columns from_age and to_age"),
        (rates((40, 80, "n/a")), "in the column rate: found 'n/a'"),
        (rates((40, 80)), "found 2 cells, expected 3"),
        (rates(("p", 50, 0.01), header=("site", "age", "rate")), "add rows for site q"),
    ],
)
def test_faulty_rates_are_refused_when_the_model_is_built(incidence, message):
    with pytest.raises(InputError, match=message):
        risk_model(inputs={"x": NUMBER, "site": category("p", "q")}, incidence=incidence)


def test_a_ratio_that_is_lost_at_a_later_age_spoils_only_the_horizons_that_reach_it():
    model = risk_model("left: {of: sqrt(55 - age), effect: 0}", update_at="yearly")
    prediction = predicted(model, [5, 10], "net", age=50, x=0)
    assert_allclose(prediction.values[:, 0], [1 - exp(-0.05), np.nan])
    assert prediction.reasons.labels()[0] == "the relative risk cannot be worked out at a later age"
