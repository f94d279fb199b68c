import numpy as np
import pytest

from riskbench.study.tables.curve_columns import COLUMNS
from tests.metrics.cohorts import PENCIL, analysed


def estimates(analysis, metric, model="b", subgroup=""):
    rows = analysis.table.query("metric == @metric and model == @model and subgroup == @subgroup")
    return list(rows.estimate[rows.reference == ""])


def of_b(curve):
    return curve.query("model == 'b' and subgroup == ''")


def test_every_table_has_its_columns_even_when_empty(curves):
    of_scores = analysed({"status": [0, 1], "risk_a": [-3, 4]}, kind="score").tables
    for tables in (curves, of_scores):
        assert {name: list(table) for name, table in tables.items() if name in COLUMNS} == COLUMNS
    assert all(len(curves[name]) for name in COLUMNS)
    assert [name for name in COLUMNS if len(of_scores[name])] == ["risk_distribution", "roc"]


def test_the_roc_curve_has_the_auc_as_its_area_and_holds_the_thresholds(analysis, curves):
    roc = of_b(curves["roc"])
    assert len(roc) <= 302
    assert [np.trapezoid(roc.sensitivity, roc.false_positive_rate)] == pytest.approx(
        estimates(analysis, "auc"), abs=1e-3
    )
    marked = roc.dropna().sort_values("threshold")
    assert list(marked.sensitivity) == pytest.approx(estimates(analysis, "sensitivity"))
    assert list(1 - marked.false_positive_rate) == pytest.approx(estimates(analysis, "specificity"))


def test_the_roc_curve_is_ranked_within_strata(cohort):
    stratum = cohort.risk_a > 0.2
    analysis = analysed(
        cohort.assign(stratum=stratum, risk_b=cohort.risk_b - 5 * stratum), "auc", kind="score"
    )
    roc = of_b(analysis.tables["roc"])
    assert [np.trapezoid(roc.sensitivity, roc.false_positive_rate)] == pytest.approx(
        estimates(analysis, "auc"), abs=1e-3
    )


def test_the_decision_curve_passes_through_the_net_benefits(analysis, curves):
    at_cuts = curves["decision"].query("threshold in (0.2, 0.4)")
    (risk,) = estimates(analysis, "observed", model="")
    assert list(of_b(at_cuts).net_benefit) == pytest.approx(estimates(analysis, "net_benefit"))
    assert list(at_cuts.query("model == ''").net_benefit) == pytest.approx(
        [(risk - 0.2) / 0.8, (risk - 0.4) / 0.6, 0, 0]
    )


def test_incidence_ends_at_the_observed_risk(analysis, curves):
    for subgroup, curve in curves["cumulative_incidence"].groupby("subgroup"):
        assert [curve.incidence.iloc[-1]] == pytest.approx(estimates(analysis, "observed", "", subgroup))
    steps = analysed(PENCIL).tables["cumulative_incidence"].set_index("time").loc[[0, 2, 4, 5]]
    assert (list(steps.incidence), list(steps.at_risk)) == (
        pytest.approx([0, 2 / 8, 2 / 8, 0.45]),
        [8, 7, 4, 2],
    )


def test_the_histogram_holds_everyone(curves):
    totals = of_b(curves["risk_distribution"])[["n", "share", "share_events", "share_nonevents"]].sum()
    assert list(totals) == pytest.approx([2000, 1, 1, 1])


def test_reclassification_estimates_events_within_each_cell():
    table = analysed(PENCIL, cuts=(0.5,)).tables["reclassification"]
    assert list(table.model_label) == ["< 50%", "≥ 50%"] * 2
    assert (list(table.n), list(table.events)) == ([1, 3, 2, 2], [0, 1, 1, 1])
    assert list(table.estimated_events) == pytest.approx([0, 2, 1, 1])
    assert list(table.estimated_nonevents) == pytest.approx([1, 1, 1, 1])
