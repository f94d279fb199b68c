import numpy as np
import pandas as pd
import pytest

from riskbench import evaluate, fit_model, predict
from riskbench.spec.loading import load_spec
from riskbench.testing import check_model
from tests.fit.cohorts import BINARY, COMPETING, TIMED, clinic, estimate, regression, screening
from tests.fit.methods.updates import WOMEN, update, written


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


def test_an_update_excludes_those_whom_the_evaluator_would_under_an_undeclared_age_cap(tmp_path):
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
