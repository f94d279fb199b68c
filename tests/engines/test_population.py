import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import (
    AVERAGED,
    NUMBER,
    SOURCED,
    category,
    model_of,
    people,
    predicted,
    scores,
)

TWO = {"a": AVERAGED, "b": AVERAGED}
A = SOURCED | {"shares": {"no": 75, "yes": 25}}
B = SOURCED | {"shares": {"no": 0.5, "yes": 0.5}}
SNP = {"type": "count", "unknown": "average"}


def ratios(model, **given):
    return np.exp(scores(model, **given))


def test_an_unknown_input_gets_the_mean_ratio_not_the_mean_logarithm():
    model = model_of(TWO, "{a: 3, b: 5}", scale="ratio", population={"a": A, "b": B})
    # The means are 0.75 + 0.25 * 3 = 1.5 and 0.5 + 0.5 * 5 = 3.
    assert_allclose(ratios(model, a=[None, 1, None, 0], b=[0, None, None, 1]), [1.5, 9, 4.5, 5])


def test_an_interaction_joins_two_blocks():
    terms = "{a: 3, b: 5, both: {of: a, times: b, effect: 2}}"
    model = model_of(TWO, terms, scale="ratio", population={"a": A, "b": B})
    # With b: 5 * (0.75 + 0.25 * 6) = 11.25. Without: 1.5.
    assert_allclose(ratios(model, a=None, b=[1, 0, None]), [11.25, 1.5, 6.375])
    explained = model.explain(people(model, a=[None], b=1))
    assert_allclose(np.exp([explained["b"][0], explained["a, b, both: unknown part"][0]]), [5, 2.25])


def test_a_joint_table_is_read_given_what_is_known():
    table = [["a", "b", "share"], ["no", "no", 6], ["no", "yes", 2], ["yes", "yes", 2]]
    population = {"both": SOURCED | {"of": ["a", "b"], "table": table}}
    model = model_of(TWO, "{a: 3, b: 5}", scale="ratio", population=population)
    assert_allclose(ratios(model, a=[1, 0, None, None], b=[None, None, 1, None]), [15, 2, 10, 4.6])


def test_shares_may_follow_group_and_age():
    table = [
        ["site", "a", "from_age", "to_age", "slope"],
        *([site, level, 0, 100, slope] for site, slope in (("x", 0.1), ("y", 0)) for level in ("yes",)),
        *([site, "no", 0, 100, 0] for site in "xy"),
    ]
    population = {"a": SOURCED | {"table": table, "share": "1 + slope * age"}}
    inputs = {"age": NUMBER, "site": category("x", "y"), "a": AVERAGED}
    model = model_of(inputs, "a: 3", scale="ratio", population=population)
    prediction = predicted(model, site=["x", "x", "y", "y"], age=[20, 20.9, 20, 100])
    assert_allclose(np.exp(prediction.values[0]), [2.5, 2.5, 2, np.nan])
    assert prediction.reasons.labels()[3] == "the term a cannot be worked out from the inputs"


@pytest.mark.parametrize(
    ("terms", "more"),
    [
        ("{rs1: {effect: 2, frequency: 0.1}, rs2: {effect: 0.5, frequency: 0.5}}", {}),
        ("{}", {"snps": [["snp", "effect", "frequency"], ["rs1", "2 (1 to 3)", 0.1], ["rs2", 0.5, 0.5]]}),
    ],
)
def test_unknown_genotypes_are_in_hardy_weinberg_proportions(terms, more):
    model = model_of({"rs1": SNP, "rs2": SNP}, terms, scale="ratio", **more)
    assert_allclose(ratios(model, rs1=[None, 2], rs2=[1, None]), [1.1**2 * 0.5, 4 * 0.75**2])


@pytest.mark.parametrize(
    ("population", "message"),
    [
        ({"a": A}, "inputs.b.unknown: averaging b needs its distribution"),
        ({"a": A, "b": B, "again": B | {"of": "b"}}, "b has two distributions"),
        ({"a": A, "c": B}, "there is no risk factor 'c'"),
        ({"a": A, "b": SOURCED | {"shares": {"no": -1, "yes": 2}}}, "share is -1; expected 0 or more"),
        ({"a": A, "b": SOURCED | {"shares": {"yes": 0.2}}}, "every level must be covered; add no"),
        (
            {"a": A, "b": SOURCED | {"table": [["a", "b", "share"], ["no", "no", 1], ["yes", "yes", 1]]}},
            "a is a key of another block",
        ),
    ],
)
def test_mistakes(population, message):
    with pytest.raises(InputError, match=message):
        model_of(TWO, "{a: 1, b: 1}", population=population)


def test_a_known_number_that_the_table_lacks_is_kept_and_narrows_nothing():
    table = [["births", "a", "share"], [0, "no", 2], [1, "no", 1], [1, "yes", 1]]
    population = {"both": SOURCED | {"of": ["births", "a"], "table": table}}
    inputs = {"births": {"type": "count", "unknown": "average"}, "a": AVERAGED}
    model = model_of(inputs, "{births: 2, a: 5}", scale="ratio", population=population)
    assert_allclose(ratios(model, births=[0, 1, 3]), [1, 2 * 3, 8 * 2])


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
