import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, fit_model, predict
from tests.fit.cohorts import COMPETING, TIMED, screening
from tests.fit.methods.updates import WOMEN, update, written


def rates(value, low=20, high=90):
    table = [["from_age", "to_age", "rate"], [low, high, value]]
    return {"source": "made up", "status": "assumed", "per": 1, "table": table}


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


def test_a_band_of_a_few_events_is_written_only_when_suppression_is_off(flat):
    data = pd.DataFrame({"age": [40] * 20 + [46] * 20, "time": 2.0, "status": [1] * 22 + [0] * 18})
    fit = update("rates", flat, TIMED, bands=[45])
    with pytest.raises(InputError, match="fewer than 5 events from age 45"):
        fit_model(fit, data)
    assert fit_model(fit | {"suppress_below": 0}, data).tables["incidence_ratios"].observed.tolist() == [
        20,
        2,
    ]
