import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, evaluate, predict
from tests.data.building import COUNT, NUMBER, YES_NO, error, listed, load, settings

COHORT = {"id": ["a", "b", "c", "d"], "entry": "2010-01-01", "born": "1950-01-01"}
DIAGNOSES = """id,icd,date,size
a,D24,2010-01-01,3
a,C50.9,2013-01-01,20
a,D24,2011-01-01,4
a,c509,2012-01-01,10
a,D24,2001-01-01,2
b,C501,2009-12-31,30
b,C50,2012-01-01,40
c,I10,2005-01-01,
c,,2006-01-01,
z,C50,2012-01-01,5
"""
FOLLOW_UP = {"dates": {"entry": "entry", "event": "breast_date", "end": "2015-01-01"}}
BREAST, BENIGN = 'starts_with(icd, "C50")', 'icd == "D24"'


@pytest.fixture
def join(tmp_path):
    def write(take, where=None, prefix="", rows=DIAGNOSES, **keys):
        (tmp_path / "d.csv").write_text(rows)
        given = {"data": str(tmp_path / "d.csv"), "date": "date", "take": take, "where": where}
        return {key: value for key, value in (given | {"prefix": prefix} | keys).items() if value}

    return write


@pytest.mark.parametrize(
    ("take", "expected"),
    [
        ("first", [2, 30, None, None]),
        ("last", [20, 40, None, None]),
        ("first before entry", [2, 30, None, None]),
        ("last before entry", [3, 30, None, None]),
        ("first after entry", [4, 40, None, None]),
        ("last after entry", [20, 40, None, None]),
        ("count", [5, 2, 2, 0]),
        ("count before entry", [2, 1, 2, 0]),
        ("count after entry", [3, 1, 0, 0]),
    ],
)
def test_each_way_to_take_rows(join, take, expected):
    cohort = load(COHORT, join=join(take, entry="entry"))
    assert listed(cohort.numbers("count" if "count" in take else "size")) == expected


def test_an_outcome_and_an_input_from_one_file(join):
    joins = [join("count before entry", BENIGN, "benign_"), join("first", BREAST, "breast_")]
    cohort = load(COHORT, {"n": COUNT}, join=joins, inputs={"n": "benign_count"}, outcome=FOLLOW_UP)
    assert cohort.flow.excluded == {"event before entry (breast_date)": 1}
    assert cohort.outcome.status.tolist() == [1, 0, 0]
    assert (cohort.outcome.time * 365.25).round().tolist() == [730, 1826, 1826]
    assert listed(cohort.column("n")) == [2, 0, 0]
    assert len(cohort.sources) == 1
    label = "d.csv (benign, count before entry): "
    assert {note.removeprefix(label): n for note, n in cohort.notes.items() if label in note} == {
        "rows whose id is not in the cohort": 1,
        "rows that do not meet its rule": 5,
        "rows for which its rule is unknown": 1,
        "rows that count": 2,
        "rows after entry, ignored": 1,
        "rows on the day of entry, taken as before it": 1,
        "people with no row that counts": 2,
        "people who are not in the file at all": 1,
    }


@pytest.mark.parametrize("take", ["first", "last", "count", "first after entry", "count after entry"])
@pytest.mark.parametrize("route", ["input", "renamed", "expression", "risk", "subgroup"])
def test_rows_that_may_follow_entry_reach_no_model(join, take, route):
    name = "count" if "count" in take else "size"
    through = {"y": {"expression": f"known({name})"}, "x": {"expression": "y + 1"}}
    keys = {
        "input": {"needs": {name: NUMBER}},
        "renamed": {"needs": {"x": NUMBER}, "inputs": {"y": name, "x": "y"}},
        "expression": {"needs": {"x": NUMBER}, "inputs": through},
        "risk": {"risks": {"x": "score"}, "inputs": through},
        "subgroup": {"columns": [name]},
    }[route]
    assert "may be dated after entry" in error(COHORT, join=join(take, entry="entry"), **keys)
    declared = load(COHORT, join=join(take, entry="entry", known_at_entry=True), **keys)
    assert any("known at entry" in note for note in declared.notes)


def test_later_rows_give_no_age_and_no_entry_to_another_join(join):
    first = join("first", BREAST, "breast_")
    outcome = {"dates": FOLLOW_UP["dates"] | {"birth": "breast_date"}}
    assert "age reads rows of d.csv" in error(COHORT, {"age": NUMBER}, join=first, outcome=outcome)
    joins = [first, join("count before entry", entry="breast_date")]
    assert "breast_date reads rows" in error(COHORT, {"count": COUNT}, join=joins, outcome=FOLLOW_UP)


def test_a_rule_reads_later_rows_only_if_the_join_says_so(join):
    def run(take):
        return load(COHORT, join=join(take, BREAST, entry="entry"), include={"none": "count == 0"})

    with pytest.raises(InputError, match=r"the rule 'none' reads rows .*`take: count before entry`"):
        run("count")
    assert run("count before entry").ids().tolist() == ["a", "c", "d"]
    assert run("count after entry").ids().tolist() == ["c", "d"]


def test_sampling_may_depend_on_the_outcome(join):
    inputs = {"p": {"expression": "1 if known(breast_date) else 0.5"}}
    first = join("first", BREAST, "breast_")
    cohort = load(COHORT, join=first, inputs=inputs, inclusion_probability="p", outcome=FOLLOW_UP)
    assert cohort.outcome.weight.tolist() == [1, 2, 2]


def test_a_row_can_give_the_entry_and_the_inputs(join):
    joins = [join("count before entry", prefix="n_"), join("first", BENIGN, "visit_")]
    cohort = load(
        {"id": ["a"], "event": "2012-01-01"},
        {"visit_size": NUMBER, "n_count": COUNT},
        join=joins,
        outcome={"dates": {"entry": "visit_date", "event": "event"}},
    )
    assert [listed(column) for column in cohort.datasets["m"].columns.values()] == [[2], [1]]


def test_an_event_on_the_day_of_entry_is_no_part_of_the_history(join):
    rows = "id,icd,date\na,C50,2010-01-01\na,C50.1,2010-01-01\nb,C18,2010-01-01\n"
    joins = [
        join("count before entry", 'starts_with(icd, "C")', rows=rows),
        join("first", BREAST, "breast_", rows),
    ]
    cohort = load(COHORT, {"count": COUNT}, join=joins, outcome=FOLLOW_UP)
    assert listed(cohort.column("count")) == [0, 1, 0, 0]
    assert (cohort.outcome.status[0], cohort.outcome.time[0]) == (1, 0)


def test_a_lag_does_not_move_what_inputs_see(join):
    joins = [join("count before entry", BENIGN), join("first", BREAST, "breast_")]
    cohort = load(COHORT, {"count": COUNT}, join=joins, outcome=FOLLOW_UP | {"lag": "18 months"})
    assert listed(cohort.column("count")) == [2, 0, 0]


def test_each_entry_of_one_person_has_its_own_history(join):
    visits = {"id": ["a", "a", "a", None], "entry": ["2011-06-01", "2005-01-01", None, "2005-01-01"]}
    cohort = load(visits, join=join("count before entry", entry="entry"), keep_excluded=True)
    assert listed(cohort.column("count")) == [3, 1, None, None]


def test_a_row_with_no_date_is_never_taken_for_no_row(join):
    rows = "id,icd,date\na,C50,\nb,C50,2012-01-01\nb,C50,NA\nc,D24,\n"
    joins = [join("first", BREAST, "breast_", rows), join("count before entry", BENIGN, rows=rows)]
    cohort = load(COHORT, join=joins, outcome=FOLLOW_UP)
    assert cohort.flow.excluded == {"a row of d.csv (breast, first) has no date": 2}
    assert cohort.notes["d.csv (breast, first): rows with no date"] == 2
    assert listed(cohort.column("count")) == [None, 0]


def test_an_empty_date_with_no_rule_is_ambiguous(join):
    def run(where):
        deaths = join(None, where, "breast_", "id,date\na,2012-01-01\nb,\n")
        return load(COHORT, join=deaths, outcome=FOLLOW_UP).ids().tolist()

    with pytest.raises(InputError, match=r"no date on line 3.*`where: known\(date\)`.*`where: true`"):
        run(None)
    assert (run("known(date)"), run("true")) == (["a", "b", "c", "d"], ["a", "c", "d"])


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_tied_rows_decides_nothing(join, step):
    lines = ["a,2009-01-01,9,x,", "a,2009-01-01,10,X,5", "a,2008-01-01,1,y,1", "b,2009-01-01,7,z,2"]
    rows = "\n".join(["id,date,sbp,site,bmi", *lines[::step], ""])

    def run(ties=None):
        return load(COHORT, join=join("last before entry", rows=rows, entry="entry", ties=ties))

    assert listed(run().numbers("bmi")) == [5, 2, None, None]
    assert run().categories("site").labels()[0].lower() == "x"
    with pytest.raises(InputError, match=r"column sbp: found '9' on line \d; .*`ties: lowest`"):
        run().numbers("sbp")
    assert [run(ties).numbers("sbp")[0] for ties in ("lowest", "highest")] == [9, 10]


def test_ages_and_waves_serve_as_dates(join):
    rows = "id,date,bmi\na,9,20\na,50,21\na,51,22\n"
    outcome = {"ages": {"entry": "start", "event": "event"}}
    people = {"id": ["a"], "start": [50.5], "event": [60], "wave": [9]}
    assert load(people, join=join("last before entry", rows=rows), outcome=outcome).numbers("bmi") == [21]
    assert load(people, join=join("last before entry", rows=rows, entry="wave")).numbers("bmi") == [20]
    assert "expected an age" in error(
        people, join=join("count before entry", rows="id,date\na,2005\n"), outcome=outcome
    )
    assert "column start" in error(people, join=join("count before entry"), outcome=outcome)


def test_redcap_events_of_one_person_are_brought_together():
    rows = [(person, "baseline", person / 10, None) for person in (1, 2, 3, 4)]
    rows += [(person, "followup", None, int(person > 2)) for person in (4, 3, 2, 1)]
    frame = pd.DataFrame(rows, columns=["record_id", "event", "risk", "case"])
    study = {
        "id": "record_id",
        "include": {"baseline": 'event == "baseline"'},
        "join": {"where": 'event == "followup"', "prefix": "later_"},
        "outcome": {"status": "later_case", "event": [1], "censored": [0]},
        "models": {"m": {"column": "risk"}},
        "metrics": ["auc"],
    }
    found = evaluate(study, frame).table.iloc[0]
    assert (found.estimate, found.n, found.events) == (1, 4, 2)
    with pytest.raises(InputError, match=r"the cohort's row 1 \(no row of this file was taken\)"):
        evaluate(study, frame[:-1])
    with pytest.raises(InputError, match=r"bring it in with `join: \{where"):
        evaluate(study | {"join": [], "outcome": study["outcome"] | {"status": "case"}}, frame)
    with pytest.raises(InputError, match="later_case reads rows"):
        evaluate(study | {"models": {"m": {"column": "later_case"}}}, frame)


def test_predict_needs_only_the_column_of_entry(join):
    women = pd.DataFrame(COHORT).assign(age=60, race="white")
    mapping = {"unknown": ["age_menarche", "age_first_birth", "births", "relatives_breast", "biopsy_result"]}
    derived = mapping | {"inputs": {"biopsies": "count"}}
    with pytest.raises(InputError, match="name the cohort's column under `entry`"):
        predict("gail", women, mapping=derived | {"join": join("count before entry", BENIGN)})
    risks = predict(
        "gail", women, mapping=derived | {"join": join("count before entry", BENIGN, entry="entry")}
    )
    assert np.array_equal(
        risks.risk_5, predict("gail", women.assign(biopsies=[2, 0, 0, 0]), mapping=mapping).risk_5
    )


def test_ids_that_lost_their_zeros_do_not_become_people_without_a_diagnosis(join):
    rows = "id,date\n7,2012-01-01\n100,2012-01-01\n"
    assert "found '7' on line 2; the cohort has these ids" in error(
        {"id": ["007", "100"]}, join=join("count", rows=rows)
    )
    assert listed(load({"id": ["007", "7"]}, join=join("count", rows=rows)).column("count")) == [0, 1]


def test_a_cell_that_cannot_be_read_stops_the_study_only_in_a_row_that_counts(join):
    rows = "id,icd,date\na,C50,2012-01-01\nb,I10,soon\nz,C50,soon\n"
    assert load(COHORT, join=join("first", BREAST, rows=rows), outcome=None).size == 4
    assert "found 'soon' on line 3" in error(COHORT, join=join("first", rows=rows))


@pytest.mark.parametrize(
    ("codes", "prefixes", "expected"),
    [
        (["C50.9", "c509", "C50", "C5", "DC50", None], '"C50"', [1, 1, 1, 0, 0, None]),
        (["C509", "C50.9", "C50.1", "D05.1"], '"C50.9", "D05"', [1, 1, 0, 1]),
        (["250.00", "250.1", "011.9", "119"], '"250.0", "011"', [1, 0, 1, 0]),
        ([174.9, 1749, 175], '"174"', [1, 1, 0]),
        (["C00", "C97.9", "C98", "C4", "D05"], '"C00-C97"', [1, 1, 0, 0, 0]),
        ([None, None], '"C50"', [None, None]),
    ],
)
def test_prefixes(codes, prefixes, expected):
    inputs = {"x": {"expression": f"starts_with(icd, {prefixes})"}}
    assert listed(load({"icd": codes}, {"x": YES_NO}, inputs=inputs).column("x")) == expected


@pytest.mark.parametrize("prefix", ['"C50*"', '"C50, D05"', '""', "174"])
def test_a_prefix_that_would_match_nothing_or_everything_is_refused(prefix):
    assert "prefixes" in error({"icd": ["C50"]}, include={"x": f"starts_with(icd, {prefix})"})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"data": "d.csv", "take": "first"}, "needs `date`"),
        ({"data": "d.csv", "take": "count before entry"}, "needs `date`"),
        ({"data": "d.csv", "take": "count", "ties": "lowest"}, "`ties` goes with"),
        ({"prefix": "x"}, "name a file"),
    ],
)
def test_a_join_that_makes_no_sense_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        settings(join=keys)
