import numpy as np
import pandas as pd
import pytest

from riskbench import predict
from riskbench_bcsc.tice.curves import cubic_curve, exponential_curve
from tests.bcsc.tice.cohorts import example

AGES = np.arange(35.0, 85)


def test_the_curves_give_the_published_average_risks():
    average = pd.DataFrame({"age": [35, 50, 74], "race": ["white", "black", "asian"]}).assign(
        relatives_breast=None, density=None, biopsies=None, biopsy_result=None
    )
    ours, published = (
        predict(model, average, horizons=[10]).risk_10 for model in (example().model, "bcsc-bbd")
    )
    np.testing.assert_allclose(ours, published, rtol=1e-3)


def test_curves_are_recovered_from_the_means_of_bands():
    def banded(rates):
        return np.repeat(rates.reshape(-1, 5).mean(axis=1), 5)

    cubic = [-7e-6, 1.1e-3, -4.3e-2, 0.52]
    assert cubic_curve(AGES, banded(np.polyval(cubic, AGES))) == pytest.approx(cubic)
    assert exponential_curve(AGES, banded(0.005 * np.exp(0.08 * AGES))) == pytest.approx([0.005, 0.08])
    with pytest.raises(ValueError, match="negative at age 35"):
        cubic_curve(AGES, banded(np.maximum(AGES - 37, 0.01) * (AGES >= 40)) + AGES // 5 * 1e-6)
