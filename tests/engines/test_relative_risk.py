import numpy as np
import pytest
from numpy import exp, log
from numpy.testing import assert_allclose

from riskbench import InputError
from tests.engines.building import AVERAGED, NUMBER, SOURCED, people, predicted, risk_model

POPULATION = {"a": SOURCED | {"shares": {"no": 3, "yes": 1}}}


def hazards(model, **given):
    return -log(1 - predicted(model, [1], "net", age=50, **given).values[0])


def test_an_attributable_fraction_lowers_the_baseline():
    model = risk_model(standardise="attributable", attributable=SOURCED | {"table": [["fraction"], [0.4]]})
    assert_allclose(hazards(model, x=[0, log(2)]), [0.006, 0.012])
    assert_allclose(exp(model.explain(people(model, age=50, x=0))["standardisation"]), 0.6)


def test_standardised_to_a_population_the_average_person_has_its_incidence():
    model = risk_model(
        "a: 5", {"a": AVERAGED}, scale="ratio", standardise="population", population=POPULATION
    )
    assert_allclose(hazards(model, a=[0, 1, None]), [0.005, 0.025, 0.01])
    terms = model.explain(people(model, age=50, a=1))
    assert_allclose(exp([terms["a"], terms["standardisation"]]), [[5], [0.5]])


def test_without_competing_rates_the_risk_is_net_only():
    assert risk_model(kind="net", competing={}).kinds == ("net",)
    with pytest.raises(InputError, match="absolute risk with `competing` rates"):
        risk_model(competing={})


@pytest.mark.parametrize("rule", ["exact", "yearly", "icare"])
def test_an_enormous_ratio_gives_a_risk_of_1(rule):
    assert_allclose(
        predicted(risk_model(integration=rule), [5], age=50, x=[50, 5000]).values, np.ones((1, 2))
    )


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"standardise": "population"}, "needs the distribution of every risk factor; add x"),
        ({"standardise": "attributable"}, "give both or neither"),
        ({"update_at": "sometimes"}, "expected whole ages"),
    ],
)
def test_blocks_that_do_not_fit_together(numbers, message):
    with pytest.raises(InputError, match=message):
        risk_model("{a: 1, x: 1}", {"a": AVERAGED, "x": NUMBER}, population=POPULATION, **numbers)


@pytest.mark.parametrize("rule", ["exact", "yearly"])
def test_a_flag_puts_its_note_on_those_whom_it_concerns(rule):
    model = risk_model(integration=rule, derived={"twice": "2 * x"}, flags={"rarely seen": "twice > 3"})
    assert list(predicted(model, [5], age=50, x=[1, 2, 1]).notes["rarely seen"]) == [False, True, False]
