import numpy as np
import pytest
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import NUMBER, SOURCED, category, model_of, predicted, scores

INPUTS = {"x": NUMBER, "sex": category("female", "male")}


def cox(**baseline):
    numbers = {"strata": "sex", "baseline": SOURCED | baseline}
    return model_of(INPUTS, "x: 2", engine="cox", kind="net", scale="ratio", **numbers)


def test_a_probability_from_odds():
    model = model_of(INPUTS, "x: 2", kind="probability", scale="ratio", intercept=0.25)
    assert_allclose(scores(model, sex="male", x=[0, 2, 4, -5000, 5000]), [0.2, 0.5, 0.8, 0, 1])


def test_a_probability_needs_an_intercept():
    with pytest.raises(InputError, match="a probability needs an `intercept`"):
        model_of(INPUTS, "x: 2", kind="probability")


def test_cox_risk_by_stratum_from_a_centred_baseline():
    model = cox(survival={5: {"female": 0.9, "male": 0.8}}, centre=np.log(2))
    prediction = predicted(model, [5], x=[1, 2, 2], sex=["female", "female", "male"])
    assert_allclose(prediction.values[0], [0.1, 0.19, 0.36])
    assert not prediction.notes


def test_cox_interpolates_with_a_note_and_never_extrapolates():
    years = np.array([0, 2.5, 7.5, 10, 10.5])
    prediction = predicted(cox(survival={10: 0.36, 5: 0.81}), [years], x=[0] * 5, sex="male")
    assert_allclose(prediction.values[0], [0, 0.1, 0.46, 0.64, np.nan])
    assert [list(rows) for rows in prediction.notes.values()] == [[False, True, True, False, False]]
    assert prediction.reasons.counts() == {"the baseline survival ends at 10 years": 1}


@pytest.mark.parametrize("survival", [{5: 98}, {5: 0.8, 10: 0.9}, {0: 0.9}, {5: 0}, {}])
def test_an_impossible_baseline_is_refused(survival):
    with pytest.raises(InputError, match=r"baseline\.survival: expected years above 0"):
        cox(survival=survival)
