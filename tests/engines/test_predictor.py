import numpy as np
from numpy.testing import assert_allclose

from tests.engines.building import (
    INPUTS,
    PEOPLE,
    model_of,
    people,
    predicted,
    scores,
)


def test_strata_choose_the_column_of_the_table_and_come_back_with_a_score():
    strata = {"of": "age", "bands": ["under 50", "from 50"]}
    model = model_of(INPUTS, "{x: {effect: {under 50: 1, from 50: -1}}, smoker: 10}", strata=strata)
    prediction = predicted(model, **PEOPLE)
    assert_allclose(prediction.values[0], [11, -4, 1])
    assert list(prediction.strata.labels()) == ["under 50", "from 50", "from 50"]


def test_an_option_switches_terms():
    terms = "{one: {of: x, effect: 1, when: reading == 'A'}, two: {of: x, effect: 2, when: reading == 'B'}}"
    options = {"reading": {"default": "A", "choices": ["A", "B"]}}
    for choice, name, slope in (("A", "one", 1), ("B", "two", 2)):
        model = model_of(INPUTS, terms, options=options, chosen={"reading": choice})
        assert_allclose(scores(model, **PEOPLE), np.multiply(PEOPLE["x"], slope))
        assert list(model.explain(people(model, **PEOPLE))) == [name]


def test_a_term_that_cannot_be_worked_out_gives_a_reason():
    model = model_of(INPUTS, "{size: {of: log(x), effect: 1}, age: {bands: {from 45: 0, from 55: 1}}}")
    prediction = predicted(model, **PEOPLE | {"x": [1, 0, 1]})
    assert [reason.split()[2:3] for reason in prediction.reasons.labels()] == [["age"], ["size"], []]
    assert np.isnan(prediction.values[0, :2]).all()
