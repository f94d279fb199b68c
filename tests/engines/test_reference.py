import numpy as np
import pytest
from numpy import exp
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import (
    AVERAGED,
    NUMBER,
    SOURCED,
    YES_NO,
    people,
    predicted,
    rates,
    risk_model,
)

MEASURED = {"type": "number", "unknown": "average"}


def with_sample(terms, inputs, table, reference=(), integration="icare", **numbers):
    reference = SOURCED | {"table": table} | dict(reference)
    return risk_model(
        terms, inputs, standardise="reference", reference=reference, integration=integration, **numbers
    )


def test_the_baseline_rises_as_those_at_high_risk_leave():
    table = [["a", "w"], ["no", 3], ["yes", 1]]
    model = with_sample(
        "a: 5", {"a": AVERAGED}, table, {"weight": "w"}, scale="ratio", incidence=rates((40, 80, 0.1))
    )
    # At 40 the mean ratio is 2 and the baseline 0.05. A year on, 3 exp(-0.05) and exp(-0.25) remain.
    low, high = 3 * exp(-0.05), exp(-0.25)
    expected = [0.05, 0.1 * (low + high) / (low + 5 * high)]
    assert_allclose(predicted(model, [1], age=[40, 41], a=0).values[0], expected, rtol=1e-12)


def test_an_unknown_input_gets_the_mean_risk_of_those_who_are_alike_in_the_rest():
    generator = np.random.default_rng(1)
    a = generator.integers(0, 2, 300)
    x = generator.normal(a, 1.5)
    model = with_sample(
        "{a: 0.7, x: 1}",
        {"a": AVERAGED, "x": MEASURED},
        [["a", "x"], *zip(a, x, strict=True)],
        integration="exact",
    )
    theirs = predicted(model, [5, 30], age=45, a=a, x=x).values
    found = predicted(model, [5, 30], age=45, a=[0, 1, None]).values
    expected = [theirs[:, rows].mean(axis=1) for rows in (a == 0, a == 1, a >= 0)]
    assert_allclose(found.T, expected, rtol=1e-9)
    assert_allclose(model.explain(people(model, age=45, a=1))["unknown terms"], x[a == 1].mean())


def test_someone_unlike_anyone_in_the_sample_is_matched_to_the_nearest():
    table = [["a", "x"], [0, 0], [1, 10]]
    model = with_sample("{a: 1, x: 0.1}", {"a": AVERAGED, "x": MEASURED}, table)
    found = predicted(model, [5], age=45, x=[-3, 2, 8, 13]).values[0]
    assert_allclose(found, predicted(model, [5], age=45, a=[0, 0, 1, 1], x=[0, 0, 10, 10]).values[0])


def test_simulated_genotypes_lean_towards_risk_with_a_family_history():
    inputs = {"a": AVERAGED, "rs1": MEASURED}
    terms = "{a: 2, rs1: {effect: 4, frequency: 0.2}}"
    model = with_sample(
        terms, inputs, [["a"], [0], [1]], {"copies": 20_000, "family_history": "a"}, scale="ratio"
    )
    alleles = model.explain(people(model, age=45, a=[0, 1]))["unknown terms"] / np.log(4)
    assert_allclose(alleles, [2 * 0.2, 2 * 0.4 / 1.2], atol=0.015)


@pytest.mark.parametrize(
    ("terms", "table", "message"),
    [
        ("x: 1", [["x"], [1], [None]], r"table\[3\]: the term x cannot be worked out"),
        ("x: 1", [["y"], [1]], "there is no column 'x'"),
        ("x: 1", [["x"], [0], [170]], "check units"),
        ("x: {times: age, effect: 1}", [["x"], [1]], "no term may depend on age"),
    ],
)
def test_mistakes(terms, table, message):
    with pytest.raises(InputError, match=message):
        with_sample(terms, {"x": MEASURED}, table)


def test_a_known_value_outside_a_terms_bands_is_not_treated_as_unknown():
    model = with_sample("x: {bands: {from 1: 0, from 2: 1}}", {"x": MEASURED}, [["x"], [1], [2]])
    prediction = predicted(model, [5], age=45, x=[0, None])
    assert list(np.isnan(prediction.values[0])) == [True, False]
    assert prediction.reasons.counts() == {"the term x cannot be worked out from the inputs": 1}


@pytest.mark.parametrize(
    ("declared", "message"), [(YES_NO, "expected yes or no"), (NUMBER | {"range": [0, 1]}, "expected 0 to 1")]
)
def test_a_reference_sample_holds_only_possible_values(declared, message):
    reference = SOURCED | {"table": [["x"], [1], [2]]}
    with pytest.raises(InputError, match=f"found 2, {message}"):
        risk_model(inputs={"x": declared}, standardise="reference", reference=reference)
