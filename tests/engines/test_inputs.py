"""Inputs as the plain engines complete them, and as tables must respect them."""

import math

import pandas as pd
import pytest

import riskbench
from riskbench import InputError
from tests.engines.building import (
    AVERAGED,
    NUMBER,
    SOURCED,
    YES_NO,
    category,
    model_of,
    rates,
    risk_model,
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


def averaged(shares):
    return model_of({"x": AVERAGED}, "{x: 3}", scale="ratio", population={"x": SOURCED | {"shares": shares}})


@pytest.mark.parametrize(
    "shares", [{"No": "75%", "Yes": "25%"}, {"FALSE": "300 (75.0)", "TRUE": "100 (25.0%)"}, {0: 3, 1: 1}]
)
def test_shares_are_read_as_papers_print_them(shares):
    assert scores(averaged(shares), x=[None]) == pytest.approx([math.log(1.5)])


@pytest.mark.parametrize(
    ("shares", "message"),
    [({1: 0.25}, "add no"), ({1: 75, 2: 25}, "found 2, expected yes or no"), ({0: 0, 1: 0}, "add up to 0")],
)
def test_shares_must_cover_a_yes_or_no(shares, message):
    with pytest.raises(InputError, match=message):
        averaged(shares)


@pytest.mark.parametrize(
    ("declared", "message"), [(YES_NO, "expected yes or no"), (NUMBER | {"range": [0, 1]}, "expected 0 to 1")]
)
def test_a_reference_sample_holds_only_possible_values(declared, message):
    reference = SOURCED | {"table": [["x"], [1], [2]]}
    with pytest.raises(InputError, match=f"found 2, {message}"):
        risk_model(inputs={"x": declared}, standardise="reference", reference=reference)


@pytest.mark.parametrize(
    ("incidence", "message"),
    [
        (rates(("40-49", 0.01), header=("age", "rate")), "give bands in the columns from_age and to_age"),
        (rates((40, "", 0.01)), "a band needs its to_age"),
        (rates((80, 90, 0.01)), "no age in common"),
    ],
)
def test_slips_in_ages(incidence, message):
    with pytest.raises(InputError, match=message):
        risk_model(incidence=incidence)


def test_tables_whose_groups_multiply_past_the_limit_are_refused():
    levels = [f"level {number}" for number in range(30)]
    rows = [(level, 40, 80, 0.01) for level in levels]
    competing = {key: rates(*rows, header=(key, "from_age", "to_age", "rate")) for key in "abc"}
    with pytest.raises(InputError, match="3,510,000 rates by group"):
        risk_model("{}", dict.fromkeys("abc", category(*levels)), competing=competing)


def test_a_table_of_snps_by_stratum_may_have_further_columns():
    snps = [["snp", "gene", "a", "b", "frequency"], ["rs1", "TERT", "0.1", "0.3", "0.25"]]
    model = model_of({"site": category("a", "b")}, "{}", snps=snps, strata="site")
    assert scores(model, site=["a", "b"], rs1=2) == pytest.approx([0.2, 0.6])
