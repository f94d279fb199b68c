import json

import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, fit_model, predict, registry
from riskbench.config.tree import read_yaml
from riskbench.spec.loading import load_spec
from riskbench.testing import check_model
from tests.fit.cohorts import BINARY, COMPETING, TIMED, clinic, estimate, regression, screening

WOMEN = screening().head(50)


def update(method, parent="gail", outcome=COMPETING, **settings):
    return {"method": f"update-{method}", "parent": parent, "outcome": outcome, "settings": settings}


def rates(value, low=20, high=90):
    table = [["from_age", "to_age", "rate"], [low, high, value]]
    return {"source": "made up", "status": "assumed", "per": 1, "table": table}


def written(fitted, path):
    fitted.write(path)
    return path


@pytest.fixture
def flat(tmp_path):
    """A model whose hazard is 0.01 at every age, beside a mortality of 0.02."""
    (tmp_path / "flat.yaml").write_text(
        """
        name: flat
        title: Flat
        engine: relative_risk
        citation: made up
        outcome: relapse
        kind: absolute
        inputs: {age: {unknown: refuse}}
        numbers:
          effects: {source: made up, status: assumed, scale: log, intercept: 0}
          standardise: none
          incidence: &rates {source: made up, status: assumed, per: 1, table: flat.csv, rate: own}
          competing: {death: {<<: *rates, rate: death}}
        """
    )
    (tmp_path / "flat.csv").write_text("from_age,to_age,own,death\n0,60,0.01,0.02\n")
    return tmp_path / "flat.yaml"


@pytest.mark.parametrize("method", ["intercept", "slope"])
@pytest.mark.parametrize("outcome", [COMPETING, TIMED])
def test_the_evaluator_finds_an_updated_model_calibrated(method, outcome, tmp_path):
    fitted = fit_model(update(method, outcome=outcome, horizon=5), screening())
    models = {"new": written(fitted, tmp_path / "new.yaml"), "old": "gail"}
    metrics = ["calibration_intercept", "calibration_slope"]
    results = evaluate(
        {"outcome": outcome, "horizons": [5], "models": models, "metrics": metrics}, screening()
    )
    assert estimate(results, metrics[0], "new") == pytest.approx(0, abs=1e-7)
    slope = 1 if method == "slope" else estimate(results, metrics[1], "old")
    assert estimate(results, metrics[1], "new") == pytest.approx(slope, abs=1e-7)
    check_model(fitted.model)
    assert "recalibrated" in predict(fitted.model, WOMEN, horizons=[10]).note[0]


def test_an_update_leaves_out_those_whom_the_evaluator_would_under_an_undeclared_age_cap(tmp_path):
    women = screening()
    to_cap = 75 - women.age
    women = women.assign(time=np.minimum(women.time, to_cap), status=women.status * (women.time <= to_cap))
    models = {"new": written(fit_model(update("slope", horizon=5), women), tmp_path / "new.yaml")}
    results = evaluate({"outcome": COMPETING, "horizons": [5], "models": models}, women)
    left_out = dict(results.tables["flow"].query("step == 'left out'")[["reason", "n"]].to_numpy())
    assert left_out["too few people aged 71 or over at entry reach the horizon"] == (women.age > 70).sum()
    assert estimate(results, "calibration_slope", "new") == pytest.approx(1, abs=1e-7)


@pytest.mark.parametrize(("outcome", "horizon"), [(BINARY, None), (TIMED, 3)])
def test_a_score_becomes_a_risk(outcome, horizon, tmp_path):
    score = fit_model(regression(spec={"outcome": "relapse", "kind": "score"}), clinic(), name="score")
    parent = written(score, tmp_path / "score.yaml")
    fitted = fit_model(update("slope", parent, outcome, horizon=horizon), clinic())
    check_model(fitted.model)
    if horizon:
        risks = predict(fitted.model, clinic(5), horizons=[3, 4])
        assert risks.risk_3.notna().all()
        assert risks.risk_4.isna().all()
    else:
        assert fitted.tables["recalibration"].estimate.tolist() == pytest.approx([1, 0], abs=1e-6)


def test_a_score_gets_an_intercept_in_each_of_its_strata():
    random = np.random.default_rng(1)
    data = pd.DataFrame({"age": random.integers(35, 70, 400), "tubal_ligation": random.integers(2, size=400)})
    data["case"] = (random.random(400) < np.where(data.age < 50, 0.2, 0.6)) * 1
    parent = fit_model(update("intercept", "eoc-no-snps", BINARY) | _unknown("eoc-no-snps", data), data)
    risk = predict(parent.model, data.assign(**dict.fromkeys(_unknown("eoc-no-snps", data)["unknown"]))).iloc[
        :, 1
    ]
    assert (data.case - risk).groupby(data.age < 50).sum().abs().max() < 1e-6
    assert parent.spec.caveat.startswith("It turns the score eoc-no-snps into a risk")


def _unknown(model, data):
    return {"unknown": [name for name in load_spec(model).inputs if name not in data]}


def test_rates_from_the_cohort_by_hand(flat, tmp_path):
    # Within the model's ages these live 2 + 4 + 3 + 1 years; the last one's event, at 61, is beyond them.
    data = pd.DataFrame({"age": [50.5, 52, 55, 59], "time": [2, 4, 3, 2], "status": [1, 2, 1, 1]})
    fitted = fit_model(update("rates", flat), data)
    assert fitted.tables["incidence_ratios"].ratio.item() == pytest.approx(2 / 0.1)
    assert fitted.spec.fitted.details["events beyond the model's ages"] == "1"
    moved = written(fitted, tmp_path / "elsewhere" / "local.yaml")
    for path in tmp_path.glob("flat.*"):
        path.unlink()
    risks = predict(moved, pd.DataFrame({"age": [51.3, 30]}), horizons=[4.5])
    assert risks.iloc[0, 1] == pytest.approx(0.2 / 0.3 * (1 - np.exp(-0.3 * 4.5)))
    assert "do not cover" in risks.reason[1]


def test_without_competing_events_the_parents_mortality_stays(flat):
    data = pd.DataFrame({"age": [50, 50], "time": [10, 10], "status": [1, 0]})
    fitted = fit_model(update("rates", flat, TIMED), data)
    risk = predict(fitted.model, data, horizons=[10]).risk_10[0]
    assert risk == pytest.approx(0.05 / 0.07 * (1 - np.exp(-0.7)), rel=1e-4)


def test_an_update_can_be_updated(tmp_path):
    first = fit_model(update("rates", bands=[55]), screening(), name="first")
    assert first.tables["mortality"].from_age.tolist() == [35, 55]
    second = fit_model(update("slope", written(first, tmp_path / "first.yaml"), horizon=5), screening())
    assert second.spec.fitted.parent == "first"
    check_model(first.model)
    check_model(second.model)


def test_tables_of_rates_replace_the_parents():
    def risks(incidence, mortality):
        fitted = fit_model(update("rates", incidence=rates(incidence), mortality=rates(mortality)))
        assert fitted.spec.engine == "relative_risk"
        return predict(fitted.model, WOMEN.assign(age=60), horizons=[5]).risk_5

    np.testing.assert_allclose(1 - risks(0.002, 0), (1 - risks(0.001, 0)) ** 2)
    np.testing.assert_allclose(risks(1e-6, 0.1) / risks(1e-6, 0), (1 - np.exp(-0.5)) / 0.5, rtol=1e-5)


@pytest.mark.parametrize("parent", ["gail", "bcsc-bbd", "eoc-absolute"])
def test_tables_of_rates_need_no_cohort(parent, cli):
    fit = {"method": "update-rates", "parent": parent, "settings": {"incidence": rates(0.001)}}
    fit_model(fit).write("local.yaml")
    assert "passed" in cli("check", "local.yaml", "--quick")


def test_a_cohort_that_only_validated_tables_is_not_called_their_own(tmp_path):
    keys = {"horizons": [5], "metrics": ["auc"]}
    fit = update("rates", incidence=rates(0.001)) | {"validation": {"folds": 2, **keys}}
    fitted = fit_model(fit, screening(), name="local")
    assert fitted.validation.study.title == "Internal validation of local"
    models = {"new": written(fitted, tmp_path / "new.yaml")}
    results = evaluate({"outcome": COMPETING, "models": models, **keys}, screening())
    assert "same data" not in str([model.cautions for model in results.models.values()])


def test_a_parents_table_of_snps_is_read(tmp_path):
    effects = {"source": "made up", "status": "assumed", "scale": "log", "intercept": 0}
    snps = [["snp", "effect", "frequency"], ["rs1", 1, 0.3]]
    head = {"name": "snp", "title": "SNP", "citation": "made up", "outcome": "relapse", "kind": "probability"}
    spec = head | {"engine": "logistic", "numbers": {"effects": effects | {"snps": snps}}}
    (tmp_path / "snp.yaml").write_text(json.dumps(spec))
    data = pd.DataFrame({"rs1": [0] * 4 + [1] * 4, "case": [0, 0, 0, 1, 0, 1, 1, 1]})
    fitted = fit_model(update("slope", tmp_path / "snp.yaml", BINARY), data)
    assert fitted.tables["recalibration"].estimate.tolist() == pytest.approx(np.log([9, 1 / 3]))


def test_a_pedigree_model_is_updated_like_any_other(tmp_path):
    study = read_yaml(registry.simulators()["families"].study).plain()
    keys = {key: study[key] for key in ("outcome", "prepare", "id", "cluster") if key in study}
    keys["simulate"] = {"cohort": "families", "size": 150}
    fitted = fit_model(update("intercept", "boadicea-2014", horizon=5) | keys)
    models = {"new": written(fitted, tmp_path / "new.yaml")}
    results = evaluate({**keys, "models": models, "horizons": [5], "metrics": ["calibration_intercept"]})
    assert estimate(results, "calibration_intercept", "new") == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (update("slope"), "horizon: 5"),
        (update("slope", horizon=40), "nobody is followed to"),
        (update("slope", None, horizon=5), "name it under `parent`"),
        (update("rates", bands=[36, 37]), "no events from age 35 to 36"),
        (update("rates", incidence="mine.csv"), "expected the keys source"),
    ],
)
def test_faults_are_explained(fit, message):
    with pytest.raises(InputError, match=message):
        fit_model(fit, screening().head(2000).assign(age=lambda frame: frame.age.clip(upper=45)))


def test_the_advice_for_a_net_model_and_competing_events_works(flat):
    text = flat.read_text().replace("kind: absolute", "kind: net")
    flat.write_text(text[: text.index("competing:")])
    flat.with_suffix(".csv").write_text("from_age,to_age,own\n0,100,0.01\n")
    with pytest.raises(InputError, match=r"move the events under `competing`.*to `censored`.*update-rates"):
        fit_model(update("intercept", str(flat), horizon=5), screening())
    assert fit_model(update("intercept", str(flat), TIMED, horizon=5), screening()).model.spec.kind == "net"
    assert "absolute" in fit_model(update("rates", str(flat)), screening()).model.kinds


def test_a_band_of_a_few_events_is_written_only_when_suppression_is_off(flat):
    data = pd.DataFrame({"age": [40] * 20 + [46] * 20, "time": 2.0, "status": [1] * 22 + [0] * 18})
    fit = update("rates", flat, TIMED, bands=[45])
    with pytest.raises(InputError, match="fewer than 5 events from age 45"):
        fit_model(fit, data)
    assert fit_model(fit | {"suppress_below": 0}, data).tables["incidence_ratios"].observed.tolist() == [
        20,
        2,
    ]
