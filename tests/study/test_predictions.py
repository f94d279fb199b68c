"""What a study asks of its models, and what it says beside their results."""

import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, fit_model, predict
from tests.specs import write_spec

STATUS = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}
AGES = {"entry": "age", "event": ["diagnosed"], "competing": ["died"]}
HAZARD = -np.log(0.9) / 5
RATIOS = {"a": 0.5, "b": 1, "c": 2, "d": 3}


def counts_ratio(folder, people, outcome):
    models = {"small": {"model": str(write_spec(folder)), "kind": "net"}}
    study = {"outcome": outcome, "horizons": [5], "models": models, "metrics": ["eo_ratio_counts"]}
    return evaluate({**study, "censoring_strata": []}, people).table.estimate.item()


@pytest.fixture(scope="module")
def true_to_the_model():
    """A simulated risk of 23% in five years, with deaths, losses and a closing date."""
    random, size = np.random.default_rng(3), 100_000
    density = pd.Series(random.choice(list(RATIOS), size))
    age = np.full(size, 63.0)
    event = random.exponential(1 / (HAZARD * density.map(RATIOS) * 1.5**1.3))
    death, lost = random.exponential(10, size), random.exponential(6, size)
    closing = random.uniform(1, 9, size).round(3)
    ends = np.array([np.minimum(lost, closing), event, death])
    time, status = ends.min(axis=0), ends.argmin(axis=0)
    people = pd.DataFrame({"age": age, "density": density, "time": time, "status": status, "due": closing})
    left = people.age + time
    return people.assign(diagnosed=left.where(status == 1), died=left.where(status == 2), seen=left)


@pytest.mark.parametrize(
    "outcome",
    [
        STATUS,
        {**STATUS, "potential_time": "due"},
        {"ages": {**AGES, "censored": ["seen"]}},
        {"ages": {**AGES, "censored": ["seen"]}, "potential_time": "due"},
        {"ages": {**AGES, "competing": ["died", "seen"], "death": ["died"]}, "max_years": 8},
    ],
    ids=["no potential end", "a column", "last seen at diagnosis", "ages and a column", "a limit"],
)
def test_a_true_model_expects_as_many_events_as_there_are(tmp_path, true_to_the_model, outcome):
    # With 12,000 events the standard error is 0.009.
    assert counts_ratio(tmp_path, true_to_the_model, outcome) == pytest.approx(1, abs=0.02)


def test_expected_counts_step_by_step(tmp_path):
    people = pd.DataFrame(
        {"age": 50, "density": "b", "time": [1, 2, 3, 7], "status": [1, 2, 0, 0], "due": [4, 9, 3, 7]}
    )
    assert counts_ratio(tmp_path, people, STATUS) == pytest.approx((1 + 2 + 3 + 5) * HAZARD)
    risk = -np.expm1(-HAZARD * np.arange(6))
    died_early = risk[2] * (1 - risk[5]) / (1 - risk[2])
    found = counts_ratio(tmp_path, people, {**STATUS, "potential_time": "due"})
    assert found == pytest.approx(risk[4] + died_early + risk[3] + risk[5])


WOMEN = pd.DataFrame(
    {"age": 50, "density": list("abcd") * 10, "time": np.arange(1, 41) / 3, "status": [0, 0, 0, 0, 1] * 8}
)
NET = {"time": "time", "status": "status", "event": [1], "censored": [0]}
UNRECORDED = {"unknown": ["race", "relatives_breast", "biopsies", "biopsy_result"]}


def said(model, horizons):
    study = {"outcome": NET, "horizons": horizons, "models": {"m": str(model)}, "metrics": ["expected"]}
    return " ".join(evaluate({**study, **UNRECORDED}, WOMEN).models["m"].cautions)


def test_a_horizon_that_was_never_published_is_said():
    assert "published only for risk at 5 and 10 years, and is used here at 3 years" in said(
        "bcsc-bbd", [3, 5]
    )
    assert "published" not in said("bcsc-bbd", [5, 10])
    notes = predict("bcsc-bbd", WOMEN[:2].assign(years=[5, 3]), "years", mapping=UNRECORDED).note
    assert notes.str.contains("published only for risk at 5 and 10 years").tolist() == [False, True]


def test_a_cox_model_was_published_for_the_times_of_its_baseline(tmp_path):
    assert "at 5 and 10 years, and is used here at 2 years" in said(write_spec(tmp_path), [2])
    assert not said(write_spec(tmp_path, "scope:", "horizons: [2, 5]\nscope:"), [2])


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("", "does not say that its probability was published for 5"),
        ("horizons: [10],", "used here at 5 years"),
    ],
)
def test_a_probability_has_a_horizon_too(tmp_path, key, expected):
    (tmp_path / "flat.yaml").write_text(
        f"{{name: flat, title: t, engine: logistic, citation: c, outcome: o, kind: probability, {key}"
        " numbers: {effects: {source: s, status: assumed, scale: ratio, intercept: 0.25}}}"
    )
    assert expected in said(tmp_path / "flat.yaml", [5])


def followed_for(cancer):
    columns = {"cancers": {"breast": "bc", "contralateral": "cbc", "ovarian": "oc"}}
    ends = {"event": [cancer], "censored": ["death", "last_contact"]}
    return {
        "prepare": {"pedigrees": {"columns": columns, "entry": 2000, "follow_up": cancer}},
        "outcome": {"time": "follow_up_years", "status": "follow_up_end", **ends},
    }


FAMILIES = pd.DataFrame(
    {"family": range(40), "id": 1, "father": None, "mother": None, "sex": "F", "born": 1950, "age": 65}
).assign(bc=[45, 45, None, None] * 10, cbc=[55] + [None] * 39, oc=[None, None, 57] + [None] * 37)


def test_follow_up_for_another_disease_is_refused(tmp_path):
    study = {**followed_for("ovarian"), "horizons": [10], "metrics": ["expected"]}
    message = "boadicea predicts breast_cancer, but these data follow people for ovarian_cancer"
    with pytest.raises(InputError, match=message):
        evaluate({**study, "models": {"m": "boadicea"}}, FAMILIES)
    update = {"method": "update-intercept", "parent": "boadicea", "settings": {"horizon": 10}}
    with pytest.raises(InputError, match=message):
        fit_model({**followed_for("ovarian"), **update}, FAMILIES)

    path = tmp_path / "ovary.yaml"
    path.write_text("{name: ovary, title: Ovarian risk, extends: boadicea, numbers: {predicts: ovary}}")
    assert evaluate({**study, "models": {"m": str(path)}}, FAMILIES).table.estimate.item() < 0.01
    with pytest.raises(InputError, match="one study compares models of one disease"):
        evaluate({**study, "models": {"m": str(path), "b": "boadicea"}}, FAMILIES)


def test_second_cancers_test_only_a_model_that_predicts_them_and_its_options_are_said():
    study = {**followed_for("contralateral"), "horizons": [10], "metrics": ["expected"]}
    results = evaluate(
        {**study, "models": {"m": {"model": "boadicea", "options": {"population": "usa"}}}}, FAMILIES
    )
    assert "Options: population = usa, sensitivity_BRCA1 = 0.89" in " ".join(results.models["m"].cautions)
    unknown = ["race", "biopsies", "biopsy_result", "density"]
    with pytest.raises(InputError, match="follow people for contralateral_breast_cancer"):
        evaluate({**study, "models": {"m": "bcsc-bbd"}, "unknown": unknown}, FAMILIES)
