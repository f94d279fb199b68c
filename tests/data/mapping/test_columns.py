import hashlib
import pickle

import numpy as np
import pandas as pd
import pytest
from attrs import evolve

from riskbench import InputError
from riskbench.data.load import load_cohort
from tests.data.building import AGE, COUNT, DENSITY, MHT, NUMBER, TIMES, YES_NO, error, listed, load, settings

BIRADS = {"column": "birads", "codes": {1: "a", 2: "b", 3: "c", 4: "d"}, "missing": [9]}


def test_names_codes_constants_and_expressions():
    cohort = load(
        "Age At Entry,birads,kg,cm\n50,1,81,180\n60,4.0,,170\n70,9,64,160\n",
        {"age": AGE, "density": DENSITY, "mht": MHT, "bmi": NUMBER, "births": COUNT},
        inputs={
            "age": "age_at_entry",
            "density": BIRADS,
            "mht": {"value": "none"},
            "metres": {"expression": "cm / 100"},
            "bmi": {"expression": "kg / metres ** 2"},
        },
        unknown=["births"],
    )
    columns = {name: listed(column) for name, column in cohort.datasets["m"].columns.items()}
    assert columns == {
        "age": [50, 60, 70],
        "density": ["a", "d", None],
        "mht": ["none"] * 3,
        "bmi": pytest.approx([25, None, 25]),
        "births": [None] * 3,
    }
    assert cohort.column("density").levels == DENSITY.levels
    assert cohort.codes().to_numpy().tolist() == [
        ["density", "birads", "1", "a", 1],
        ["density", "birads", "4.0", "d", 1],
        ["density", "birads", "9", "(unknown)", 1],
        ["mht", "mht", "(constant)", "none", 3],
    ]


def test_the_table_of_codes_shows_no_measured_value():
    cohort = load(
        {"n": [0, 9], "bmi": [23.4, 9]},
        columns=["n", "bmi"],
        inputs={name: {"missing": [9]} for name in ("n", "bmi")},
    )
    assert cohort.codes()["raw"].tolist() == ["9", "0", "9", "(other values)"]


def test_an_entry_reads_its_own_name_from_the_file_and_sees_only_entries_above_it():
    assert listed(
        load({"age": [600]}, {"age": AGE}, inputs={"age": {"expression": "age / 12"}}).column("age")
    ) == [50]
    swapped = load({"a": [1], "b": [2]}, inputs={"a": "b", "b": "a"})
    assert (listed(swapped.column("a")), listed(swapped.column("b"))) == ([2], [1])
    inputs = {"age": {"expression": "years"}, "years": {"value": 50}}
    assert "move it above" in error({"x": [1]}, {"age": AGE}, inputs=inputs)


def test_an_undeclared_code_is_never_guessed():
    assert "found '7' on row 2" in error({"birads": [1, 7]}, {"density": DENSITY}, inputs={"density": BIRADS})
    assert "found '9'" in error({"n": [0, 9]}, {"n": COUNT}, inputs={"n": {"codes": {0: 0, 1: 1}}})
    assert "found '1'" in error({"density": [1]}, {"density": DENSITY})
    assert "found '2'" in error({"x": [1, 2]}, {"x": YES_NO})
    assert "found 'yes'" in error({"n": ["yes"]}, {"n": COUNT})
    assert "found '1.5'" in error({"n": [1.5]}, {"n": COUNT})


def test_codes_may_name_words_among_numbers_empty_cells_and_what_would_be_missing():
    def mapped(cells, declared, codes):
        return listed(load({"x": cells}, {"x": declared}, inputs={"x": {"codes": codes}}).column("x"))

    assert mapped(["never", "12", None], NUMBER, {"never": 0}) == [0, 12, None]
    assert mapped(["E", None, "."], MHT, {"e": "estrogen", "": "none"}) == ["estrogen", "none", "none"]
    assert mapped(["NA", "n", "N"], MHT, {"NA": "none", "n": "other", "N": None}) == ["none", "other", None]
    assert mapped([1, 2], YES_NO, {1: "yes", 2: "no"}) == [1, 0]


def test_yes_and_no_in_their_usual_spellings():
    cells = ["Yes", "n", "TRUE", "false", "1", "0.0", None]
    assert listed(load({"x": cells}, {"x": YES_NO}).column("x")) == [1, 0, 1, 0, 1, 0, None]
    assert listed(load({"x": [True, False]}, {"x": YES_NO}).categories("x")) == ["yes", "no"]


def test_an_absent_column_is_an_error_unless_it_may_be_absent():
    message = error({"densty": ["a"]}, {"density": DENSITY})
    assert "no column 'density', an input of m (is it 'densty'?)" in message
    optional = {"mastectomy": evolve(YES_NO, unknown="in_scope")}
    cohort = load({"x": [1]}, optional)
    assert listed(cohort.datasets["m"].columns["mastectomy"]) == [None]
    assert not cohort.has("mastectomy")
    assert "did you mean 'mastectomy'" in error({"x": [1]}, optional, inputs={"mastectmy": "x"})


def test_two_models_may_declare_one_name_differently():
    levels = evolve(DENSITY, levels=("1", "0"))
    needs = {"a": {"x": COUNT}, "b": {"x": levels}, "c": {"x": COUNT}}
    datasets = load_cohort(settings(), needs, data=pd.DataFrame({"x": [0, 1]})).datasets
    assert (listed(datasets["a"].columns["x"]), datasets["b"].columns["x"].codes.tolist()) == ([0, 1], [1, 0])
    assert datasets["a"].columns["x"] is datasets["c"].columns["x"]


def test_one_pass_reports_every_fault_and_only_in_columns_that_are_needed():
    data = {
        "age": ["x", *["200"] * 7],
        "density": ["e"] * 8,
        "junk": ["?"] * 8,
        "time": [-1] * 8,
        "status": 5,
    }
    with pytest.raises(InputError) as raised:
        load(
            data, {"age": AGE, "density": DENSITY, "bmi": NUMBER}, outcome=TIMES, inputs={"births": "absent"}
        )
    assert len(raised.value.args) == 6
    assert "column age: found '200' on rows 2, 3, 4, 5, 6 and 2 more; expected a number from 0 to 125" in str(
        raised.value
    )


def test_rules_are_counted_in_order_and_an_unknown_one_apart():
    cohort = load(
        "year,site,age\n2011,A,50\n,A,50\n2005,b,50\n2012,b,50\n2005,a,55\n",
        include={"before 2010": "year < 2010", "site A": "site == 'A'", "adult": "age >= 18"},
    )
    assert cohort.flow.excluded == {
        "not met: before 2010": 2,
        "unknown whether met: before 2010": 1,
        "not met: site A": 1,
        "not met: adult": 0,
    }
    assert (cohort.flow.total, cohort.flow.remaining, cohort.ids().tolist()) == (5, 1, ["5"])
    assert "nobody is left of 1 rows: not met: old (1)" in error({"age": [5]}, include={"old": "age > 50"})


def test_a_fault_in_a_row_that_a_rule_removes_does_not_stop_the_study():
    data = {"age": [50, 999, 60], "density": ["a", "a", "e"], "ok": ["y", "y", None]}
    cohort = load(data, {"age": AGE, "density": DENSITY}, include={"plausible": "age < 120", "ok": "ok"})
    assert cohort.size == 1
    assert listed(cohort.numbers("age")) == [50]


def test_a_cell_that_a_rule_cannot_read_is_a_fault_and_no_exclusion():
    assert "found '2O05' on row 3" in error(
        {"year": ["2001", "2002", "2O05"]}, include={"early": "year < 2010"}
    )
    assert "no level 'Olso'" in error({"site": ["Oslo"]}, include={"a": "site != 'Olso'"})
    assert "gives a category" in error({"site": ["Oslo"]}, include={"a": "site"})


@pytest.mark.parametrize(
    "rule",
    [
        "site == '01'",
        "site == 1",
        "stage == '2a'",
        "year(seen) == 2001",
        "seen < '2002-01-01' and unknown(died)",
        "seen < '2002-01-01' and (unknown(died) or died > seen)",
        "site == 1 and fill(died, 'no') != 'yes'",
    ],
)
def test_a_rule_reads_a_column_as_what_it_is_compared_with(rule):
    cohort = load(
        "site,stage,seen,died\n01,2a,2001-05-06,\n02,2,2003-01-01,\n03,1,2003-01-01,\n", include={"a": rule}
    )
    assert cohort.ids().tolist() == ["1"]


def test_derived_columns_serve_rules_groups_and_the_outcome():
    cohort = load(
        {"a": [1, 2, 3], "end": [3, 9, 9]},
        inputs={
            "time": {"expression": "end - a"},
            "status": {"expression": "time < 5"},
            "half": {"expression": "'early' if a < 2 else 'late'"},
        },
        include={"short": "time < 7"},
        outcome=TIMES,
    )
    assert (cohort.outcome.time.tolist(), cohort.outcome.status.tolist()) == ([2, 6], [1, 0])
    assert listed(cohort.column("half")) == ["early", "late"]


def test_levels_of_a_raw_column_merge_across_case_and_sort_by_their_numbers():
    groups = load({"g": ["10+", " pre", "Pre", "2", "<2", "2.0", "NA", "None"]}).categories("g")
    assert groups.levels == ("<2", "2", "10+", "None", "pre")
    assert listed(groups) == ["10+", "pre", "pre", "2", "<2", "2", None, "None"]


def test_risks():
    def risks(cells, unit):
        return listed(load({"r": cells}, risks={"r": unit}).column("r"))

    assert risks([0, 1, None], "fraction") == [0, 1, None]
    assert risks([1.67, 12.5], "percent") == risks(["1.67%", "12,5 %"], "fraction") == [0.0167, 0.125]
    assert risks([-3, 12.5], "score") == [-3, 12.5]
    message = error({"r": [0.5, 12.5]}, risks={"r": "fraction"})
    assert "column r: found '12.5'" in message
    assert "`unit: percent`" in message
    assert "% sign" in error({"r": ["5%", "0.05"]}, risks={"r": "fraction"})
    assert "finite" in error({"r": [np.inf]}, risks={"r": "score"})


def test_kept_rows_carry_their_reason():
    cohort = load(
        {"id": [1, 1], "age": [50, 999]}, {"age": AGE}, id="id", include={"a": "age < 99"}, keep_excluded=True
    )
    assert (listed(cohort.excluded), listed(cohort.column("age"))) == ([None, "not met: a"], [50, None])


def test_a_part_of_a_cohort_keeps_its_columns_in_step_and_pickles():
    cohort = load({"id": list("abcd"), "x": [1, 2, 3, 4]}, {"x": COUNT}, include={"a": "x > 1"})
    part = pickle.loads(pickle.dumps(cohort[np.array([2, 0])]))
    assert (part.ids().tolist(), listed(part.datasets["m"].columns["x"])) == (["d", "b"], [4, 2])
    assert listed(part.categories("id")) == ["d", "b"]


def test_numeric_columns_are_not_copied_and_the_frame_is_left_alone():
    frame = pd.DataFrame({"time": [1.0, 2.0], "status": [0, 1], "r": [0.1, 0.2]}, index=[5, 5])
    cohort = load(frame, outcome=TIMES, risks={"r": "fraction"})
    assert np.shares_memory(cohort.column("r"), frame["r"].to_numpy())
    assert np.shares_memory(cohort.outcome.time, frame["time"].to_numpy())
    assert frame.index.tolist() == [5, 5]


def test_the_hash_is_that_of_the_file_or_follows_the_values(tmp_path):
    (path := tmp_path / "a.csv").write_text("age\n50\n")
    assert load(path).sha256() == hashlib.sha256(path.read_bytes()).hexdigest()
    assert load({"x": [1]}).sha256() == load({"x": [1]}).sha256() != load({"x": [2]}).sha256()
