import numpy as np
import pytest

from riskbench import InputError, fit_model
from tests.fit.cohorts import METHODS, clinic, regression


@METHODS
@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"marker": {}, "stage": {}, "twice": {"of": "2 * marker + 1"}}, "collinear terms: marker, twice"),
        ({"one": {"of": "marker > 0"}}, "the term one: it is the same for everyone"),
        ({"stage": {"levels": ["I", "II", "III", "IV"]}}, "level 'IV' of the term stage has nobody"),
        ({"marker": {"bands": ["under 0", "from 0"]}}, "level 'under 0' of the term marker has nobody"),
        ({"marker": {}, "leak": {}}, "separation by leak"),
        ({"stage": {}, "rare": {}}, "level 'b' of the term rare has no events"),
        ({"markr": {}}, "markr"),
        ({}, "expected terms"),
    ],
)
def test_a_term_that_cannot_be_fitted_is_named(method, terms, message):
    data = clinic(200)
    event = data.case == 1 if method == "logistic" else data.status == 1
    data = data.assign(leak=event * 1.0, rare=np.where(~event & (data.index < 20), "b", "a"))
    with pytest.raises(InputError, match=message):
        fit_model(regression(method, {"terms": terms}), data)
