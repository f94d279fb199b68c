import pytest

import riskbench
from tests.report.cohorts import cohort, study


@pytest.fixture(scope="module")
def results():
    settings = study(subgroups=["site"], variations={"older": {"include": {"50 or more": "age >= 50"}}})
    return riskbench.evaluate(settings, cohort(sites=("north", "south"), shares=None))
