import shutil
from pathlib import Path

import pandas as pd
import pytest

import riskbench
import riskbench_specs
from riskbench.config.printed import Estimate
from riskbench.spec.loading import load_spec
from tests.reference import nhanes_shares
from tests.reference.folder import REFERENCE, discovered, needs_reference

pytestmark = needs_reference
MAP = Path(__file__).parents[2] / "examples/nhanes.map.yaml"
NHANES = REFERENCE / "models/data/nhanes_nhw_women_30plus_2001_2006.csv"
SPECS = riskbench_specs.FOLDER / "eoc"


@pytest.mark.parametrize("path", discovered("models/data/nhanes_nhw_women_*.csv"), ids=lambda path: path.stem)
def test_nhanes_women_are_scored_or_counted_out(path, cli):
    cli("predict", "eoc-absolute", path, "--map", MAP, "--horizon", 10, "--out", "risks.csv")
    women, risks = pd.read_csv(path), pd.read_csv("risks.csv")
    assert risks["id"].tolist() == women["seqn"].tolist()
    outside = (women["both_ovaries_removed"] == 1) | (women["ever_cancer"] == 1)
    assert risks["risk_10"].isna().equals(outside)
    assert risks["reason"].notna().equals(outside)
    assert risks["reason"].str.contains("ovary", na=False).equals(women["both_ovaries_removed"] == 1)
    assert risks.loc[~outside, "risk_10"].between(0, 0.05, inclusive="neither").all()


def over_the_incidence(model, women):
    """By decade of age: the women's weighted mean ten-year risk, over the risk from the rates alone."""
    own = riskbench.predict(model, women, 10, mapping=MAP)["risk_10"]
    unknown = [name for name in load_spec("eoc").inputs if name != "age"]
    average = riskbench.predict(model, women, 10, mapping={"unknown": unknown})["risk_10"]
    totals = pd.DataFrame({"own": own, "average": average}).mul(women["weight"], axis=0).dropna()
    totals = totals.groupby(women["age"] // 10).sum()
    return (totals["own"] / totals["average"]).tolist()


def test_the_bundled_shares_are_those_of_the_survey(tmp_path):
    nhanes_shares.write(pd.read_csv(NHANES), tmp_path)
    bundled = {path.name: path.read_text() for path in (SPECS / "nhanes").iterdir()}
    assert bundled == {path.name: path.read_text() for path in tmp_path.iterdir()}


def test_the_surveys_women_have_the_incidence_in_every_decade():
    assert over_the_incidence("eoc-absolute", pd.read_csv(NHANES)) == pytest.approx([1] * 6, abs=0.15)


@pytest.mark.parametrize("half", [0, 1])
def test_so_do_women_whom_the_shares_did_not_come_from(half, tmp_path):
    women = pd.read_csv(NHANES)
    held_out = women["seqn"] % 2 == half
    shutil.copytree(SPECS, tmp_path, dirs_exist_ok=True)
    nhanes_shares.write(women[~held_out], tmp_path / "nhanes")
    found = over_the_incidence(load_spec(tmp_path / "eoc-absolute.yaml"), women[held_out])
    assert found == pytest.approx([1] * 6, abs=0.15)


def test_all_78_estimates_and_intervals_are_table_4s():
    table = pd.read_csv(REFERENCE / "models/data/ovarian_clyde_table4.csv")
    leaves = load_spec("eoc").place.at("numbers", "effects").leaves()
    typed = [(place.keys[-1], Estimate.from_text(text)) for place, text in leaves if " to " in text]
    for stratum, prefix in (("under 50", "lt50"), ("from 50", "ge50")):
        found = [[each.value, each.lower, each.upper] for name, each in typed if name == stratum]
        assert found == table.filter(like=prefix).to_numpy().tolist()
