import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, predict
from tests.study.studies import BCSC, BINARY, COMPETING, row, study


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


def test_those_whom_the_age_cap_stops_are_excluded_or_predicted_to_the_cap(women):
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


def test_scores_are_ranked_within_strata_only():
    # Within each site the case ranks first. Across sites, y's control outranks x's case.
    frame = pd.DataFrame({"site": list("xxyy"), "s": [1, 0, 11, 10], "status": [1, 0, 1, 0]})
    keys = {"outcome": BINARY, "horizons": [], "models": {"m": {"column": "s", "kind": "score"}}}
    assert row(evaluate(study(**keys), frame).table, "auc").estimate == 0.75
    table = evaluate(study(strata=["site"], **keys), frame).table
    assert row(table, "auc").estimate == 1
    assert np.isnan(row(table).estimate)
    assert row(table).note
