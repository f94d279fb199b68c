import pytest

import riskbench
from tests.report.cohorts import BINARY, TEN, cohort, ten


@pytest.fixture(scope="module")
def tables():
    return riskbench.evaluate(ten(), TEN).tables


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


def test_the_flow_accounts_for_every_row(tables):
    assert rows(tables["flow"], "step", "reason", "n") == [
        ("read", "", 10),
        ("excluded", "not met: 35 or older", 1),
        ("eligible", "", 9),
        ("left out", "theirs: its column is empty", 1),
        ("compared", "", 8),
    ]
    assert rows(tables["unscored"], "model", "n") == [("theirs", 1)]


def test_outcomes_are_those_at_the_horizon(tables):
    # Censored at 5 reaches the horizon, and the event at 6 comes after it.
    expected = [("all", 8), ("event", 2), ("competing event", 1), ("censored", 1), ("no event", 4)]
    assert rows(tables["outcomes"], "outcome", "n") == expected


def test_follow_up_stops_at_the_horizon(tables):
    everyone = tables["follow_up"].query("subgroup == ''")
    assert rows(everyone, "reason", "n")[1:] == [
        ("event", 2),
        ("competing event", 1),
        ("censored", 1),
        ("reached the horizon", 4),
    ]
    assert everyone["person_years"].iloc[0] == 1 + 2 + 3 + 4 + 4 * 5
    by_default = riskbench.evaluate(ten(suppress_below=None), TEN).tables["follow_up"]
    assert by_default["mean_years"].iloc[1:].isna().all(), "a mean of so few is close to one person's time"


def test_subgroups_have_the_counts_of_the_results(tables):
    expected = [("", 8, 2), ("site=a", 3, 1), ("site=b", 4, 1), ("site=unknown", 1, 0)]
    assert rows(tables["subgroups"], "subgroup", "n", "events") == expected
    assert rows(tables["results"].query("metric == 'observed'"), "subgroup", "n", "events") == expected


def test_characteristics_by_outcome(tables):
    table = tables["characteristics"].set_index(["characteristic", "level", "outcome"]).sort_index()
    # The ages in order are 40 42 45 50 55 60 65 70.
    assert list(table.loc["age", "median", "all"][["median", "lower_quartile"]]) == [52.5, 44.25]
    assert table.loc[("age", "median", "event"), "median"] == 55
    assert list(table.loc["site", "b", "no event"][["n", "share"]]) == [3, 0.75]
    assert table.loc[("site", "unknown", "all"), "n"] == 1


def test_a_column_of_names_or_measurements_is_never_listed():
    data = cohort(40).assign(name=lambda frame: "Ms " + frame["id"], risk=0.1)
    results = riskbench.evaluate(ten(characteristics=["id", "name", "score"], subgroups=[]), data)
    assert set(results.tables["characteristics"]["level"]) == {"known", "median"}


def test_a_binary_outcome_has_no_follow_up():
    tables = riskbench.evaluate(ten(outcome=BINARY, horizons=[]), TEN).tables
    assert tables["follow_up"].empty
    assert rows(tables["outcomes"], "outcome", "n") == [("all", 8), ("event", 3), ("no event", 5)]


@pytest.fixture(scope="module")
def modelled():
    data = TEN.assign(
        birads=[1, 2, 2, 9, 3, 3, 9, 4, 2, 1], biopsies=[0, 1, 1, 0, 0, 0, 0, 0, 0, 0], relatives_breast=0
    ).assign(biopsy_result=[None, "atypia", *[None] * 8])
    inputs = {
        "density": {"column": "birads", "codes": {1: "a", 2: "b", 3: "c", 4: "d"}, "missing": [9]},
        "race": {"value": "white"},
    }
    return riskbench.evaluate(ten(models={"bcsc": "bcsc-bbd"}, inputs=inputs), data).tables


def test_missingness_counts_only_those_to_whom_an_input_applies(modelled):
    unknown = modelled["missingness"].set_index(["input", "outcome"])["n"]
    assert (unknown["density", "all"], unknown["density", "event"]) == (2, 1)
    assert unknown["biopsy_result", "all"] == 1
    assert ("bcsc", 2) in rows(modelled["assumptions"].query("note.str.startswith('density')"), "model", "n")
    assert ("9", "(unknown)", 2) in rows(modelled["codes"], "raw", "mapped", "n")


def test_ages_are_banded_as_in_the_development_cohort(modelled):
    ours = (
        modelled["characteristics"].query("characteristic == 'age' and outcome == 'all'").dropna(subset="n")
    )
    assert rows(ours, "level", "n")[:3] == [("40-44", 2), ("45-49", 1), ("50-54", 2)]
    assert set(ours["level"]) < set(modelled["development"].query("characteristic == 'age'")["level"])
