"""The defaults that keep a comparison fair, through `riskbench.evaluate`."""

import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, predict
from tests.specs import write_spec

CENSORED = {"time": "time", "status": "status", "event": [1], "censored": [0, 2]}
COMPETING = {**CENSORED, "competing": [2], "censored": [0]}
BINARY = {"status": "status", "event": [1], "censored": [0, 2]}
BCSC = {
    "models": {"bcsc": "bcsc-bbd"},
    "inputs": {"race": {"value": "white"}},
    "unknown": ["relatives_breast", "biopsies", "biopsy_result"],
}


@pytest.fixture
def women():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "age": random.integers(40, 75, 400),
            "density": random.choice(list("abcd"), 400),
            "time": random.uniform(0.1, 15, 400),
            "status": random.integers(0, 3, 400),
            "a": random.uniform(0.05, 0.4, 400),
            "b": random.uniform(0.05, 0.4, 400),
        }
    )


def study(**keys):
    columns = {"a": {"column": "a"}, "b": {"column": "b"}}
    return {"outcome": COMPETING, "horizons": [5], "models": columns, "metrics": ["expected", "auc"], **keys}


def row(table, metric="expected", **keys):
    for key, value in {"metric": metric, "reference": "", "subgroup": "", **keys}.items():
        table = table[table[key] == value]
    assert len(table) == 1
    return table.iloc[0]


@pytest.mark.parametrize(
    ("outcome", "entry", "kind"),
    [
        (COMPETING, {}, "absolute"),
        (CENSORED, {}, "net"),
        (CENSORED, {"kind": "absolute"}, "absolute"),
        (BINARY, {}, "absolute"),
    ],
)
def test_models_give_the_kind_of_risk_that_the_data_show(women, outcome, entry, kind):
    keys = {**BCSC, "models": {"bcsc": {"model": "bcsc-bbd", "miscalibrated": True, **entry}}}
    table = evaluate(study(outcome=outcome, **keys), women).table
    risks = predict(
        "bcsc-bbd", women, 5, kind=kind, mapping={key: BCSC[key] for key in ("inputs", "unknown")}
    )
    assert row(table).estimate == pytest.approx(risks.risk_5.mean(), rel=1e-12)


def test_a_model_that_cannot_give_that_kind_is_refused_until_its_entry_says_so(women, tmp_path):
    path = write_spec(tmp_path)
    with pytest.raises(InputError, match="these data show absolute risk, and small gives only net"):
        evaluate(study(models={"m": path}), women)
    results = evaluate(study(models={"m": {"model": "small", "kind": "net"}}, specs=[tmp_path]), women)
    assert "It gives net risk, while these data show absolute risk." in results.models["m"].cautions


def test_models_are_compared_on_the_same_people_and_the_others_are_counted(women):
    women.loc[:9, "age"] = 28
    women.loc[5:19, "a"] = np.nan
    results = evaluate(study(**{**BCSC, "models": {"bcsc": "bcsc-bbd", "a": {"column": "a"}}}), women)
    assert set(results.table.n) == {380}
    assert row(results.table, model="a").estimate == pytest.approx(women.a[20:].mean())
    assert list(results.tables["flow"].query("step == 'left out'").n) == [10, 10]
    assert any(text.startswith("Unknown for everyone: relatives") for text in results.models["bcsc"].cautions)


def test_nobody_scored_is_an_error_with_the_reasons(women):
    with pytest.raises(InputError, match=r"(?s)nobody is left.*400: bcsc: the model requires"):
        evaluate(study(**BCSC), women.assign(age=28))


def test_models_of_different_diseases_are_refused(women):
    with pytest.raises(InputError, match="one study compares models of one disease"):
        evaluate(study(models={"a": "gail", "b": "eoc-absolute"}), women)


def test_each_horizon_takes_its_own_column_and_cuts(women):
    keys = {"horizons": [5, 10], "cuts": {5: [0.1], 10: [0.2]}, "metrics": ["expected", "net_benefit"]}
    table = evaluate(study(models={"m": {"column": {5: "a", 10: "b"}}}, **keys), women).table
    assert row(table, horizon=10).estimate == pytest.approx(women.b.mean())
    assert [row(table, "net_benefit", horizon=horizon).threshold for horizon in (5, 10)] == [0.1, 0.2]


def test_a_study_can_choose_its_own_censoring_strata(women):
    def observed(frame, **keys):
        return row(evaluate(study(metrics=["observed"], **keys), frame).table, "observed").estimate

    assert observed(women, censoring_strata=[]) == observed(women)
    by_density = [len(part) * observed(part, censoring_strata=[]) for _, part in women.groupby("density")]
    assert observed(women, censoring_strata=["density"]) == pytest.approx(sum(by_density) / 400)


def test_those_whom_the_age_cap_stops_are_counted_out_or_predicted_to_the_cap(women):
    capped = study(outcome={**COMPETING, "max_age": 75}, **BCSC)
    assert row(evaluate(capped, women).table).n == (women.age <= 70).sum()
    shortened = row(evaluate({**capped, "at_age_cap": "shorten"}, women).table)
    mapping = {key: BCSC[key] for key in ("inputs", "unknown")}
    risks = predict("bcsc-bbd", women.assign(span=np.minimum(5, 75 - women.age)), "span", mapping=mapping)
    assert (shortened.n, shortened.estimate) == (400, pytest.approx(risks.risk_span.mean()))


def test_thresholds_come_in_any_order_and_may_be_0(women):
    table = evaluate(study(thresholds=[0.2, 0], metrics=["observed", "net_benefit"]), women).table
    assert list(table.threshold.dropna().unique()) == [0, 0.2]
    treat_all = row(table, "net_benefit", model="a", threshold=0)
    assert treat_all.estimate == pytest.approx(row(table, "observed").estimate)


def test_an_age_that_cannot_be_banded_is_explained(women):
    with pytest.raises(InputError, match=r"(?s)expected a number.*unless `censoring_strata`"):
        evaluate(study(), women.assign(age="40-49"))


def test_subgroups_by_level_band_and_quantile_of_risk(women):
    groups = ["density", {"column": "age", "bands": [50, 60]}, {"risk": "a", "quantiles": 4}]
    table = evaluate(study(subgroups=groups), women).table.query("metric == 'expected' and model == 'a'")
    sizes = dict(zip(table.subgroup, table.n, strict=True))
    assert sizes["density=c"] == (women.density == "c").sum()
    assert sizes["age=50 to 59"] == women.age.between(50, 59).sum()
    assert [n for name, n in sizes.items() if name.startswith("a risk=")] == [100] * 4


def test_a_variation_equals_the_study_that_it_describes(women):
    women.loc[:29, "density"] = None
    changes = {
        "later": {"horizons": [10]},
        "young": {"include": {"young": "age < 60"}},
        "cc": {"complete_cases": True},
    }
    results = evaluate(study(variations=changes, **BCSC), women)
    for name, keys in changes.items():
        pd.testing.assert_frame_equal(
            results.variations[name].table, evaluate(study(**keys, **BCSC), women).table
        )
    assert (row(results.table).n, row(results.variations["cc"].table).n) == (400, 370)


def test_imputations_are_pooled_by_rubins_rules(women):
    sets = [women.assign(a=women.a + shift, imp=number + 1) for number, shift in enumerate([0, 0.01, 0.05])]
    each = pd.DataFrame([row(evaluate(study(), part).table, model="a") for part in sets])
    pooled = row(evaluate(study(imputations="imp"), pd.concat(sets)).table, model="a")
    assert pooled.estimate == pytest.approx(each.estimate.mean())
    assert pooled.se**2 == pytest.approx((each.se**2).mean() + (1 + 1 / 3) * each.estimate.var())
    assert pooled.n == 400
    halves = study(imputations="imp", subgroups=[{"risk": "a", "quantiles": 2}])
    assert row(evaluate(halves, pd.concat(sets)).table, model="a", subgroup="a risk=2 of 2").n == 200


def test_scores_are_ranked_within_strata_only():
    # Within each site the case ranks first. Across sites, y's control outranks x's case.
    frame = pd.DataFrame({"site": list("xxyy"), "s": [1, 0, 11, 10], "status": [1, 0, 1, 0]})
    keys = {"outcome": BINARY, "horizons": [], "models": {"m": {"column": "s", "kind": "score"}}}
    assert row(evaluate(study(**keys), frame).table, "auc").estimate == 0.75
    table = evaluate(study(strata=["site"], **keys), frame).table
    assert row(table, "auc").estimate == 1
    assert np.isnan(row(table).estimate)
    assert row(table).note


@pytest.mark.parametrize(("intercepts", "evaluated"), [({"folds": 5}, 20_000), ({"training": 0.5}, 10_000)])
def test_fitted_intercepts_make_a_true_score_calibrated(intercepts, evaluated):
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"site": random.integers(0, 3, 20_000), "s": random.normal(5, 1, 20_000)})
    frame["status"] = (random.logistic(size=20_000) < frame.s - 7 + frame.site) * 1
    keys = {
        "outcome": BINARY,
        "horizons": [],
        "models": {"m": {"column": "s", "kind": "score"}},
        "strata": ["site"],
    }
    table = evaluate(
        study(**keys, intercepts=intercepts, metrics=["eo_ratio", "calibration_slope"]), frame
    ).table
    assert table.estimate.to_numpy() == pytest.approx([1, 1], abs=0.05)
    assert set(table.n) == {evaluated}


def test_cross_fitted_intercepts_leave_the_ranking_within_small_strata_as_it_was():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"site": np.arange(600) // 30, "status": (np.arange(600) % 10 == 0) * 1})
    frame["s"] = random.normal(0.2 * frame.status, 0.5)
    frame.loc[570:, "status"] = 0
    keys = {"outcome": BINARY, "horizons": [], "models": {"m": {"column": "s", "kind": "score"}}}
    bare, fitted = (
        row(evaluate(study(**keys, **more, strata=["site"]), frame).table, "auc")
        for more in ({}, {"intercepts": {"folds": 5}})
    )
    assert (fitted.estimate, fitted.n) == (pytest.approx(bare.estimate), 570)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"horizons": [5, 10]}, r"models\.a\.column: one value cannot serve several horizons"),
        ({"horizons": [1826]}, "horizons are in years"),
        ({"horizons": []}, "give the years at which to compare"),
        ({"cuts": [1.67, 3]}, "expected rising fractions"),
        ({"cuts": {10: [0.1]}}, "nothing is given for the horizon 5"),
        ({"reference": "c"}, "reference: found 'c'"),
        ({"metrics": ["aucc"]}, "did you mean 'auc'"),
        ({"metrics": []}, "name at least one"),
        ({"censoring_strata": ["a"]}, "400 strata among 400 people"),
        ({"id": "a", "subgroups": ["a"]}, "a identifies people"),
        ({"cluster": "a", "subgroups": ["a"]}, "a identifies people"),
        ({"horizon": 5}, "did you mean 'horizons'"),
        ({"models": {"a": {"column": "a", "model": "gail"}}}, "either `model` or `column`"),
        ({"intercepts": {"folds": 5}}, "need a binary outcome"),
        ({"variations": {"v": {"horizons": [10]}}}, "it changes the horizon, so key `column` by horizon"),
        ({"variations": {"v": {"weight": "w"}}}, "in the variation 'v'"),
    ],
)
def test_a_mistaken_study_is_explained(women, keys, message):
    with pytest.raises(InputError, match=message):
        evaluate(study(**keys), women)
