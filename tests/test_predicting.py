import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, predict
from tests.specs import write_spec

WOMEN = "id,age,density,span\n007,50,c,10\n8,28,b,5\n9,60,,5\n10,50,b,\n"


@pytest.fixture
def files(tmp_path):
    write_spec(tmp_path)
    (tmp_path / "women.csv").write_text(WOMEN)
    return tmp_path / "small.yaml", tmp_path / "women.csv"


def test_one_row_for_each_input_row_with_a_risk_or_a_reason(cli, files):
    said = cli("predict", *files, "--out", "risks.csv", "--horizon", 5, "--horizon", "span", "--to-age", 55)
    risks = pd.read_csv("risks.csv", dtype={"id": str})
    assert list(risks) == ["id", "risk_5", "risk_span", "risk_to_55", "reason", "note"]
    assert list(risks.id) == ["007", "8", "9", "10"]
    assert risks.iloc[0, 1:4].tolist() == pytest.approx([1 - 0.9**2, 1 - 0.8**2, 1 - 0.9**2])
    assert risks.risk_5[3] == pytest.approx(0.1)
    assert list(risks.reason[1:]) == [
        "the model requires: aged 40 or more",
        "density is unknown",
        "a horizon is unknown or already past",
    ]
    assert "1 not scored: density is unknown" in said


def test_from_age_starts_everyone_at_that_age(files):
    assert predict(*files, from_age=50, to_age=55).risk_to_55[1] == pytest.approx(0.1)


def test_a_map_renames_and_its_rules_give_reasons(files):
    frame = pd.DataFrame({"years": [50, 50], "birads": [3, 2]})
    inputs = {"age": "years", "density": {"column": "birads", "codes": {2: "b", 3: "c"}}}
    risks = predict(files[0], frame, mapping={"inputs": inputs, "include": {"dense": "birads > 2"}})
    assert risks.risk_5[0] == pytest.approx(0.19)
    assert "dense" in risks.reason[1]


def test_scoring_nobody_is_an_error(files):
    with pytest.raises(InputError, match=r"(?s)could score nobody.*1: the model requires"):
        predict(files[0], pd.DataFrame({"age": [20], "density": ["a"]}))


def test_explain_shows_each_term(cli, files):
    lines = [line.split() for line in cli("predict", *files, "--explain", "--id", "007").splitlines()]
    assert ["density", "+0.6931", "2"] in lines
    assert ["risk_5", "0.19"] in lines


@pytest.mark.parametrize("name", ["women.csv", "small.yaml"])
def test_an_input_is_never_overwritten(cli, files, name):
    assert "is an input" in cli("predict", *files, "--out", name, exit_code=1)
    assert files[1].read_text() == WOMEN


def test_risks_can_be_assigned_back_to_a_frame_with_its_own_index(files):
    frame = pd.DataFrame({"age": 50, "density": ["c", "b"]}, index=pd.Index([1, 0], name="id"))
    risks = predict(files[0], frame, np.int64(5))
    assert frame.assign(risk=risks.risk_5).risk.tolist() == pytest.approx([0.19, 0.1])
    assert risks.sort_values("id").id.tolist() == ["0", "1"]


def test_from_age_needs_no_ages(files):
    assert predict(files[0], pd.DataFrame({"density": ["b"]}), from_age=50).risk_5[0] == pytest.approx(0.1)


@pytest.mark.parametrize(("span", "mapping"), [(1826, {}), (6, {"time_unit": "months"})])
def test_a_column_of_horizons_is_not_taken_for_years_when_it_cannot_be(files, span, mapping):
    frame = pd.DataFrame({"age": 50, "density": "b", "span": [3, span]})
    with pytest.raises(InputError, match="must hold years"):
        predict(files[0], frame, "span", mapping=mapping)


def test_csv_is_not_written_under_another_formats_name(cli, files):
    assert "written as CSV" in cli("predict", *files, "--out", "risks.xlsx", exit_code=2)
