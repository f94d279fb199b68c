import json
from pathlib import Path

import numpy as np
import pytest

from riskbench import Design, fit_model, logistic_fit

FOLDER = Path(__file__).with_name("coxph")


def test_the_method_equals_glm_with_a_clustered_sandwich():
    answers = json.loads((FOLDER / "answers.json").read_text())["logistic"]
    table = fit_model(
        {
            "data": FOLDER / "cohort.csv",
            "outcome": {"status": "status", "event": [1], "censored": [0]},
            "cluster": "family",
            "weight": "weight",
            "method": "logistic",
            "settings": {"terms": {"x": {}, "z": {}, "year": {}}},
            "spec": {"outcome": "death"},
        }
    ).tables["coefficients"]
    for ours, theirs in (("estimate", "coefficients"), ("se", "robust"), ("model_se", "model")):
        np.testing.assert_allclose(np.roll(table[ours], 1), answers[theirs], rtol=1e-6)


def test_a_two_by_two_table_gives_woolfs_answer():
    exposed, event = np.array([[1.0], [1], [0], [0]]), np.array([True, False, True, False])
    found = logistic_fit(Design(("exposed",), exposed), event, np.array([6.0, 2, 3, 9]))
    assert found.coefficients == pytest.approx(np.log([9, 1 / 3]))
    assert found.errors[0] ** 2 == pytest.approx(1 / 6 + 1 / 2 + 1 / 3 + 1 / 9)
