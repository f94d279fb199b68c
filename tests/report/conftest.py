import pytest

import riskbench
from tests.report.cohorts import AWKWARD, cohort, study


@pytest.fixture(scope="module")
def results():
    data = cohort(300, sites=AWKWARD[:4], shares=None)
    return riskbench.evaluate(
        study(AWKWARD[:2], subgroups=["site"], title="<i>A</i> & B", simulated=True), data
    )


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    return riskbench.write_report(results, tmp_path_factory.mktemp("report")).parent
