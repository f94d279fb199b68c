import numpy as np
import pytest

from riskbench import InputError, fit_model, predict
from tests.fit.cohorts import clinic, regression


def test_inputs_take_their_types_from_the_data():
    terms = {"marker": None, "stage": {"reference": "II"}, "smoker": {}, "status": {"reference": 0}}
    inputs = fit_model(regression(settings={"terms": terms}), clinic()).spec.inputs
    assert [each.type for each in inputs.values()] == ["number", "category", "yes_no", "category"]
    assert inputs["stage"].levels == ("I", "II", "III")


def test_a_stray_word_does_not_turn_a_number_into_a_category():
    data = clinic(100).astype({"marker": str})
    data.loc[3, "marker"] = "pending"
    with pytest.raises(InputError, match="pending"):
        fit_model(regression(), data)


def with_column(name, values):
    data = clinic()
    return data.assign(**{name: np.random.default_rng(2).choice(values, len(data))})


@pytest.mark.parametrize(
    ("name", "values", "term", "kind", "levels"),
    [
        ("aspirin", ["yes", "no"], {}, "yes_no", ()),
        ("aspirin", [0, 1], {}, "number", ()),
        ("aspirin", [0, 75, 300], {}, "number", ()),
        ("aspirin", ["never", "daily"], {"reference": "never"}, "category", ("daily", "never")),
        ("density", [0.82, 1.05, 1.31], {}, "number", ()),
        ("density", [1, 2, 3, 4], {}, "number", ()),
        ("density", [1, 2, 3, 4], {"reference": 2}, "category", ("1", "2", "3", "4")),
        ("density", ["A", "B", "C", "D"], {"levels": list("DCBA")}, "category", tuple("DCBA")),
        ("race", ["white", "black", "asian"], {}, "category", ("asian", "black", "white")),
        ("race", ["Malay", "Tamil"], {"reference": "Tamil"}, "category", ("Malay", "Tamil")),
        ("births", [0, 45, 120], {}, "number", ()),
        ("sex", ["F", "M"], {}, "category", ("F", "M")),
        ("bmi", ["lean", "obese"], {"reference": "obese"}, "category", ("lean", "obese")),
        ("hysterectomy", [0, 1], {"reference": 1}, "category", ("0", "1")),
        ("hysterectomy", [0, 1], {"levels": [1, 0]}, "category", ("1", "0")),
    ],
)
def test_a_name_from_the_vocabulary_is_fitted_like_any_other(tmp_path, name, values, term, kind, levels):
    data, risks = with_column(name, values), {}
    for column in (name, "own"):
        renamed, path = data.rename(columns={name: column}), tmp_path / f"{column}.yaml"
        fitted = fit_model(regression(settings={"terms": {"marker": {}, column: term}}), renamed)
        assert (fitted.spec.inputs[column].type, fitted.spec.inputs[column].levels) == (kind, levels)
        fitted.write(path)
        risks[column] = predict(path, renamed).iloc[:, 1]
    assert risks[name].between(0, 1).all()
    np.testing.assert_array_equal(risks[name], risks["own"])


@pytest.mark.parametrize(
    ("name", "values", "term", "kind", "levels"),
    [
        ("aspirin", ["High", "Low", "NONE"], {}, "category", ("none", "low", "high")),
        ("density", ["A", "B", "C", "D"], {"reference": "b"}, "category", ("a", "b", "c", "d")),
        ("hysterectomy", [0, 1], {}, "yes_no", ()),
        ("hysterectomy", [0, 1], {"levels": ["no", "yes"]}, "yes_no", ()),
    ],
)
def test_data_with_exactly_the_vocabularys_levels_take_its_order(tmp_path, name, values, term, kind, levels):
    fitted = fit_model(regression(settings={"terms": {name: term}}), with_column(name, values))
    assert (fitted.spec.inputs[name].type, fitted.spec.inputs[name].levels) == (kind, levels)
    fitted.write(tmp_path / "fitted.yaml")
    assert "null" not in (tmp_path / "fitted.yaml").read_text()


def test_an_input_of_the_spec_without_a_type_asks_for_the_vocabulary():
    spec = {"outcome": "relapse", "inputs": {"births": {"unknown": "refuse"}}}
    file = regression(settings={"terms": {"births": {}}}, spec=spec)
    assert fit_model(file, with_column("births", [0, 1, 2])).spec.inputs["births"].type == "count"
    with pytest.raises(InputError, match="120"):
        fit_model(file, with_column("births", [0, 1, 120]))


@pytest.mark.parametrize("reference", "Bb")
def test_a_reference_level_may_be_in_either_case(reference):
    fit = regression(settings={"terms": {"density": {"reference": reference}}})
    terms = fit_model(fit, with_column("density", list("ABCD"))).tables["coefficients"].term
    assert list(terms[:3]) == ["density[a]", "density[c]", "density[d]"]
