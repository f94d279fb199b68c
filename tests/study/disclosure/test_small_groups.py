import numpy as np
import pandas as pd
import pytest

import riskbench
from benchmarks.designs import CENSORING
from tests.report.cohorts import BINARY, cohort, study


def test_a_lone_member_is_in_no_table_and_is_counted(pair):
    showing = [{name for name, table in each.tables.items() if "lonely" in table.to_csv()} for each in pair]
    assert {"results", "characteristics", "follow_up", "codes", "variations"} < showing[0]
    assert showing[1] == set()
    assert "which count among everyone but are not shown: 1." in " ".join(pair[1].notes)
    assert pair[0].tables["withheld"].empty
    withheld = pair[1].tables["withheld"].set_index(["table", "what"])["count"]
    assert withheld["results", "rows left out"] == (pair[0].table["subgroup"] == "site=lonely").sum()
    assert withheld["roc", "curves left out"] == 2


def test_larger_groups_keep_their_results_however_few_their_events(pair):
    whole, shown = (each.table.query("subgroup != 'site=lonely' and threshold.isna()") for each in pair)
    pd.testing.assert_frame_equal(whole.reset_index(drop=True), shown.reset_index(drop=True))
    assert list(shown.query("subgroup == 'site=quiet'")[["n", "events"]].iloc[0]) == [300, 2]


def test_no_row_of_a_curve_is_of_a_few_people_or_events(pair):
    for name in ("calibration", "risk_distribution", "reclassification"):
        whole, shown = (each.tables[name]["n"].dropna() for each in pair)
        assert whole.between(1, 4).any()
        assert not shown.between(1, 4).any()
    groups = pair[1].tables["calibration"]
    assert groups["events"].min() >= 5
    assert set(groups.query("subgroup == ''").groupby("model")["n"].sum()) == {1500}
    assert list(
        pair[1].tables["risk_distribution"].query("subgroup == ''").groupby("model")["share"].sum()
    ) == pytest.approx([1, 1])


def test_incidence_steps_by_five_events_and_ends_at_the_observed_risk(data, pair):
    curves = pair[1].tables["cumulative_incidence"]
    assert set(curves["subgroup"]) == {"", "site=north", "site=south"}
    for label, curve in curves.groupby("subgroup"):
        cases = data[(data["status"] == 1) & ("site=" + data["site"]).str.startswith(label)]
        assert np.diff(np.searchsorted(np.sort(cases["time"]), curve["time"], side="right")).min() >= 5
        observed = pair[1].table.query("metric == 'observed' and subgroup == @label")["estimate"]
        assert [curve["incidence"].iloc[-1]] == pytest.approx(list(observed))


def test_subtraction_does_not_date_a_lone_members_event(pair):
    years = pair[1].tables["follow_up"].query("reason == 'all'").set_index("subgroup")["person_years"]
    assert list(years.index[years.isna()]) == ["site=quiet"]


@pytest.mark.parametrize(("corner", "hidden"), [(0, [2, 20]), (3, [2, 3])])
def test_a_small_cell_of_a_reclassification_takes_another_only_if_the_totals_would_reveal_it(corner, hidden):
    sizes = {(0.05, 0.05): 60, (0.05, 0.15): 20, (0.15, 0.15): 50, (0.3, 0.3): 30, (0.05, 0.3): 2}
    risks = [pair for pair, size in (sizes | {(0.3, 0.05): corner}).items() for _ in range(size)]
    data = pd.DataFrame(risks, columns=["old", "new"]).assign(case=lambda rows: (rows.index % 7 == 0) * 1)
    settings = {
        "outcome": {"status": "case", "event": [1], "censored": [0]},
        "models": {name: {"column": name} for name in ("old", "new")},
        "cuts": [0.1, 0.2],
    }
    whole, shown = (
        riskbench.evaluate(settings | keys, data).tables["reclassification"]
        for keys in ({"suppress_below": 0}, {})
    )
    assert sorted(whole["n"][shown["events"].isna()]) == hidden
    assert list(shown["n"].isna()) == list(whole["n"].between(1, 4))


def test_a_threshold_that_a_few_people_reach_loses_its_estimates():
    data = cohort()
    risks = np.sort(data["risk0"])
    thresholds = [0.1, float(risks[-40]), float(risks[-38]), float(risks[-3])]
    results = riskbench.evaluate(study(["old"], cuts=[], thresholds=thresholds), data)
    assert list(results.table.query("metric == 'ppv'")["estimate"].isna()) == [False, False, True, True]
    for name in ("roc", "decision"):
        assert not set(results.tables[name].query("model == 'old'")["threshold"]) & set(thresholds[2:])
    assert results.notes[-1].startswith("Estimates hidden because they would describe fewer than 5 people: ")


def test_a_few_cases_are_counted_but_not_described():
    data = cohort(200)
    data = pd.concat([data.query("status != 1"), data.query("status == 1").head(3)])
    tables = riskbench.evaluate(
        study(outcome=BINARY, horizons=[], characteristics=["age", "site"]), data
    ).tables
    assert set(tables["results"]["events"]) == {3}
    assert tables["characteristics"].query("outcome != 'all'")[["n", "median"]].isna().all(axis=None)
    assert tables["risk_distribution"]["share_events"].isna().all()
    assert all(tables[name].empty for name in ("roc", "calibration", "smooth_calibration"))


def test_a_tiny_cohort_keeps_its_results_as_a_whole(tmp_path):
    data = pd.DataFrame({"id": range(4), "status": [0, 1, 0, 1], "risk0": [0.1, 0.4, 0.3, 0.8]})
    settings = study(["old"], outcome=BINARY, horizons=[], cuts=[0.35])
    whole, shown = (riskbench.evaluate(settings | keys, data) for keys in ({"suppress_below": 0}, {}))
    pd.testing.assert_frame_equal(whole.table, shown.table)
    assert "4 people, 2 events" in riskbench.write_report(shown, tmp_path).read_text()


def test_missingness_describes_the_eligible(tmp_path):
    spec = tmp_path / "us.yaml"
    spec.write_text(
        "{name: us, title: us, citation: none, outcome: cvd, engine: logistic, kind: probability,\n"
        " inputs: {tc: {type: number, unit: mg/dL, unknown: refuse}},\n"
        " numbers: {effects: {source: x, status: assumed, scale: log, intercept: -3, terms: {tc: 0.01}}}}"
    )
    data = pd.DataFrame(
        {"tc": [150, 180, None, None, None, 220, 250, 280], "status": [0, 1, 0, 1, 1, 0, 1, 1]}
    )
    settings = {"outcome": BINARY, "models": {"us": str(spec)}}
    whole, shown = (riskbench.evaluate(settings | keys, data) for keys in ({"suppress_below": 0}, {}))
    assert list(whole.tables["missingness"]["share"]) == pytest.approx([3 / 8, 2 / 5, 1 / 3])
    assert list(shown.tables["missingness"]["n"].fillna(-1)) == [3, -1, -1]
    assert shown.tables["flow"].query("step == 'left out'")["n"].tolist() == [3]
    assert "Never unknown" not in riskbench.write_report(shown, tmp_path / "out").read_text()


def test_a_headline_gives_observed_risks_only_where_the_table_does():
    design = CENSORING["People at high risk"]
    people = design.draw(3000, 1)
    shown = riskbench.evaluate(design.study(metrics=["observed"], suppress_below=11), people)
    limit = int(shown.table["events"][0]) + 1
    hidden = riskbench.evaluate(design.study(metrics=["observed"], suppress_below=limit), people)
    assert f"{100 * shown.table['estimate'][0]:.3g}%" in shown.headlines[0]
    assert "(IPCW)" in hidden.headlines[0]
    assert "%" not in hidden.headlines[0] + hidden.table.to_csv()


def test_a_headline_counts_the_excluded_only_where_the_flow_does():
    design = CENSORING["Everyone at age 80"]
    people = design.draw(2000, 1)
    count = int((people["age"] >= 75).sum())
    people["age"] = np.floor(people["age"])
    for limit, ending in ((count, f": {count}."), (count + 1, ": count suppressed.")):
        results = riskbench.evaluate(design.study(metrics=["auc"], suppress_below=limit), people)
        assert results.headlines[0].endswith(ending)
