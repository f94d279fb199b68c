import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, fit_model, load_model, predict
from riskbench.testing import check_model
from tests.bcsc.tice.cohorts import example, tice, women
from tests.fit.cohorts import COMPETING


def test_the_example_recovers_the_model_that_made_its_cohort():
    table = example().tables["coefficients"].set_index("term")
    scores = [
        (table.estimate[name] - true) / table.se[name]
        for term in load_model("bcsc-bbd").predictor.terms.values()
        for name, true in zip(term.shape.columns, _free(term), strict=True)
        if "atypia" not in name and "lcis" not in name  # ten events are too few for a normal score
    ]
    assert len(scores) == 18
    assert np.abs(scores).max() < 3.3
    ratios = (
        predict(example().model, women(), horizons=[5]).risk_5
        / predict("bcsc-bbd", women(), horizons=[5]).risk_5
    )
    assert ratios.median() == pytest.approx(1, abs=0.03)
    check_model(example().model)


def _free(term):
    by_level = dict(zip(term.shape.levels, term.coefficients[:, 0].T, strict=True))
    return np.concatenate([values for level, values in by_level.items() if level != term.shape.reference])


def test_interactions_that_the_data_do_not_support_are_dropped():
    tests = tice(keep_interactions_below=0.001).tables["interactions"]
    assert len(tests) < len(example().tables["interactions"])
    assert (tests.groupby("term").p_value.last() < 0.001).all()


def test_further_entries_do_not_count_towards_prevalence():
    again = women().query("biopsies == 0").head(3000).assign(biopsies=1, biopsy_result="atypia")
    both = pd.concat([women(), again.assign(age=again.age + 0.5)])
    first, second = (tice(data).spec.numbers.child("population").plain() for data in (women(), both))
    assert first == second


def test_a_cluster_that_is_no_woman_is_not_taken_for_one():
    fit = {"method": "tice", "parent": "bcsc-bbd", "outcome": COMPETING, "cluster": "clinic"}
    fit["settings"] = {"terms": {"density": {}}, "adjust": {}, "intervals": [5]}
    data = women().assign(clinic=np.arange(len(women())) % 50)
    with pytest.raises(InputError, match="not one woman's entries"):
        fit_model(fit, data)
    fitted = fit_model(fit | {"inputs": {"entry_number": {"value": 1}}}, data)
    assert fitted.spec.fitted.details["rows for prevalence"] == str((data.age >= 40).sum())


def test_a_small_cohort_can_merge_levels_and_do_without_interactions(cli):
    groups = {"none": ["none"], "any": ["undiagnosed", "nonproliferative", "proliferative", "atypia", "lcis"]}
    derived = {"benign": {"of": "benign_disease", "groups": groups}}
    tice(derived=derived, terms={"benign": {"reference": "none"}}, adjust={}).write("small.yaml")
    assert "passed" in cli("check", "small.yaml", "--quick")


def test_prevalence_may_come_from_other_data(tmp_path):
    women().assign(relatives_breast=lambda frame: frame.id // 20 % 2).to_csv(
        tmp_path / "all.csv", index=False
    )
    model = tice(prevalence={"data": tmp_path / "all.csv", "weight": "weight"}).model
    pair = pd.DataFrame({"relatives_breast": [0, 1, None]}).assign(
        age=55, race="white", density="b", biopsies=0
    )
    risks = predict(model, pair.assign(biopsy_result=None), horizons=[1]).risk_1
    assert risks[2] == pytest.approx(risks[:2].mean(), rel=0.01)


def test_a_missing_race_is_named_and_can_be_left_out():
    white = women().query("race == 'white'")
    with pytest.raises(InputError, match="level 'black' of the term race has nobody"):
        tice(white)
    assert "black, asian" in tice(white, adjust={"age": {}}).spec.caveat
