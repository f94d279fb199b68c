from pathlib import Path

import pandas as pd
import pytest

import riskbench
from tests.reference.folder import REFERENCE, discovered, needs_reference

pytestmark = needs_reference
MAP = Path(__file__).parents[2] / "examples/nhanes.map.yaml"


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


@pytest.mark.parametrize("path", discovered("models/data/nhanes_nhw_women_*.csv"), ids=lambda path: path.stem)
def test_the_cards_ratios_to_the_incidence_in_nhanes(path):
    women = pd.read_csv(path)
    own = riskbench.predict("eoc-absolute", women, 0.5, mapping=MAP)["risk_0.5"]
    unknown = [name for name in riskbench.load_spec("eoc").inputs if name != "age"]
    average = riskbench.predict("eoc-absolute", women, 0.5, mapping={"unknown": unknown})["risk_0.5"]
    totals = pd.DataFrame({"own": own, "average": average}).mul(women["weight"], axis=0).dropna()
    totals = totals.groupby(women["age"] >= 50).sum()
    assert (totals["own"] / totals["average"]).tolist() == pytest.approx([0.64, 1.13], abs=0.005)


def test_all_78_estimates_and_intervals_are_table_4s():
    table = pd.read_csv(REFERENCE / "models/data/ovarian_clyde_table4.csv")
    leaves = riskbench.load_spec("eoc").place.at("numbers", "effects").leaves()
    typed = [(place.keys[-1], riskbench.Estimate.from_text(text)) for place, text in leaves if " to " in text]
    for stratum, prefix in (("under 50", "lt50"), ("from 50", "ge50")):
        found = [[each.value, each.lower, each.upper] for name, each in typed if name == stratum]
        assert found == table.filter(like=prefix).to_numpy().tolist()
