import pytest
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import NUMBER, category, model_of, scores

INPUTS = {"x": NUMBER, "grade": category("a", "b", "c", unknown="rule")}


def test_derived_variables_build_on_each_other_and_a_grouping_places_the_unknown():
    derived = {
        "band": {"of": "grade", "groups": {"low": ["a", "b"], "high": "c"}, "unknown": "high"},
        "dose": "x * (1 + (band == 'high'))",
    }
    model = model_of(INPUTS, "dose: 1", derived=derived)
    assert_allclose(scores(model, x=3, grade=["a", "b", "c", None]), [3, 3, 6, 6])


@pytest.mark.parametrize(
    ("derived", "message"),
    [
        ({"g": {"of": "grade", "groups": {"low": ["a", "b"]}}}, "every level must be covered; add c"),
        ({"g": {"of": "grade", "groups": {"low": ["a", "b"], "high": ["b", "c"]}}}, "'b' is listed twice"),
        ({"g": {"of": "x", "bands": ["under 1", "from 1"], "unknown": "none"}}, "unknown: use one of"),
        ({"g": {"of": "x"}}, "either `groups` or `bands`"),
        ({"x": "2"}, "x is already an input"),
        ({"first": "second", "second": "x"}, "second is not known here"),
    ],
)
def test_mistakes(derived, message):
    with pytest.raises(InputError, match=message):
        model_of(INPUTS, "x: 1", derived=derived)
