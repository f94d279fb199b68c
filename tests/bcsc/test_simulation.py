import pandas as pd
import pytest

import riskbench
from riskbench.config.tree import read_yaml
from riskbench_bcsc.simulation import SIMULATOR, simulate


@pytest.fixture(scope="module")
def cohort():
    return simulate(200_000, 1)


def test_the_seed_fixes_the_cohort():
    pd.testing.assert_frame_equal(simulate(50, 3), simulate(50, 3))
    assert not simulate(50, 3).equals(simulate(50, 4))


def test_it_resembles_table_1_and_its_risk_factors_follow_age(cohort):
    factors = pd.DataFrame(
        {
            "relatives": cohort["relatives_breast"] > 0,
            "biopsy": cohort["biopsies"] > 0,
            "fatty": cohort["density"] == "a",
        }
    )
    assert list(factors.mean()) == pytest.approx([0.1216, 0.1688, 0.0841], abs=0.004)
    assert (factors[cohort["age"] >= 60].mean() > 1.3 * factors[cohort["age"] < 50].mean()).all()
    assert cohort["time"].mean() == pytest.approx(6.9, abs=0.15)


def test_its_study_scores_all_whom_gail_admits_and_finds_the_generating_model_calibrated(cohort):
    study = read_yaml(SIMULATOR.study).plain() | {"metrics": ["eo_ratio"], "subgroups": []}
    table = riskbench.evaluate(study, cohort).table.query("model == 'bcsc-bbd'")
    row = table[table["reference"].fillna("") == ""].iloc[0]
    assert row["n"] == (cohort["biopsy_result"] != "lcis").sum()
    assert row["lower"] < 1 < row["upper"]
