import numpy as np
import pytest
from attrs import evolve

from riskbench import Computed, Model
from riskbench.spec.loading import load_spec
from riskbench.testing import ConformanceError, check_model, random_people
from riskbench.testing.models import CHECKS
from tests.specs import write_spec


def sound(model, age, years):
    return -np.expm1(-age / 5000 * years)


def changes_its_input(model, age, years):
    model.seen.columns["density"].codes[:] = 0
    return sound(model, age, years)


def holds_a_lambda(model, age, years):
    model.cache = lambda: None
    return sound(model, age, years)


BROKEN = {
    "inputs_stay_untouched": changes_its_input,
    "scores_someone": lambda model, age, years: age * np.nan,
    "values_are_finite": lambda model, age, years: np.where(age > 90, np.nan, sound(model, age, years)),
    "risks_lie_between_0_and_1": lambda model, age, years: age / 100 * years,
    "risk_is_0_at_horizon_0": lambda model, age, years: sound(model, age, years + 1),
    "risk_never_falls_with_the_horizon": lambda model, age, years: sound(model, age, years % 5),
    "horizons_may_differ_by_person": lambda model, age, years: sound(model, age, np.max(years)),
    "row_order_changes_nothing": lambda model, age, years: sound(model, np.sort(age), years),
    "batch_changes_nothing": lambda model, age, years: sound(model, age / age.mean(), years),
    "pickling_keeps_predictions": holds_a_lambda,
    "monotone_where_declared": lambda model, age, years: sound(model, 200 - age, years),
}


class Formula(Model):
    def compute(self, data, horizons, kind):
        self.seen = data
        formula = BROKEN.get(self.numbers, sound)
        return Computed(np.array([formula(self, data.numbers("age"), years) for years in horizons]))


@pytest.fixture
def spec(tmp_path):
    spec = load_spec(write_spec(tmp_path, "age: {unknown", "age: {monotone: increasing, unknown"))
    return evolve(
        spec, scope={}, inputs={name: evolve(each, unknown="rule") for name, each in spec.inputs.items()}
    )


@pytest.fixture
def data(spec):
    return random_people(Formula(spec, "", {}), 60, seed=1, unknown=0)


def test_a_sound_model_passes(spec, data):
    assert check_model(Formula(spec, "", {}), data) is None


@pytest.mark.parametrize("check", [check.__name__ for check in CHECKS])
def test_each_check_catches_a_model_broken_on_purpose(check, spec, data):
    with pytest.raises(ConformanceError) as caught:
        check_model(Formula(spec, check, {}), data)
    assert check in caught.value.failures
