"""Files saved with each released version, from simulated people, must open and give the same numbers."""

from pathlib import Path

import pandas as pd
import pytest

from riskbench import fit_model, load_model, predict
from riskbench.verify.check import check_spec

HERE = Path(__file__).parent
KEYS = ["metric", "model", "reference", "horizon", "subgroup", "threshold"]


@pytest.mark.parametrize("saved", sorted(HERE.glob("*/risks/*.csv")), ids=lambda path: path.stem)
def test_a_spec_gives_the_same_risks(saved):
    spec = saved.parents[1] / f"{saved.stem}.yaml"
    then, now = pd.read_csv(saved), predict(spec, spec.with_name("women.csv"))
    risk = then.columns[1]
    pd.testing.assert_series_equal(now[risk], then[risk], rtol=1e-12, atol=0)
    assert now["reason"].ne("").equals(then["reason"].notna())
    assert check_spec(spec, coverage=False).failures == ()


@pytest.mark.parametrize("study", sorted(HERE.glob("*/study.yaml")), ids=lambda path: path.parent.name)
def test_a_study_gives_the_same_estimates_and_standard_errors(study, cli):
    cli("evaluate", study, "--out", "again")
    then, now = (
        pd.read_csv(path).set_index(KEYS) for path in (study.with_name("results.csv"), "again/results.csv")
    )
    # Predictive values now share net benefit's observed risk, as the changelog says.
    assert then.index.isin(now.index).all()
    then = then.drop(["ppv", "npv"], level="metric")
    pd.testing.assert_frame_equal(
        now.estimate.reindex(then.index).to_frame(), then[["estimate"]], rtol=1e-9, atol=1e-12
    )
    known = then.se.notna()
    pd.testing.assert_series_equal(now.se.reindex(then.index)[known], then.se[known], rtol=1e-9, atol=1e-12)


def test_every_saved_spec_has_its_risks():
    specs = {path for path in HERE.glob("*/*.yaml") if path.name != "study.yaml"}
    assert specs == {path.parents[1] / f"{path.stem}.yaml" for path in HERE.glob("*/risks/*.csv")}


# The fit files behind three specs of 0.1.0. That of slope.yaml is absent: its censoring weights have changed.
TIMED = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}
TERMS = {"age": {}, "density": {"reference": "b"}}
COX_TERMS = TERMS | {"age": {"knots": [40, 55, 70]}, "family_history": {"of": "relatives_breast > 0"}}
FITS = {
    "cox": {"method": "cox", "outcome": TIMED, "settings": {"terms": COX_TERMS}},
    "logistic": {
        "method": "logistic",
        "outcome": {"status": "status", "event": [1], "censored": [0, 2]},
        "settings": {"terms": TERMS},
    },
    "rates": {"method": "update-rates", "outcome": TIMED, "parent": "gail"},
}


@pytest.mark.parametrize("name", FITS)
def test_a_fit_file_gives_the_same_risks(name):
    folder = HERE / "0.1.0"
    shared = {"simulate": {"cohort": "bcsc", "size": 60_000}, "spec": {"outcome": "breast_cancer"}}
    fitted = fit_model(shared | FITS[name])
    then, now = pd.read_csv(folder / "risks" / f"{name}.csv"), predict(fitted.model, folder / "women.csv")
    risk = then.columns[1]
    # A spec holds ten digits of each coefficient.
    pd.testing.assert_series_equal(now[risk], then[risk], rtol=1e-8, atol=0)
    saved = load_model(folder / f"{name}.yaml").spec
    assert fitted.spec.fitted.details["fingerprint"] == saved.fitted.details["fingerprint"]
