"""Inputs as the built-in engines complete them."""

import math

import pandas as pd
import pytest

import riskbench
from riskbench import InputError
from tests.engines.building import (
    NUMBER,
    SOURCED,
    model_of,
    scores,
)

SNPS = [["snp", "effect", "frequency"], ["rs1", "0.2", "0.25"]]


def test_an_input_that_nothing_reads_is_not_demanded():
    model = model_of({"x": NUMBER, "bmi": {"unknown": "refuse"}}, "{x: 2}")
    found = riskbench.predict(model, pd.DataFrame({"x": [1.5]}))
    assert found[["score", "reason", "note"]].to_numpy().tolist() == [[3, "", ""]]
    assert model.unread == ("bmi",)


FULL = {"full": {"default": "n", "choices": ["y", "n"]}}


@pytest.mark.parametrize(
    ("term", "numbers"),
    [
        ("{when: full == 'y', effect: 2}", {}),
        ("{when: full == 'y' and z > 0, effect: 2}", {}),
        ("{of: x if full == 'y' else 0, effect: 2}", {}),
        ("{when: wanted, effect: 2}", {"derived": {"wanted": "not (full == 'n' or x > 9)"}}),
        ("{of: used, effect: 2}", {"derived": {"used": "0 if full in ['n'] else x"}}),
        ("{when: full == 'y', effect: 2}", {"population": {"x": SOURCED | {"shares": {0: 1, 1: 1}}}}),
    ],
)
def test_only_the_chosen_options_decide_what_is_demanded(term, numbers):
    model = model_of({"x": NUMBER, "z": NUMBER}, f"{{z: 3, x: {term}}}", options=FULL, **numbers)
    assert model.unread == ()
    without = pd.DataFrame({"z": [1]})
    assert riskbench.predict(model, without)[["score", "reason", "note"]].to_numpy().tolist() == [[3, "", ""]]
    assert riskbench.predict(model, without.assign(x=1), options={"full": "y"})["score"][0] == 5
    with pytest.raises(InputError, match="there is no column 'x'"):
        riskbench.predict(model, without, options={"full": "y"})


def test_a_study_and_an_update_demand_no_more_than_a_prediction(tmp_path):
    path = tmp_path / "m.yaml"
    path.write_text(
        """
        {name: m, title: t, citation: c, outcome: cvd, engine: logistic, kind: probability,
         options: {target: {default: ascvd, choices: [ascvd, hf]}},
         inputs: {age: {unknown: refuse}, chol: {type: number, unknown: refuse}, bmi: {unknown: refuse}},
         numbers: {effects: {source: s, status: assumed, scale: log, intercept: -0.5, terms: {
           age: {of: (age - 55) / 10, effect: 0.35},
           chol: {of: (chol * 0.02586 - 5) / 0.3, effect: 0.02},
           bmi: {of: bmi - 25, when: target == 'hf', effect: 0.05}}}}}
        """
    )
    people = pd.DataFrame({"age": 50, "chol": 200, "ill": [0, 0, 1, 1] * 10})
    keys = {"outcome": {"status": "ill", "event": [1], "censored": [0]}}
    results = riskbench.evaluate({**keys, "models": {"m": str(path)}, "metrics": ["expected"]}, people)
    assert results.table.estimate.item() == pytest.approx(0.33995, abs=5e-6)
    assert results.models["m"].cautions == ("Options: target = ascvd.",)
    fitted = riskbench.fit_model({**keys, "method": "update-intercept", "parent": str(path)}, people)
    fitted.write(tmp_path / "new.yaml")
    assert riskbench.predict(tmp_path / "new.yaml", people)["probability"][0] == pytest.approx(0.5)


def test_a_snp_needs_no_declaration():
    found = scores(model_of({}, "{}", snps=SNPS), rs1=[2, None])
    assert found == pytest.approx([0.4, 2 * math.log(0.75 + 0.25 * math.exp(0.2))])


def test_a_code_for_missing_is_never_taken_as_nine_alleles():
    model = model_of({"rs1": NUMBER}, "{}", snps=SNPS)
    with pytest.raises(InputError, match=r"found '9'.* 0 to 2"):
        riskbench.predict(model, pd.DataFrame({"rs1": [9]}))
    with pytest.raises(InputError, match="must be a number of alleles"):
        model_of({"rs1": NUMBER | {"range": [0, 9]}}, "{}", snps=SNPS)
