import numpy as np
import pytest

from riskbench import Design, InputError, logistic_fit


def test_separation_by_a_sum_names_its_terms_and_no_other():
    values = np.random.default_rng(1).normal(size=(300, 3))
    with pytest.raises(InputError, match="separation by a, c:"):
        logistic_fit(Design(("a", "b", "c"), values), values[:, 0] + values[:, 2] > 0)
