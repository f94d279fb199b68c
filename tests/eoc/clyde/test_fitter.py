from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import riskbench
from riskbench.config.tree import read_yaml

pytest.importorskip("polyagamma", reason="the extra clyde is not installed")

from riskbench_eoc.clyde import chains, nested, summary
from riskbench_eoc.clyde.nested import ClydeFit

SMALL = Path(__file__).with_name("small")
EXAMPLE = Path(__file__).parents[3] / "examples/fit-eoc.yaml"
WOMEN = pd.read_csv(SMALL / "women.csv")
BRIEF = {"chains": 2, "warmup": 20, "draws": 50}


def small(settings=(), **keys):
    fit = read_yaml(SMALL / "fit.yaml").plain()
    return fit | {"settings": fit["settings"] | dict(settings)} | keys


@pytest.fixture
def any_chains(monkeypatch):
    """Lets brief chains through, to test what follows them."""
    monkeypatch.setattr(summary, "_require_convergence", lambda *_: None)
    monkeypatch.setattr(chains, "PREDICTIVE_DRAWS", 20)


@pytest.fixture(scope="module")
def fitted():
    with riskbench.workers(1):
        return riskbench.fit_model(SMALL / "fit.yaml")


def test_the_posterior_is_jagss(fitted):
    ours = pd.concat([fitted.tables["coefficients"], fitted.tables["spreads"]], ignore_index=True)
    jags = pd.read_csv(SMALL / "jags.csv")
    errors = jags["sd"] * np.sqrt(1 / ours["ess_bulk"] + 1 / jags["effective_draws"])
    assert ((ours["mean"] - jags["mean"]).abs() < 3.5 * errors).all()
    np.testing.assert_allclose(ours["sd"], jags["sd"], rtol=0.15)


def test_the_spec_holds_the_medians_and_passes_check(fitted, cli):
    fitted.write("small.yaml")
    assert "passed" in cli("check", "small.yaml", "--quick")
    women = pd.DataFrame({"age": 60, "births": [1, 2]})
    unknown = ["endometriosis", "root_oc", "age_menarche", "rs1243180"]
    step = riskbench.predict("small.yaml", women, mapping={"unknown": unknown})["score"].diff()[1]
    table = fitted.tables["coefficients"].set_index(["term", "stratum"])
    assert step == pytest.approx(table["median"]["births", "from 50"], rel=1e-5)


def test_only_the_seed_changes_the_result(any_chains):
    def medians(workers, seed, women=WOMEN):
        with riskbench.workers(workers):
            return riskbench.fit_model(small(BRIEF, seed=seed), women).tables["coefficients"]["median"]

    once = medians(1, 1)
    in_words = WOMEN.assign(ever_oc=WOMEN["ever_oc"].map({0: "No", 1: "Yes"}))
    assert once.equals(medians(2, 1, in_words))
    assert not once.equals(medians(1, 2))


def test_chains_that_have_not_converged_give_no_spec(cli):
    text = (SMALL / "fit.yaml").read_text().replace("draws: 1500", "draws: 50")
    Path("fit.yaml").write_text(text.replace("women.csv", str(SMALL / "women.csv")))
    assert "have not converged" in cli("fit", "fit.yaml", "--out", "spec.yaml", exit_code=1)
    assert not Path("spec.yaml").exists()


def test_held_out_predictions_give_table_5_and_never_read_the_outcome(any_chains, monkeypatch):
    held_out, seen = ClydeFit.held_out, {}

    def also_with_outcomes_reversed(fit, model, data, *rest):
        reversed_data = type(data)(
            data.inputs, riskbench.Outcome(1 - data.outcome.status), data.cohort, data.seed
        )
        seen["reversed"] = held_out(fit, model, reversed_data, *rest)
        return seen.setdefault("true", held_out(fit, model, data, *rest))

    monkeypatch.setattr(ClydeFit, "held_out", also_with_outcomes_reversed)
    # Some of these sites have only held-out women.
    women = WOMEN.assign(site=WOMEN["site"].mask(WOMEN.index < 10, WOMEN.index.astype(str) + "x"))
    with riskbench.workers(1):
        result = riskbench.fit_model(small(BRIEF, validation={"training": 0.6}), women)
    for name, prediction in seen["true"].predictions.items():
        np.testing.assert_array_equal(prediction.values, seen["reversed"].predictions[name].values)

    table = result.tables["nested_models"].set_index("model")
    evaluated = result.validation.table.query("metric == 'auc' and reference == ''").set_index("model")
    assert len(table) == 4
    assert table["auc"].to_dict() == pytest.approx(evaluated["estimate"].to_dict())
    better = result.tables["nested_comparisons"].set_index(["model", "rival"])["probability_better"]
    assert len(better) == 6
    assert better["small", "sites and matching only"] == 1
    assert 0 < better["small", "without SNPs"] < 1


def test_the_example_refits_every_term_of_its_parent(any_chains, cli):
    fit = read_yaml(EXAMPLE).plain()
    del fit["validation"]
    fit["simulate"]["size"] = 1200
    fit["settings"] |= BRIEF
    with riskbench.workers(1):
        result = riskbench.fit_model(fit)
    result.write("refitted.yaml")
    assert len(result.tables["coefficients"]) == 78
    assert "passed" in cli("check", "refitted.yaml", "--quick")


COVARIATES = small()["settings"]["covariates"]
TERMS = small()["settings"]["terms"]


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({"covariates": {}}, {}, r"endometriosis is unknown for 151 women; declare it"),
        ({"covariates": dict(reversed(COVARIATES.items()))}, {}, "before what reads it"),
        ({"terms": TERMS | {"twice": {"of": "2 * births"}}}, {}, "twice"),
        ({}, {"endometriosis": WOMEN["endometriosis"] * WOMEN["case"]}, "endometriosis"),
        ({}, {"endometriosis": WOMEN["endometriosis"] * 0}, "endometriosis"),
        (
            {},
            {"rs1243180": WOMEN["rs1243180"].mask(WOMEN["case"] == 1)},
            "rs1243180 must be known for some cases",
        ),
        ({}, {"case": WOMEN["case"] * (WOMEN["age"] >= 50)}, "'under 50' needs both cases and controls"),
        ({}, {"births": WOMEN["births"] + 1}, r"for \d+ women births cannot have this distribution"),
        ({}, {"site": WOMEN["site"].mask(WOMEN.index < 3)}, "site: this is unknown for 3 women"),
        ({"cohort": "birth_year"}, {}, "cut a number into `bands`"),
        ({"by_cohort": ["oc"]}, {}, "there is no term 'oc'"),
        ({"snps": {"rs1243180": "0.3"}}, {}, "inside its interval"),
        ({"covariates": {"births": {"distribution": "binomial"}}}, {}, "needs `trials`"),
        ({"covariates": {"births": {"distribution": "poisson", "lower": 1}}}, {}, "`lower` does not go with"),
        (
            {"covariates": {"births": {"distribution": "poisson", "given": ["case"]}}},
            {},
            "reveals the outcome",
        ),
        ({"site": "cohort"}, {"cohort": WOMEN["site"]}, "a meaning of its own"),
        ({"chains": 1}, {}, "expected 2 to 64"),
    ],
)
def test_faults_are_named(settings, changes, message):
    with pytest.raises(riskbench.InputError, match=message):
        riskbench.fit_model(small(settings), WOMEN.assign(**changes))


@pytest.mark.parametrize("strata", [small()["settings"]["strata"], None])
def test_inputs_need_no_declaration(strata, any_chains, cli):
    fit = small(BRIEF | {"strata": strata}, spec={"outcome": "ovarian_cancer"})
    result = riskbench.fit_model(fit, WOMEN)
    assert result.spec.fitted.details["rows left out"] == "0"
    result.write("plain.yaml")
    assert "passed" in cli("check", "plain.yaml", "--quick")


def test_blas_keeps_to_one_thread_outside_the_chains_too(any_chains, monkeypatch):
    during = []
    monkeypatch.setattr(nested, "require_estimable", lambda _: during.extend(threadpool_info()))
    with threadpool_limits(2):
        before = threadpool_info()
        riskbench.fit_model(small(BRIEF), WOMEN)
        assert threadpool_info() == before
    assert {pool["num_threads"] for pool in during} == {1}


def test_weights_are_refused():
    with pytest.raises(riskbench.InputError, match="independent cases and controls"):
        riskbench.fit_model(small(weight="age"), WOMEN)
