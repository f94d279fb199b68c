import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from riskbench import InputError
from tests.engines.building import AVERAGED, NUMBER, SOURCED, category, model_of, predicted, scores

INPUTS = {"x": NUMBER, "sex": category("female", "male")}


def cox(**baseline):
    numbers = {"strata": "sex", "baseline": SOURCED | baseline}
    return model_of(INPUTS, "x: 2", engine="cox", kind="net", scale="ratio", **numbers)


def test_a_probability_from_odds():
    model = model_of(INPUTS, "x: 2", kind="probability", scale="ratio", intercept=0.25)
    assert_allclose(scores(model, sex="male", x=[0, 2, 4, -5000, 5000]), [0.2, 0.5, 0.8, 0, 1])


def test_a_probability_needs_an_intercept():
    with pytest.raises(InputError, match="a probability needs an `intercept`"):
        model_of(INPUTS, "x: 2", kind="probability")


def test_cox_risk_by_stratum_from_a_centred_baseline():
    model = cox(survival={5: {"female": 0.9, "male": 0.8}}, centre=np.log(2))
    prediction = predicted(model, [5], x=[1, 2, 2], sex=["female", "female", "male"])
    assert_allclose(prediction.values[0], [0.1, 0.19, 0.36])
    assert not prediction.notes


def test_cox_interpolates_with_a_note_and_never_extrapolates():
    years = np.array([0, 2.5, 7.5, 10, 10.5])
    prediction = predicted(cox(survival={10: 0.36, 5: 0.81}), [years], x=[0] * 5, sex="male")
    assert_allclose(prediction.values[0], [0, 0.1, 0.46, 0.64, np.nan])
    assert [list(rows) for rows in prediction.notes.values()] == [[False, True, True, False, False]]
    assert prediction.reasons.counts() == {"the baseline survival ends at 10 years": 1}


@pytest.mark.parametrize("survival", [{5: 98}, {5: 0.8, 10: 0.9}, {0: 0.9}, {5: 0}, {}])
def test_an_impossible_baseline_is_refused(survival):
    with pytest.raises(InputError, match=r"baseline\.survival: expected years above 0"):
        cox(survival=survival)


def test_a_cumulative_hazard_can_stand_for_the_survival():
    prediction = predicted(cox(cumulative_hazard={1: 0, 5: 1e-20}), [1, 5], x=[70], sex="male")
    assert_allclose(prediction.values[:, 0], [0, -np.expm1(-1e-20 * 2.0**70)])
    with pytest.raises(InputError, match="never falls"):
        cox(cumulative_hazard={1: 0.2, 5: 0.1})
    with pytest.raises(InputError, match="not both"):
        cox(cumulative_hazard={5: 0.1}, survival={5: 0.9})


def test_no_risk_is_minus_0():
    assert not np.signbit(predicted(cox(survival={5: 1}), [5], x=[0], sex="male").values).any()


RISK_OF = {"logistic": lambda log: 1 / (1 + np.exp(-log)), "cox": lambda log: -np.expm1(-np.exp(log))}


def averaging(engine, logs, shares, start=-1.5):
    """Independent factors x0, x1 and so on, with a log odds or log hazard of `start` in someone with none."""
    names = [f"x{index}" for index in range(len(logs))]
    terms = "{" + ", ".join(f"{name}: {log}" for name, log in zip(names, logs, strict=True)) + "}"
    population = {
        name: SOURCED | {"shares": {"no": 1 - share, "yes": share}}
        for name, share in zip(names, shares, strict=True)
    }
    numbers = {"kind": "probability", "intercept": start}
    if engine == "cox":
        numbers = {"kind": "net", "baseline": SOURCED | {"cumulative_hazard": {5: float(np.exp(start))}}}
    return model_of(dict.fromkeys(names, AVERAGED), terms, engine=engine, population=population, **numbers)


def test_an_unknown_input_gets_the_mean_risk():
    # Odds of 1 to 4 without the factor and 1 to 1 with it, which a quarter have.
    model = averaging("logistic", [float(np.log(4))], [0.25], float(np.log(0.25)))
    assert_allclose(scores(model, x0=[0, 1, None]), [0.2, 0.5, 0.75 * 0.2 + 0.25 * 0.5])


@pytest.mark.parametrize("engine", RISK_OF)
@pytest.mark.parametrize(("count", "strength"), [(3, 1), (5, 30), (14, 0.1), (14, 0.4), (14, 1.2)])
def test_unknown_inputs_are_averaged_together(engine, count, strength):
    random = np.random.default_rng(count)
    logs, shares = random.normal(0, strength, count).round(3), random.uniform(0.01, 0.6, count).round(3)
    known = np.where(random.random((30, count)) < np.linspace(0, 1, 30)[:, None], np.nan, 1.0)
    everyone = np.indices([2] * count).reshape(count, -1).T
    chances = np.where(everyone, shares, 1 - shares).prod(axis=1)
    risks = RISK_OF[engine](everyone @ logs - 1.5)
    alike = [np.all(np.isnan(row) | (everyone == row), axis=1) for row in known]
    expected = [np.average(risks[rows], weights=chances[rows]) for rows in alike]
    model = averaging(engine, logs.tolist(), shares.tolist())
    found = predicted(model, [5], **{f"x{index}": known[:, index] for index in range(count)})
    assert_allclose(found.values[0], expected, rtol=1e-12 if 2**count <= 64 else 1e-6)


@pytest.mark.parametrize("engine", RISK_OF)
def test_hundreds_of_inputs_may_be_unknown(engine):
    carried = np.arange(301)
    expected = stats.binom.pmf(carried, 300, 0.3) @ RISK_OF[engine](0.15 * carried - 15)
    model = averaging(engine, [0.15] * 300, [0.3] * 300, -15)
    assert_allclose(predicted(model, [5], x0=[None]).values[0], expected, rtol=1e-6)


def test_risks_are_averaged_through_an_interaction_with_what_is_known():
    population = {"a": SOURCED | {"shares": {"no": 3, "yes": 1}}}
    numbers = {"kind": "probability", "intercept": -1, "population": population}
    model = model_of({"a": AVERAGED, "x": NUMBER}, "{x: 1, a: {times: x, effect: 2}}", **numbers)
    x = np.array([0.5, -2])
    expected = 0.75 * RISK_OF["logistic"](x - 1) + 0.25 * RISK_OF["logistic"](3 * x - 1)
    assert_allclose(scores(model, x=x, a=None), expected)
