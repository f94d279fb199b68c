"""What a study asks of its models, and what it says beside their results."""

import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, Metric, evaluate, fit_model, predict, registry, write_report
from tests.specs import write_spec
from tests.study.studies import BCSC, BINARY, CENSORED, COMPETING, row, study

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


@pytest.mark.parametrize(
    ("outcome", "entry", "kind"),
    [
        (COMPETING, {}, "absolute"),
        (CENSORED, {}, "net"),
        (CENSORED, {"kind": "absolute"}, "absolute"),
        (BINARY, {}, "absolute"),
    ],
)
def test_models_give_the_kind_of_risk_that_the_data_show(women, outcome, entry, kind):
    keys = {**BCSC, "models": {"bcsc": {"model": "bcsc-bbd", "miscalibrated": True, **entry}}}
    table = evaluate(study(outcome=outcome, **keys), women).table
    risks = predict(
        "bcsc-bbd", women, 5, kind=kind, mapping={key: BCSC[key] for key in ("inputs", "unknown")}
    )
    assert row(table).estimate == pytest.approx(risks.risk_5.mean(), rel=1e-12)


def test_a_model_that_cannot_give_that_kind_is_refused_until_its_entry_says_so(women, tmp_path):
    path = write_spec(tmp_path)
    with pytest.raises(InputError, match="these data show absolute risk, and small gives only net"):
        evaluate(study(models={"m": path}), women)
    results = evaluate(study(models={"m": {"model": "small", "kind": "net"}}, specs=[tmp_path]), women)
    assert "It gives net risk, while these data show absolute risk." in results.models["m"].cautions


def test_models_of_different_diseases_are_refused(women):
    with pytest.raises(InputError, match="one study compares models of one disease"):
        evaluate(study(models={"a": "gail", "b": "eoc-absolute"}), women)


def test_a_plugins_metric_can_ask_for_expected_events_and_be_shown_as_a_percentage(monkeypatch, tmp_path):
    own = Metric(
        name="share_expected",
        label="Expected per observed",
        needs=("expected_events",),
        unit="percent",
        scale="log",
        range=(0, np.inf),
        ideal=1,
        compute=lambda each: each.baseline_mean(each.expected_events) / each.baseline_mean(each.event),
    )
    metrics = {**registry.metrics(), own.name: own}
    monkeypatch.setattr("riskbench.registry.metrics", lambda: metrics)
    people = pd.DataFrame(
        {"age": 50, "density": ["b", "c"] * 20, "time": [1, 2, 3, 7] * 10, "status": [1, 1, 0, 0] * 10}
    )
    models = {"small": {"model": str(write_spec(tmp_path)), "kind": "net"}}
    keys = {"outcome": STATUS, "horizons": [5], "models": models, "subgroups": ["density"]}
    built_in, plugins = (
        evaluate(keys | {"metrics": [name]}, people) for name in ("eo_ratio_counts", own.name)
    )
    pd.testing.assert_frame_equal(plugins.table.drop(columns="metric"), built_in.table.drop(columns="metric"))
    ratio = 10 * (1 + 2 * 2 + 3 + 2 * 5) * HAZARD / 20
    assert plugins.table.estimate[0] == pytest.approx(ratio)
    page = write_report(plugins, tmp_path / "out").read_text("utf-8")
    assert "Expected per observed,\N{NO-BREAK SPACE}%" in page
    assert f">{100 * ratio:.1f}<" in page
