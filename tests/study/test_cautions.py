import numpy as np
import pandas as pd
import pytest

from riskbench import evaluate, predict
from tests.specs import write_spec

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
