import numpy as np
import pytest

from riskbench import InputError, load_model
from riskbench.testing import check_model
from riskbench_boadicea.pedigree import GeneTest, Sex
from tests.boadicea.engine.families import daughter, family, predicted, risk

BOWEL = """\
name: bowel
title: An invented model of another disease
engine: pedigree
citation: none
outcome: colorectal_cancer
kind: net
inputs:
  age: {unknown: refuse}
options:
  sensitivity_MLH1: {default: 0.9}
numbers:
  predicts: men
  end_age: 90
  genes:
    MLH1: {source: invented, status: assumed, frequency: 0.001, relative_risks: {men: {20: 10}, women: 8}}
  cancers:
    men: {source: invented, status: assumed, diagnosis: colorectal, sex: male}
    women: {source: invented, status: assumed, diagnosis: colorectal, sex: female}
  populations:
    everyone: {source: invented, status: assumed, incidence: rates.csv}
"""
NINE_GENES = """\
name: nine
title: With one more gene
extends: boadicea
options:
  sensitivity_BRIP1: {default: 0.95}
numbers:
  genes:
    BRIP1: {source: invented, status: assumed, frequency: 0.00071, relative_risks: {ovary: 3.41}}
"""


def declared(folder, text, old="", new=""):
    assert old in text
    (folder / "rates.csv").write_text("age,men,women\n0,0,0\n40,100,80\n85,100,80\n")
    (folder / "own.yaml").write_text(text.replace(old, new, 1))
    return load_model(folder / "own.yaml")


def test_another_disease_needs_no_code(tmp_path):
    model, him = declared(tmp_path, BOWEL), {"age": 40, "sex": Sex.MALE}
    check_model(model)
    carrier = family(him={**him, "MLH1": GeneTest.SEARCH_POSITIVE})
    assert risk(carrier, 50.0, model=model) == pytest.approx(-np.expm1(-50 * 10 * 100 / 1e5))
    assert risk(daughter(him, {"age": 50, "colorectal": 45}), model=model) > risk(
        family(him=him), model=model
    )
    assert (
        "already diagnosed"
        in predicted(family(him={**him, "colorectal": 40}), model=model).reasons.labels()[0]
    )


def test_another_gene_needs_no_code(tmp_path):
    trio = daughter({"age": 0}, {"age": 50, "ovarian": 50, "BRIP1": GeneTest.SEARCH_POSITIVE})
    found = predicted(trio, model=declared(tmp_path, NINE_GENES))
    assert found.extras["p_BRIP1"][0] == pytest.approx(0.5, abs=0.01)
    assert "BRIP1" not in "; ".join(found.notes)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("predicts: men", "predicts: man", "'man' is not declared"),
        ("women: 8", "woman: 8", "'woman' is not declared"),
        ("frequency: 0.001", "frequency: 0", "found the frequency 0"),
        ("frequency: 0.001", "frequency: 0.1", "more than all the cases"),
        ("{20: 10}", "{20: 10 - age}", "found -10 at age 20"),
        ("{20: 10}", "{20: years}", "years is not known"),
        ("sex: male}", "sex: male, variance: 1}", "needs a polygene"),
        ("sex: female}", "sex: male}", "same diagnosis and sex"),
        ("sensitivity_MLH1", "sensitivity_MSH2", "declare sensitivity_MLH1"),
        ("  age: {unknown: refuse}", "  bmi: {unknown: refuse}", "needs the input `age`"),
        ("end_age: 90", "end_age: 900", "from 1 to 125"),
    ],
)
def test_numbers_that_do_not_fit_are_refused_with_their_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=r"own\.yaml, line") as refusal:
        declared(tmp_path, BOWEL, old, new)
    assert message in str(refusal.value)
