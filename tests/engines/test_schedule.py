import pytest

from riskbench import InputError
from tests.engines.building import (
    category,
    rates,
    risk_model,
)


@pytest.mark.parametrize(
    ("incidence", "message"),
    [
        (rates(("40-49", 0.01), header=("age", "rate")), "give bands in the columns from_age and to_age"),
        (rates((40, "", 0.01)), "a band needs its to_age"),
        (rates((80, 90, 0.01)), "no age in common"),
    ],
)
def test_mistakes_in_ages(incidence, message):
    with pytest.raises(InputError, match=message):
        risk_model(incidence=incidence)


def test_tables_whose_groups_multiply_past_the_limit_are_refused():
    levels = [f"level {number}" for number in range(30)]
    rows = [(level, 40, 80, 0.01) for level in levels]
    competing = {key: rates(*rows, header=(key, "from_age", "to_age", "rate")) for key in "abc"}
    with pytest.raises(InputError, match="3,510,000 rates by group"):
        risk_model("{}", dict.fromkeys("abc", category(*levels)), competing=competing)
