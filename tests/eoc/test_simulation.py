import numpy as np
import pandas as pd
import pytest

import riskbench
from riskbench.metrics.arrays import binary_auc
from riskbench_eoc.export import export
from riskbench_eoc.simulation import simulate


@pytest.fixture(scope="module")
def study():
    return simulate(30_000, 1)


def test_it_is_seeded_and_has_any_size():
    pd.testing.assert_frame_equal(simulate(50, 3), simulate(50, 3))
    assert not simulate(50, 3).equals(simulate(50, 4))
    assert [len(make(size, 1)) for make in (simulate, export) for size in (1, 7)] == [1, 7, 1, 7]


def test_it_resembles_tables_1_and_2(study):
    controls = study[study["case"] == 0]
    assert study["case"].mean() == pytest.approx(5793 / 15305, abs=0.01)
    assert (controls["site"] == "USC").mean() == pytest.approx(1782 / 9512, abs=0.01)
    assert controls["births"].mean() == pytest.approx(2.2, abs=0.05)
    assert controls["tubal_ligation"].mean() == pytest.approx(1585 / 6694, abs=0.015)
    assert controls["aspirin"].isna().mean() == pytest.approx(0.44, abs=0.03)
    assert study.loc[study["site"] == "CON", "rs8170"].isna().all()
    assert study.drop(columns="age_last_birth").isna().any(axis=1).mean() == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize(("model", "published"), [("eoc", 0.638), ("eoc-no-snps", 0.612)])
def test_aucs_from_50_are_near_the_papers(study, model, published):
    older = study[(study["age"] >= 50) & study["rs8170"].notna()]
    score = riskbench.predict(model, older)["score"].to_numpy()
    assert binary_auc(score, older["case"].to_numpy() == 1) == pytest.approx(published, abs=0.015)


def test_the_controls_have_on_average_the_incidence(study):
    controls = study[(study["case"] == 0) & (study["age"] >= 50)].assign(age=60)
    risks = riskbench.predict("eoc-absolute", controls, 1, kind="net")["risk_1"]
    # Women from 50 are nearly all past the menopause, and the controls of all ages are not.
    menopause = np.exp(0.0955) * 7412 / (2594 + 4818 * np.exp(0.0955))
    assert risks.mean() == pytest.approx(35.860e-5 / (1 - 0.233) * menopause, rel=0.03)


@pytest.mark.parametrize("name", ["ovarian", "ovarian-raw"])
def test_each_simulator_has_a_study_that_runs(name, cli):
    cli("simulate", name, "--size", 1500, "--out", ".")
    table = riskbench.evaluate("study.yaml").table.query("metric == 'auc' and model == 'eoc'")
    assert 0.58 < table["estimate"].iloc[0] < 0.72
