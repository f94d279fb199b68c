import random

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from riskbench import InputError, load_model
from riskbench.config.tree import Place, tree_of
from riskbench.spec.loading import load_spec
from riskbench.stats.distinct import distinct
from tests.engines.building import predicted, rates, risk_model

BANDS = st.lists(st.floats(0, 0.2), min_size=4, max_size=4).map(
    lambda values: rates(*((40 + 10 * at, 50 + 10 * at, value) for at, value in enumerate(values)))
)
AGES, YEARS = st.floats(40, 60), st.floats(0, 10)


@given(BANDS, BANDS, AGES, YEARS)
def test_two_causes_share_out_the_risk_of_either(first, second, age, years):
    models = [risk_model(incidence=a, competing={"other": b}) for a, b in ((first, second), (second, first))]
    absolute, net = (
        np.array([predicted(model, [years], kind, age=age, x=0).values[0, 0] for model in models])
        for kind in ("absolute", "net")
    )
    assert_allclose(absolute.sum(), 1 - np.prod(1 - net), atol=1e-12)


@given(BANDS, AGES, YEARS, YEARS, st.floats(-2, 2))
def test_net_survival_multiplies_over_adjoining_intervals(incidence, age, first, second, x):
    model = risk_model("x: {times: 1 + (age >= 55), effect: 1}", incidence=incidence, update_at=[55])
    years = np.array([first, second, first + second])
    survival = 1 - predicted(model, [years], "net", age=[age, age + first, age], x=x).values[0]
    assert_allclose(survival[0] * survival[1], survival[2], atol=1e-12)


@given(st.lists(st.tuples(*[st.sampled_from([np.nan, -1, 0, 0.5, 1, 255, 256, np.inf])] * 3), max_size=30))
def test_distinct_rows_rebuild_the_table_and_none_repeats(rows):
    table = np.array(rows, dtype=float).reshape(-1, 3)
    kept, kinds = distinct(table.T, len(table))
    assert_array_equal(table[kept][kinds], table)
    assert len(kept) == len({str(row) for row in table.tolist()})


@pytest.mark.parametrize("name", ["gail", "bcsc-biopsy"])
def test_damaged_numbers_give_a_model_or_an_input_error(name):
    spec, generator = load_spec(name), random.Random(1)
    places = list(every_place(spec.place.at("numbers")))
    oddities = [None, "", "0", "-1", "1e300", "age", "race", "yes", "reference", [], {}, [[]], {"a": "1"}]
    refused = 0
    for _ in range(60):
        other = generator.choice([tree_of(generator.choice(oddities)), generator.choice(places).node])
        damaged = evolve(spec, place=Place(spec.place.node.replaced(generator.choice(places).keys, other)))
        try:
            risks = predicted(load_model(damaged), [5], age=[40, 74], biopsies=[None, 1]).values
        except InputError:
            refused += 1
        else:
            assert not ((risks < 0) | (risks > 1)).any()
    assert refused > 30


def every_place(place):
    yield place
    for child in place.children():
        yield from every_place(child)
