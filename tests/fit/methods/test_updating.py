import json

import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, fit_model, registry
from riskbench.config.tree import read_yaml
from riskbench.testing import check_model
from tests.fit.cohorts import BINARY, TIMED, estimate, screening
from tests.fit.methods.updates import update, written


def test_an_update_can_be_updated(tmp_path):
    first = fit_model(update("rates", bands=[55]), screening(), name="first")
    assert first.tables["mortality"].from_age.tolist() == [35, 55]
    second = fit_model(update("slope", written(first, tmp_path / "first.yaml"), horizon=5), screening())
    assert second.spec.fitted.parent == "first"
    check_model(first.model)
    check_model(second.model)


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
