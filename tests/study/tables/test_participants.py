import riskbench
from tests.report.cohorts import BINARY, TEN, ten
from tests.study.tables.reading import rows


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


def test_a_binary_outcome_has_no_follow_up():
    tables = riskbench.evaluate(ten(outcome=BINARY, horizons=[]), TEN).tables
    assert tables["follow_up"].empty
    assert rows(tables["outcomes"], "outcome", "n") == [("all", 8), ("event", 3), ("no event", 5)]


def test_missingness_counts_only_those_to_whom_an_input_applies(modelled):
    unknown = modelled["missingness"].set_index(["input", "outcome"])["n"]
    assert (unknown["density", "all"], unknown["density", "event"]) == (2, 1)
    assert unknown["biopsy_result", "all"] == 1
    assert ("bcsc", 2) in rows(modelled["assumptions"].query("note.str.startswith('density')"), "model", "n")
    assert ("9", "(unknown)", 2) in rows(modelled["codes"], "raw", "mapped", "n")
