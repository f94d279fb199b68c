"""The BCSC models against the official calculator's averages, and on real mammograms."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskbench
from tests.reference.folder import REFERENCE, needs_reference

pytestmark = needs_reference

DATA = REFERENCE / "models/data"
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("model", ["bcsc-bbd", "bcsc-biopsy"])
def test_a_woman_of_whom_nothing_is_known_has_the_official_average_risk(model):
    official = pd.read_csv(DATA / "bcsc_v2_official_average_risk.csv")
    unknown = ["density", "relatives_breast", "biopsies", "biopsy_result"]
    found = riskbench.predict(model, official, [5, 10], mapping={"unknown": unknown})
    np.testing.assert_allclose(
        found[["risk_5", "risk_10"]] * 100, official[["risk_5y_pct", "risk_10y_pct"]], rtol=0, atol=1e-9
    )


def test_the_mammography_example(cli):
    path = DATA / "bcsc_digital_mammography_40000.csv"
    cli("evaluate", EXAMPLES / "mammography.yaml", "--data", path, "--out", "out")
    results = pd.read_csv("out/results.csv").query("subgroup.isna() and reference.isna()")
    observed = results.query("metric == 'observed'").iloc[0]
    assert (observed["n"], observed["events"]) == (29_593, 139)
    assert observed["estimate"] == pytest.approx(139 / 29_593)
    assert set(results.query("metric == 'auc'")["model"]) == {"bcsc-bbd", "gail"}
    assert "no verdict on the Gail model" in Path("out/report.html").read_text(encoding="utf-8")
