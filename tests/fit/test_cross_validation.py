import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, fit_model, workers
from tests.fit.cohorts import AUC, COMPETING, clinic, estimate, regression


def test_noise_looks_good_on_its_own_data_and_not_in_validation(tmp_path):
    # Each person is there three times, so a split that ignored clusters would leak her outcome.
    random = np.random.default_rng(1)
    noise = pd.DataFrame(random.normal(size=(150, 20))).add_prefix("x")
    data = pd.concat([noise.assign(case=random.integers(2, size=150), family=range(150))] * 3)
    fit = regression(settings={"terms": {name: {} for name in noise}}, cluster="family")
    fitted = fit_model(fit | {"validation": {"folds": 5, **AUC}}, data)
    fitted.write(tmp_path / "noise.yaml", tmp_path)
    apparent = evaluate({"outcome": fit["outcome"], "models": {"own": tmp_path / "noise.yaml"}, **AUC}, data)
    assert estimate(apparent, "auc", "own") > 0.68
    assert estimate(fitted.validation, "auc", "fitted") < 0.58
    assert any("same data" in caution for caution in apparent.models["own"].cautions)


def test_events_are_dealt_evenly_wherever_they_stand_in_a_cluster():
    data = clinic(200).assign(family=np.arange(200) // 2, case=(np.arange(200) % 10 == 1) * 1)
    for seed in range(5):
        fit = regression(settings={"terms": {"marker": {}}}, cluster="family", seed=seed)
        results = fit_model(fit | {"validation": {"training": 0.5, **AUC}}, data).validation
        assert results.table.events.item() == 10


def test_results_follow_the_seed_and_not_the_workers():
    def table(seed, count):
        with workers(count):
            return fit_model(regression(seed=seed, validation={"folds": 3, **AUC}), clinic()).validation.table

    assert table(1, 1).equals(table(1, 3))
    assert not table(1, 1).equals(table(2, 1))


def test_a_split_evaluates_only_those_held_out():
    results = fit_model(regression(validation={"training": 0.8, **AUC}), clinic()).validation
    assert results.table.n.item() == 120
    assert list(results.tables["flow"].query("step == 'left out'").n) == [480]


def test_a_net_model_is_judged_against_net_risk():
    validation = {"folds": 3, "horizons": [5], "metrics": ["eo_ratio"]}
    results = fit_model(regression("cox", outcome=COMPETING, validation=validation), clinic(3000)).validation
    assert estimate(results, "eo_ratio", "fitted") == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("validation", "settings", "message"),
    [
        ({"folds": 1, "horizons": [5]}, {}, "expected 2 to"),
        ({"folds": 3}, {}, "horizons"),
        ({"folds": 3, "horizon": 5}, {}, "did you mean 'horizons'"),
        ({"folds": 3, "cluster": "family"}, {}, "uses the fit's own"),
        ({"folds": 3, "horizons": [5]}, {"entry": "zero"}, "cannot go with `entry`"),
        ({"folds": 3, "horizons": [5]}, {"terms": {"lone": {}}}, "in training set . of the validation"),
    ],
)
def test_faults_are_explained(validation, settings, message):
    data = clinic(100).assign(zero=0, lone="a")
    data.loc[data[data.status == 1].time.idxmax(), "lone"] = "b"
    data.loc[data.time.idxmax(), "lone"] = "b"
    with pytest.raises(InputError, match=message):
        fit_model(regression("cox", settings, validation=validation, suppress_below=0), data)


def test_a_fits_limit_reaches_its_validation():
    fitted = fit_model(regression(suppress_below=11, validation={"folds": 2}), clinic())
    assert fitted.validation.tables["calibration"].events.min() >= 11
