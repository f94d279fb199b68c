"""The pedigree model against the real program's recorded outputs, and against published figures."""

import json

import numpy as np
import pandas as pd
import pytest

import riskbench
from riskbench_boadicea.pedigree import GeneTest
from tests.boadicea.engine.families import daughter, family, model_of, risk
from tests.reference.folder import REFERENCE, discovered, needs_reference

pytestmark = needs_reference
RECORDS = [json.loads(path.read_text("utf-8")) for path in discovered("boadicea/reference/*breast*.json")]
CASES = [
    pytest.param(case, record["search_sensitivity"], id=name)
    for record in RECORDS
    for name, case in record["cases"].items()
]
RISK_TOLERANCE = 0.03


@pytest.mark.parametrize(("case", "sensitivities"), CASES)
def test_recorded_case(cli, case, sensitivities):
    path, age = REFERENCE / "boadicea" / case["file"], case["target_age"]
    curve = {int(end) - age: value for end, value in case.get("breast_risk_to_age", {}).items()}
    options = [f"--set=sensitivity_{gene}={value}" for gene, value in sensitivities.items()]
    cli("predict", "boadicea", path, "--out", "out.csv", *options, *(f"--horizon={years}" for years in curve))
    (found,) = pd.read_csv("out.csv").to_dict("records")

    for gene, expected in case["carrier_probability"].items():
        if gene != "none":
            tolerance = {"rel": 0.08, "abs": 0.0005} if gene.startswith("BRCA") else {"rel": 0.05}
            assert found[f"p_{gene}"] == pytest.approx(expected, **tolerance), gene
    assert {years: found[f"risk_{years}"] for years in curve} == pytest.approx(curve, rel=RISK_TOLERANCE)
    model = model_of(**{f"sensitivity_{gene}": value for gene, value in sensitivities.items()})
    for start, end in ((20, 80), (40, 50)):
        if expected := case.get(f"risk_{start}_{end}"):
            reset = riskbench.predict(model, path, from_age=start, to_age=end)
            assert reset[f"risk_to_{end}"][0] == pytest.approx(expected, rel=RISK_TOLERANCE)


POSITIVE = GeneTest.SEARCH_POSITIVE
ALL_NEGATIVE = dict.fromkeys(
    ["BRCA1", "BRCA2", "PALB2", "CHEK2", "ATM", "BARD1", "RAD51C", "RAD51D"], GeneTest.SEARCH_NEGATIVE
)


@pytest.fixture(scope="module")
def model_of_2022(tmp_path_factory):
    path = tmp_path_factory.mktemp("spec") / "2022.yaml"
    earlier = "{60: exp(-0.2606 + 0.04106 * age), 70: 13.0991}"
    genes = f"{{BRCA2: {{relative_risks: {{breast_female: {earlier}}}}}}}"
    path.write_text(f"name: of-2022\ntitle: Of 2022\nextends: boadicea\nnumbers: {{genes: {genes}}}\n")
    return riskbench.load_model(path)


def lifetime_risks(model, her, onset):
    """From 20 to 80: alone, and with a mother who was diagnosed at that age."""
    mother = {"born": her["born"] - 25, "age": onset, "breast": onset}
    her = {"age": 20, **her}
    return risk(family(her=her), 60.0, model=model), risk(daughter(her, mother), 60.0, model=model)


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ({}, (0.120, 0.193)),
        (ALL_NEGATIVE, (0.116, 0.179)),
        ({"BARD1": POSITIVE}, (0.235, 0.337)),
        ({"RAD51C": POSITIVE}, (0.223, 0.322)),
        ({"RAD51D": POSITIVE}, (0.208, 0.304)),
    ],
)
def test_lee_2022_table_s1(model_of_2022, tests, expected):
    found = lifetime_risks(model_of_2022, {"born": 1985, **tests}, 50)
    assert found == pytest.approx(expected, rel=0.015)


def test_ficorella_2024():
    found = lifetime_risks(model_of(), {"born": 2000, "BRCA2": POSITIVE}, 40)
    assert found == pytest.approx((0.58, 0.725), rel=0.015)


# Antoniou 2008, then Lee 2016. Their rates and settings are not fully known.
@pytest.mark.parametrize(
    ("model", "gene", "born", "end", "expected"),
    [
        ("boadicea-2014", "BRCA1", 1925, 70, 0.50),
        ("boadicea-2014", "BRCA1", 1985, 80, 0.74),
        ("boadicea-2014", "BRCA2", 1985, 80, 0.74),
        ("boadicea", "PALB2", 1985, 80, 0.50),
    ],
)
def test_published_risks_of_carriers(model, gene, born, end, expected):
    carrier = family(her={"age": 20, "born": born, gene: POSITIVE})
    assert risk(carrier, end - 20.0, model=model_of(model)) == pytest.approx(expected, rel=0.05)


def test_every_minnesota_family_is_scored():
    columns = {"family": "famid", "father": "fatherid", "mother": "motherid", "born": "yob", "age": "endage"}
    columns["cancers"] = {
        name: {"status": "cancer", "age": "endage", "sex": sex}
        for name, sex in (("breast", "female"), ("prostate", "male"))
    }
    mapping = {"prepare": {"pedigrees": {"columns": columns}}}
    found = riskbench.predict("boadicea", REFERENCE / "pedigrees/minnbreast.csv", mapping=mapping)
    dated = found[found["reason"] != "the year of birth is unknown"]
    assert dated["family"].nunique() == 426
    assert np.isfinite(dated["p_BRCA1"]).all()
