import numpy as np
import pytest

import riskbench
from tests.metrics.cohorts import analysed, simulated
from tests.report.cohorts import TEN, ten


@pytest.fixture(scope="module")
def cohort():
    rng = np.random.default_rng(4)
    extras = {"age": rng.uniform(40, 70, 2000), "weight": rng.uniform(1, 3, 2000), "group": ["x", "y"] * 1000}
    return simulated(2000).assign(**extras)


@pytest.fixture(scope="module")
def analysis(cohort):
    return analysed(cohort, cuts=(0.2, 0.4))


@pytest.fixture(scope="module")
def curves(analysis):
    return analysis.tables


@pytest.fixture(scope="module")
def tables():
    return riskbench.evaluate(ten(), TEN).tables


@pytest.fixture(scope="module")
def modelled():
    data = TEN.assign(
        birads=[1, 2, 2, 9, 3, 3, 9, 4, 2, 1], biopsies=[0, 1, 1, 0, 0, 0, 0, 0, 0, 0], relatives_breast=0
    ).assign(biopsy_result=[None, "atypia", *[None] * 8])
    inputs = {
        "density": {"column": "birads", "codes": {1: "a", 2: "b", 3: "c", 4: "d"}, "missing": [9]},
        "race": {"value": "white"},
    }
    return riskbench.evaluate(ten(models={"bcsc": "bcsc-bbd"}, inputs=inputs), data).tables
