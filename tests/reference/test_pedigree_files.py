"""The official service's test pedigrees, and the Minnesota families."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import riskbench
from riskbench import DataSettings
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.load import load_cohort
from tests.reference.folder import REFERENCE, discovered, needs_reference

pytestmark = needs_reference
OFFICIAL = REFERENCE / "boadicea/files/official"
MINNESOTA = REFERENCE / "pedigrees/minnbreast.csv"
STUDY = Path(__file__).parents[2] / "examples/minnesota.yaml"


@pytest.fixture(scope="module")
def scored():
    return riskbench.predict("boadicea", OFFICIAL, 1)


def test_official_files_are_scored_where_the_service_would_score_them(scored):
    """It gives a risk to a living woman under 80 who has had no cancer but one of the breast."""
    targets = [
        cells
        for path in discovered("boadicea/files/official/*")
        for cells in map(str.split, path.read_text().splitlines())
        if len(cells) > 20 and cells[2] == "1"
    ]
    at_risk = [
        cells[6] == "F" and cells[8] == "0" and int(cells[9]) < 80 and set(cells[12:16]) == {"0"}
        for cells in targets
    ]
    assert list(zip(scored["family"], scored["id"], strict=True)) == [
        (cells[0], cells[3]) for cells in targets
    ]
    assert list(scored["risk_1"].notna()) == at_risk
    assert scored["p_BRCA1"].notna().all()


def test_official_files_have_no_errors_and_convert_to_the_same_risks(scored, cli):
    assert "Errors: 0" in cli("pedigree", "check", OFFICIAL)
    cli("pedigree", "convert", OFFICIAL, "--out", "all.canrisk")
    assert set(pd.read_csv("all.canrisk.changes.csv")["change"]) == {"the family's id is replaced"}
    np.testing.assert_allclose(
        riskbench.predict("boadicea", "all.canrisk", 1)["risk_1"], scored["risk_1"], rtol=1e-12
    )


def test_minnesota_has_the_faults_that_its_description_counts(cli):
    cli("pedigree", "check", MINNESOTA, "--map", STUDY, "--out", ".")
    counts = pd.read_csv("faults.csv")["code"].value_counts()
    assert (counts["child-older-than-parent"], counts["parent-too-young"]) == (14 + 2, 23 + 8 - 16)
    assert list(counts[["mother-too-old", "too-many-people", "sex-unknown"]]) == [2, 3, 1761]


def test_the_minnesota_study_against_a_direct_count():
    people = pd.read_csv(MINNESOTA).eval("entry = 1975 - yob")
    people["end"] = people["endage"] + 0.5 * ((people["cancer"] == 1) & (people["endage"] % 1 == 0))
    women = people.query("sex == 'F' and proband == 0 and 20 <= entry <= 70 and cancer >= 0 and end > entry")
    events = len(women.query("cancer == 1 and end <= entry + 10"))

    table = riskbench.evaluate(STUDY, MINNESOTA).table.fillna({"subgroup": "", "reference": ""})
    overall = table.query("subgroup == '' and reference == ''").set_index(["metric", "model"])
    assert set(zip(overall["n"], overall["events"], strict=True)) == {(len(women), events)}
    assert set(overall.loc["eo_ratio"].index) == {"boadicea", "boadicea-2014", "gail"}


def test_without_its_undated_relatives_minnesota_agrees_with_another_calculation():
    """That one had two genes and no imputation, and found E/O 0.92 and AUC 0.67."""
    people = pd.read_csv(MINNESOTA)
    people["cancer"] = people["cancer"].where(people["yob"].notna())
    models = {"two genes": {"model": "boadicea-2014", "options": {"population": "usa"}}}
    changes = {"models": models, "metrics": ["eo_ratio", "auc"], "subgroups": [], "unknown": [], "inputs": {}}
    table = riskbench.evaluate(yaml.safe_load(STUDY.read_text()) | changes, people).table
    assert list(table["estimate"]) == pytest.approx([0.92, 0.67], abs=0.015)


def test_minnesota_keeps_its_outcomes_through_imputing_and_converting(cli):
    study = yaml.safe_load(STUDY.read_text())

    def outcomes(data, **settings):
        keys = {
            "prepare": {"pedigrees": study["prepare"]["pedigrees"] | settings},
            "outcome": study["outcome"],
        }
        women = load_cohort(structure(tree_of(keys), DataSettings), {}, data=data)
        return pd.DataFrame(
            {"time": women.outcome.time, "event": women.outcome.status}, index=list(women.ids())
        )

    before = outcomes(MINNESOTA)
    cli("pedigree", "impute", MINNESOTA, "--map", STUDY, "--out", ".")
    pd.testing.assert_frame_equal(outcomes(Path("minnbreast.csv")), before)

    cli("pedigree", "convert", "minnbreast.csv", "--map", STUDY, "--out", "all.canrisk")
    after = outcomes(Path("all.canrisk"), columns=None)
    # Whole years cannot hold a follow-up of a few months that ends in no event.
    assert set(after.index) == set(before.query("event == 1 or time >= 0.5").index)
    assert (after["event"] == before["event"][after.index]).all()
    assert (after["time"] - before["time"]).abs().max() <= 0.5
