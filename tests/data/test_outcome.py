import numpy as np
import pytest

from riskbench import InputError
from tests.data.building import AGE, TIMES, error, listed, load, settings

DATES = {"entry": "entry", "event": ["cancer"], "competing": ["death"], "censored": ["seen"]}


def dated(*rows, dates=None, needs=None, **outcome):
    """Rows of cancer, death and last contact, for women of 75 at site A who entered on 2000-01-01."""
    text = "entry,age,site,cancer,death,seen\n" + "".join(f"2000-01-01,75,A,{row}\n" for row in rows)
    return load(text, needs, outcome={"dates": DATES | (dates or {}), **outcome})


def days(years):
    return np.round(years * 365.25, 6).tolist()


def test_a_competing_event_is_not_the_outcome_whatever_the_codes():
    outcome = load({"time": [1, 2, 3], "status": [1, 2, 0]}, outcome=TIMES).outcome
    assert (outcome.status.tolist(), outcome.competing, outcome.slack) == ([1, 2, 0], True, 0)
    swapped = TIMES | {"event": ["Dead", 2], "competing": [1]}
    assert load(
        {"time": 1, "status": ["2.0", "1", "0", " dead"]}, outcome=swapped
    ).outcome.status.tolist() == [1, 2, 0, 1]
    binary = load({"case": [True, False]}, outcome={"status": "case", "event": [1], "censored": [0]}).outcome
    assert (binary.status.tolist(), binary.time) == ([1, 0], None)


@pytest.mark.parametrize(
    ("time", "status", "message"),
    [
        (3650, 0, "`time_unit`"),
        (-1, 0, "negative"),
        (np.inf, 0, "finite"),
        (None, 0, "found an empty cell on row 2; expected a time"),
        (1, 3, "found '3' on row 2; expected a code that `outcome` lists"),
        (1, None, "found an empty cell"),
    ],
)
def test_a_time_or_status_that_cannot_be_is_one_fault(time, status, message):
    with pytest.raises(InputError, match=message) as raised:
        load({"time": [1, time], "status": [0, status]}, outcome=TIMES)
    assert len(raised.value.args) == 1


def test_units_of_time():
    assert load({"time": [18], "status": 0}, outcome=TIMES, time_unit="months").outcome.time == [1.5]
    outcome = load({"time": [1461], "status": 0}, outcome=TIMES, time_unit="days").outcome
    assert (outcome.time.tolist(), outcome.slack) == ([4], 1 / 365.25)


def test_the_earliest_date_ends_follow_up():
    cohort = dated("2000-01-11,2000-01-21,2000-01-31", ",2000-01-21,", "2000-01-31,,2000-01-06")
    assert days(cohort.outcome.time) == [10, 20, 5]
    assert cohort.outcome.status.tolist() == [1, 2, 0]
    assert listed(cohort.ended) == ["event (cancer)", "competing event (death)", "censored (seen)"]
    assert days(cohort.outcome.potential_time) == days(cohort.numbers("potential_time")) == [30, np.inf, 5]
    assert cohort.notes == {"events after follow-up had ended, not counted": 1}


def test_on_one_day_the_event_comes_first_unless_the_study_says_otherwise():
    rows = ("2001-01-01,2001-01-01,2001-01-01", ",2001-01-01,2001-01-01", "2000-01-01,,")
    assert dated(*rows).outcome.status.tolist() == [1, 2, 1]
    assert dated(*rows, dates={"same_day": ["censored", "event", "competing"]}).outcome.status.tolist() == [
        0,
        0,
        1,
    ]


def test_five_calendar_years_reach_a_horizon_of_five():
    outcome = load("entry,cancer,death,seen\n2000-03-01,,,2005-03-01\n", outcome={"dates": DATES}).outcome
    assert outcome.time[0] < 5 < outcome.time[0] + outcome.slack


def test_what_ends_before_entry_is_an_exclusion():
    cohort = dated("1999-12-31,,1999-01-01", ",,1999-12-31", ",,2001-01-01")
    assert cohort.flow.excluded == {
        "event before entry (cancer)": 1,
        "follow-up ended before entry (seen)": 1,
    }


def test_a_diagnosis_after_death_is_a_fault_but_not_after_another_competing_event():
    death = {"death": ["death"]}
    with pytest.raises(InputError, match=r"found '2002-01-01' on row 1; this is a diagnosis after death"):
        dated("2002-01-01,2001-01-01,", dates=death)
    with pytest.raises(InputError, match="death before entry"):
        dated(",1999-01-01,", dates=death)
    other = death | {"competing": ["death", "seen"], "censored": []}
    assert dated("2002-01-01,,2001-01-01", dates=other).outcome.status == [2]


@pytest.mark.parametrize("name", ["transplant", "nephrectomy", "death", "graft_death", "cancer"])
def test_the_name_of_a_competing_event_decides_nothing(name):
    data = {"entry": [50, 50], "failure": [55, None], name: [52, 49]}
    cohort = load(data, outcome={"ages": {"entry": "entry", "event": "failure", "competing": name}})
    assert cohort.outcome.status.tolist() == [2]
    assert cohort.notes == {"events after follow-up had ended, not counted": 1}
    assert cohort.flow.excluded == {f"follow-up ended before entry ({name})": 1}


def test_follow_up_needs_a_start_and_an_end():
    with pytest.raises(InputError, match="nothing ends this row's follow-up"):
        dated(",,")
    assert dated(",,", max_years=10).outcome.time == [10]
    message = error("entry,cancer,death,seen\n,,,2001-01-01\n", outcome={"dates": DATES})
    assert message.startswith("the data, column entry: found an empty cell on row 1; everyone needs an entry")


def test_a_lag_moves_the_start_and_leaves_out_those_who_end_within_it():
    cohort = dated("2000-01-10,,", ",2000-01-10,", "2000-01-11,,", ",,2010-01-01", lag="10 days", max_years=1)
    assert days(cohort.outcome.time) == [0, 365.25]
    assert cohort.flow.excluded == {
        "event within the lag after entry": 1,
        "follow-up ended within the lag after entry": 1,
    }


def test_an_age_cap_censors_and_says_how_far_off_it_is():
    cohort = dated("2006-01-01,,", "2001-01-01,,", max_age=80)
    assert (cohort.outcome.time.tolist(), cohort.outcome.status.tolist()) == ([5, 366 / 365.25], [0, 1])
    assert cohort.age_limited.tolist() == cohort.outcome.potential_time.tolist() == [5, 5]
    assert cohort.ended.counts() == {"event (cancer)": 1, "censored (age 80)": 1}
    timed = load({"age": [78, 81], "time": 5, "status": 1}, outcome=TIMES | {"max_age": 80})
    assert (timed.outcome.time.tolist(), timed.outcome.status.tolist()) == ([2], [0])
    assert timed.flow.excluded == {"past the limit at the start (age 80)": 1}


def test_coverage_ends_by_site_and_its_last_day_counts():
    end = {"by": "site", "dates": {"a": "2000-01-31", "b": "2000-01-01"}}
    for coverage in (end, "2000-01-31"):
        outcome = dated("2000-01-31,,", "2000-02-01,,", ",,", dates={"end": coverage}).outcome
        assert (days(outcome.time), outcome.status.tolist()) == ([30, 30, 30], [1, 0, 0])
    with pytest.raises(InputError, match=r"^the data, column site: found 'A'"):
        dated(",,", dates={"end": end | {"dates": {"b": "2000-01-01"}}})


def test_age_comes_from_the_date_of_birth():
    text = "born,entry,cancer,death,seen\n"
    text += "1950-03-01,2000-03-01,,,2005-01-01\n1990-01-01,2000-03-01,,,2005-01-01\n"
    cohort = load(
        text, {"age": AGE}, outcome={"dates": DATES | {"birth": "born"}}, include={"adult": "age >= 18"}
    )
    assert listed(cohort.column("age")) == [50]


def test_ages_give_the_follow_up_and_the_age():
    cohort = load(
        "entry,cancer,death,seen\n50.3,55.3,,\n60,,,65\n60,59,,65\n", {"age": AGE}, outcome={"ages": DATES}
    )
    assert (cohort.outcome.time.tolist(), listed(cohort.column("age"))) == ([5, 5], [50.3, 60])
    assert cohort.outcome.slack == 0


@pytest.mark.parametrize("role", ["event", "censored"])
def test_a_column_named_age_ends_follow_up_only_under_another_name(role):
    data, ages = "entry,age,other\n50,55,\n", {"entry": "entry", "event": ["other"]}
    assert "`inputs: {exit_age: age}`" in error(data, outcome={"ages": ages | {role: ["age"]}})
    cohort = load(
        data, {"age": AGE}, inputs={"exit_age": "age"}, outcome={"ages": ages | {role: ["exit_age"]}}
    )
    assert (cohort.outcome.time.tolist(), listed(cohort.column("age"))) == ([5], [50])


def test_potential_time_from_a_column():
    outcome = TIMES | {"potential_time": "to_end"}
    assert load(
        {"time": 6, "status": [1], "to_end": 24}, outcome=outcome, time_unit="months"
    ).outcome.potential_time == [2]
    assert "no shorter" in error({"time": 6, "status": [1], "to_end": 5}, outcome=outcome)


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ({"time": "t"}, "one of `status`, `dates` and `ages`"),
        ({"status": "s"}, "codes of `status`"),
        ({"status": "s", "event": 1, "competing": 2}, "need `time`"),
        (TIMES | {"lag": 3}, "such as 90 days"),
        ({"dates": DATES | {"censored": ["death"]}}, "listed twice"),
        ({"dates": DATES | {"end": "31/12/2010"}}, "such as 2010-12-31"),
    ],
)
def test_an_outcome_that_makes_no_sense_is_refused(outcome, message):
    with pytest.raises(InputError, match=message):
        settings(outcome=outcome)


def test_a_code_has_one_meaning():
    for censored in (1, "1.0"):
        assert "two meanings" in error({"time": [1], "status": 1}, outcome=TIMES | {"censored": [censored]})
