import numpy as np
import pandas as pd
import pytest
from attrs import evolve

from riskbench import InputError
from riskbench.data.load import load_cohort
from tests.data.building import AGE, COUNT, DENSITY, NUMBER, TIMES, YES_NO, error, listed, load, settings
from tests.data.clean import CLEAN, NEEDS, assert_clean


def test_a_file_without_the_columns_wanted_shows_its_header(tmp_path):
    (path := tmp_path / "a.csv").write_text("Patient,Years,Hormones,Followed,End,Ours,Place\n" + CLEAN)
    assert "its header was read as 'Patient', 'Years'" in error(path, NEEDS)
    assert_clean(path, read={"header_line": 2})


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


def test_kept_rows_carry_their_reason():
    cohort = load(
        {"id": [1, 1], "age": [50, 999]}, {"age": AGE}, id="id", include={"a": "age < 99"}, keep_excluded=True
    )
    assert (listed(cohort.excluded), listed(cohort.column("age"))) == ([None, "not met: a"], [50, None])


def test_numeric_columns_are_not_copied_and_the_frame_is_left_alone():
    frame = pd.DataFrame({"time": [1.0, 2.0], "status": [0, 1], "r": [0.1, 0.2]}, index=[5, 5])
    cohort = load(frame, outcome=TIMES, risks={"r": "fraction"})
    assert np.shares_memory(cohort.column("r"), frame["r"].to_numpy())
    assert np.shares_memory(cohort.outcome.time, frame["time"].to_numpy())
    assert frame.index.tolist() == [5, 5]
