import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbench import Design, InputError, cox_fit, fit_model, predict

FOLDER = Path(__file__).with_name("coxph")
ANSWERS = json.loads((FOLDER / "answers.json").read_text())


def column(*values):
    return Design(("x",), np.array(values, dtype=float)[:, None])


@pytest.mark.parametrize("case", ANSWERS["cox"], ids=lambda case: "-".join(map(str, [*case.values()][:4])))
def test_the_method_equals_coxph(case):
    settings = {"terms": {"x": {}, "z": {}, "year": {}}, "ties": case["ties"], "baseline_at": [1, 5]}
    fitted = fit_model(
        {
            "data": FOLDER / "cohort.csv",
            "outcome": {"time": "time", "status": "status", "event": [1], "censored": [0]},
            "cluster": "family",
            "weight": "weight" if case["weighted"] else None,
            "method": "cox",
            "settings": settings
            | {"strata": "site" if case["stratified"] else None, "entry": "entry" if case["late"] else None},
            "spec": {"outcome": "death"},
        }
    )
    table = fitted.tables["coefficients"]
    for ours, theirs in (("estimate", "coefficients"), ("se", "robust"), ("model_se", "model")):
        np.testing.assert_allclose(table[ours], case[theirs], rtol=1e-8)
    person = pd.DataFrame({"x": [1], "z": [1], "year": [2000], "site": [1]})
    risks = predict(fitted.model, person, horizons=[1, 5])[["risk_1", "risk_5"]].to_numpy()[0]
    np.testing.assert_allclose(1 - risks, case["survival"], rtol=1e-7)


def test_three_people_by_hand():
    # With r = exp(b), the likelihood is r / (2r + 1) * 1 / (r + 1), which peaks where 2r^2 = 1.
    fit = cox_fit(column(1, 0, 1), np.array([1.0, 2, 3]), np.array([True, True, False]))
    r = 0.5**0.5
    information = 2 * r / (2 * r + 1) ** 2 + r / (r + 1) ** 2
    assert fit.estimates.coefficients[0] == pytest.approx(np.log(r))
    assert fit.estimates.errors[0] == pytest.approx(information**-0.5)
    at_zero = -np.log(fit.survival(np.array([0.5, 1, 2]))) * np.exp(-fit.centre)
    assert at_zero == pytest.approx([0, 1 / (2 * r + 1), 1 / (2 * r + 1) + 1 / (r + 1)])


def test_rounding_noise_does_not_break_a_tie():
    event = np.array([True, True, True, False, True])
    exact, noisy = (
        cox_fit(column(1, 0, 1, 0, 0), np.array([0.3, tied, 1, 2, 3]), event) for tied in (0.3, 0.1 + 0.2)
    )
    assert noisy.estimates.coefficients == exact.estimates.coefficients


@pytest.mark.parametrize("values", [(5, 4, 3, 2, 1, 0), (0, 0, 0, 0, 1, 1), (1, 1, 0, 0, 0, 0)])
def test_a_likelihood_without_a_peak_names_the_term(values):
    event = np.array([True, True, True, True, False, False])
    with pytest.raises(InputError, match="separation by x"):
        cox_fit(column(*values), np.arange(1.0, 7), event)


def test_a_term_that_only_follows_the_strata_is_refused():
    with pytest.raises(InputError, match="collinear terms: x"):
        cox_fit(column(0, 0, 1, 1), np.arange(1.0, 5), np.ones(4, dtype=bool), strata=np.array([0, 0, 1, 1]))
