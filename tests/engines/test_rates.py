import numpy as np
import pytest
from numpy import exp
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import NUMBER, category, predicted, rates, risk, risk_model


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
