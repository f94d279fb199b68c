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


def test_an_input_that_only_another_option_reads_is_still_read():
    options = {"full": {"default": "n", "choices": ["y", "n"]}}
    model = model_of({"x": NUMBER}, "{x: {when: full == 'y', effect: 2}}", options=options)
    assert model.unread == ()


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
