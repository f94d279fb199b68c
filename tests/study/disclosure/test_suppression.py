import numpy as np
import pandas as pd
import pytest

import riskbench
from tests.report.cohorts import BINARY, cohort, study

LIMIT = 5


@pytest.fixture(scope="module", params=[{}, {"outcome": BINARY, "horizons": []}], ids=["timed", "binary"])
def pair(request):
    """One study without suppression, and with it."""
    settings = study(
        subgroups=["site"],
        cuts=[0.1, 0.2, 0.5],
        inputs={"site": {"codes": {"north": "n", "south": "s", "rare": "r", "east": "e"}}},
        include={"not the first three": "row > 2"},
        variations={"fewer": {"include": {"nor the next two": "row > 4"}}},
        **request.param,
    )
    data = cohort(900, sites=("north", "south", "east", "rare"), shares=(0.5, 0.3, 0.19, 0.01))
    data["row"] = range(len(data))
    return [riskbench.evaluate(settings | {"suppress_below": limit}, data) for limit in (0, LIMIT)]


def small_counts(results):
    found = []
    for name, table in results.tables.items():
        counts = table.filter(["n", "events", "at_risk"]).astype(float)
        if "events" in counts:
            counts["others"] = counts["n"] - counts["events"]
        found += [name] * int(((counts > 0) & (counts < LIMIT)).any(axis=None))
    return found


def test_no_table_shows_a_small_count(pair):
    assert {"results", "flow", "calibration", "characteristics", "reclassification"} < set(
        small_counts(pair[0])
    )
    assert small_counts(pair[1]) == []
    assert "Counts from 1 to 4 are suppressed" in pair[1].notes[-1]


def test_what_is_shown_is_unchanged_and_everyone_keeps_their_results(pair):
    whole, safe = (results.table for results in pair)
    shown = safe["estimate"].notna()
    pd.testing.assert_series_equal(safe["estimate"][shown], whole["estimate"][shown])
    assert shown[(safe["subgroup"] == "") & safe["metric"].isin(["eo_ratio", "auc"])].all()


def test_a_small_subgroup_loses_its_estimates_and_takes_one_other_with_it(pair):
    table = pair[1].table
    hidden = set(table[table["events"].isna()]["subgroup"])
    assert hidden == {"site=r", "site=e"}
    rows = table[table["subgroup"].isin(hidden)]
    assert rows[["estimate", "se", "lower", "upper", "p_value"]].isna().all(axis=None)
    assert rows["note"].str.startswith("suppressed").all()
    for name in ("calibration", "roc", "reclassification", "risk_distribution", "cumulative_incidence"):
        assert not hidden & set(pair[1].tables[name]["subgroup"])


def test_no_other_table_shows_the_events_that_the_results_hide(pair):
    tables = pair[1].tables
    levels = tables["characteristics"].query("characteristic == 'site' and outcome == 'event'")
    assert set(levels.dropna(subset="n")["level"]) == {"n", "s"}
    endings = tables["follow_up"].query("outcome == 'event'").dropna(subset="n")
    assert set(endings["subgroup"]) <= {"", "site=n", "site=s"}
    assert set(tables["subgroups"].dropna(subset="events")["subgroup"]) == {"", "site=n", "site=s"}


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("reclassification", ["subgroup", "reference_category"]),
        ("reclassification", ["subgroup", "model_category"]),
        ("characteristics", ["characteristic", "outcome"]),
        ("characteristics", ["characteristic", "level"]),
    ],
)
def test_no_hidden_count_is_alone_in_its_line(pair, name, line):
    table = pair[1].tables[name]
    table = table[table["level"] != "median"] if "level" in table else table.query("subgroup == ''")
    assert table["n"].isna().any() or table["events"].isna().any()
    for _, rows in table.groupby(line):
        assert rows["n"].isna().sum() != 1


def test_a_small_exclusion_is_not_left_as_a_difference(pair):
    flow = pair[1].tables["flow"].set_index("step")["n"]
    assert list(flow.isna()) == [True, True, False, False]
    assert pair[1].tables["variations"].query("variation == 'fewer'")["n"].isna().all()


def test_a_curve_never_steps_by_a_few_events(pair):
    events = pair[1].table["events"].iloc[0]
    for _, curve in pair[1].tables["roc"].query("subgroup == ''").groupby("model"):
        steps = np.diff(np.rint(curve["sensitivity"] * events))
        assert len(steps) > 3
        assert not ((steps > 0) & (steps < LIMIT)).any()


def test_a_threshold_that_few_events_reach_loses_its_estimates():
    data = cohort()
    top = np.sort(data.query("status == 1")["risk0"])[-2]
    settings = study(
        ["old"], outcome=BINARY, horizons=[], cuts=[], thresholds=[0.1, top], suppress_below=LIMIT
    )
    table = riskbench.evaluate(settings, data).table.query("metric == 'sensitivity'")
    assert table["estimate"].isna().iloc[1]


def test_with_few_events_in_all_the_report_says_so(tmp_path):
    data = cohort(200)
    data = pd.concat([data.query("status != 1"), data.query("status == 1 and time < 5").head(3)])
    results = riskbench.evaluate(study(suppress_below=LIMIT, subgroups=["site"]), data)
    assert results.table["estimate"].isna().all()
    assert small_counts(results) == []
    assert "* events" in riskbench.write_report(results, tmp_path).read_text()
