import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskbench import load_model
from riskbench.spec.catalogue import catalogue
from riskbench.testing import people


@pytest.fixture(scope="module", params=catalogue())
def model(request):
    return load_model(request.param)


@settings(max_examples=10)
@given(data=st.data())
def test_anyone_gets_a_sound_prediction_or_a_reason(model, data):
    prediction = model.predict(data.draw(people(model)), [1, 5])
    missing = np.isnan(prediction.values).any(axis=0)
    assert (prediction.reasons.codes[missing] >= 0).all()
    assert prediction.NOT_FINITE not in prediction.reasons.counts()
    if prediction.kind != "score":
        one, five = prediction.values[:, ~missing]
        assert ((one >= 0) & (one <= five) & (five <= 1)).all()
