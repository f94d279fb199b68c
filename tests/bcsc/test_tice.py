from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbench import Design, InputError, cox_fit, fit_model, load_model, predict, registry
from riskbench.config.tree import read_yaml, tree_of
from riskbench.testing import check_model
from riskbench_bcsc.tice.curves import cubic_curve, exponential_curve
from tests.fit.cohorts import COMPETING

EXAMPLE = Path(__file__).parents[2] / "examples/fit-bcsc.yaml"
AGES = np.arange(35.0, 85)


@cache
def women():
    """A simulated cohort in which the rare findings and the cancers are kept, and most others are not."""
    everyone = registry.simulators()["bcsc"].simulate(400_000, 1)
    kept = (everyone.status == 1) | everyone.biopsy_result.isin(["atypia", "lcis"])
    return everyone.assign(weight=np.where(kept, 1, 20))[kept | (everyone.id % 20 == 0)]


def tice(data=None, **settings):
    fit = {"method": "tice", "parent": "bcsc-bbd", "outcome": COMPETING, "weight": "weight", "id": "id"}
    return fit_model(
        fit | {"cluster": "id", "settings": {"intervals": [5], **settings}}, women() if data is None else data
    )


@cache
def example():
    changes = {"simulate": None, "validation": None, "weight": "weight", "settings": {"intervals": [0.01, 5]}}
    return fit_model(read_yaml(EXAMPLE).overlaid(tree_of(changes)).value, women())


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


def test_the_curves_give_the_published_average_risks():
    average = pd.DataFrame({"age": [35, 50, 74], "race": ["white", "black", "asian"]}).assign(
        relatives_breast=None, density=None, biopsies=None, biopsy_result=None
    )
    ours, published = (
        predict(model, average, horizons=[10]).risk_10 for model in (example().model, "bcsc-bbd")
    )
    np.testing.assert_allclose(ours, published, rtol=1e-3)


def test_ratios_at_an_age_are_those_of_the_spec():
    table = example().tables["ratios_by_age"].set_index(["term", "age"])
    ratio = table.ratio["benign_disease[lcis]", 70]
    pair = pd.DataFrame({"biopsies": [1, 0], "biopsy_result": ["lcis", None]})
    pair = pair.assign(age=70, race="white", relatives_breast=0, density="b")
    risks = predict(example().model, pair, horizons=[1]).risk_1
    assert risks[0] / risks[1] == pytest.approx(ratio)


def test_an_interval_is_a_fit_with_late_entry_and_an_empty_level_has_a_note():
    table = tice(terms={"family_history": {"levels": ["no", "yes"]}}, adjust={}).tables["ratios_by_interval"]
    late = women()[women().time > 5]
    design = Design(("x",), (late.relatives_breast.to_numpy()[:, None] > 0) * 1.0)
    time, event, weight = late.time.to_numpy(), late.status.to_numpy() == 1, late.weight.to_numpy() * 1.0
    expected = cox_fit(design, time, event, weight, entry=time * 0 + 5).estimates.coefficients[0]
    assert table.ratio[table.from_year == 5].item() == pytest.approx(np.exp(expected))
    first = example().tables["ratios_by_interval"].query("to_year == 0.01 and term == 'benign_disease[lcis]'")
    assert first.ratio.isna().all()
    assert "no events" in first.note.item()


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


def test_curves_are_recovered_from_the_means_of_bands():
    def banded(rates):
        return np.repeat(rates.reshape(-1, 5).mean(axis=1), 5)

    cubic = [-7e-6, 1.1e-3, -4.3e-2, 0.52]
    assert cubic_curve(AGES, banded(np.polyval(cubic, AGES))) == pytest.approx(cubic)
    assert exponential_curve(AGES, banded(0.005 * np.exp(0.08 * AGES))) == pytest.approx([0.005, 0.08])
    with pytest.raises(ValueError, match="negative at age 35"):
        cubic_curve(AGES, banded(np.maximum(AGES - 37, 0.01) * (AGES >= 40)) + AGES // 5 * 1e-6)
