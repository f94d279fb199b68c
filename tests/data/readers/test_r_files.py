"""Files that R wrote, by samples/write.R."""

from pathlib import Path

import pytest

from riskbench import InputError, registry
from riskbench.data.draft import draft_study
from riskbench.data.faults import Faults
from riskbench.data.raw import RawColumns
from riskbench.data.sources import read_table
from riskbench.testing import check_reader
from tests.data.building import YES_NO, error, listed, load, settings

SAMPLES = Path(__file__).parents[1] / "samples"
TYPES = SAMPLES / "types.rds"


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "logical": [1, None, 0],
        "integer": [1, None, 3],
        "double": [0.5, None, None],
        "text": ["Malmö", None, "Genève"],
        "factor": ["low", None, "high"],
        "numbered": [10, None, 20],
        "as_character": [7, None, 9],
        "falling": [3, 2, 1],
        "weeks": [7, None, 14],
        "scaled": [-1, None, 1],
        "labelled": ["Yes", None, "No"],
        "spss": ["Yes", None, None],
    }.items(),
)
def test_each_type_of_column_with_its_na(name, expected):
    assert listed(load(TYPES).column(name)) == expected


def test_factors_keep_their_order_long_ids_their_digits_and_labels_their_meaning():
    cohort = load(TYPES, {"labelled": YES_NO}, id="long", keep_excluded=True)
    assert cohort.categories("factor").levels == ("low", "high")
    assert cohort.ids().tolist() == [str(2**60 + 1), "", "3"]
    assert listed(cohort.column("labelled")) == [1, None, 0]


def days(name, **keys):
    chosen, faults = settings(read=keys), Faults()
    found = RawColumns(read_table([TYPES], chosen), chosen.read)[name].dates(faults)
    faults.raise_any()
    return found.astype(str).tolist()


@pytest.mark.parametrize("name", ["date", "whole_date", "tokyo", "zoneless"])
def test_dates_fall_on_the_day_that_r_shows(name):
    assert days(name, time_zone="Asia/Tokyo") == ["2010-04-23", "NaT", "1937-03-01"]


def test_a_columns_own_time_zone_comes_first_and_the_computers_is_recorded():
    assert (days("tokyo", time_zone="UTC")[0], days("zoneless", time_zone="UTC")[0]) == (
        "2010-04-23",
        "2010-04-22",
    )
    assert "time_zone" in dict(read_table([TYPES], settings()).inferred)


def test_an_infinite_date_can_be_declared_missing():
    assert days("infinite_date", missing=["Inf"]) == ["2010-04-23", "NaT", "NaT"]
    with pytest.raises(InputError, match="found 'inf' on row 3"):
        days("infinite_date")


@pytest.mark.parametrize("name", ["list", "matrix", "frame", "complex"])
def test_a_column_of_several_values_stops_only_a_study_that_uses_it(name):
    assert f"column {name}: each cell holds several values" in error(TYPES, columns=[name])


def test_a_draft_lists_such_columns_and_what_was_inferred():
    draft = draft_study(RawColumns(read_table([TYPES], settings()), settings().read), "types.rds", {}, {})
    assert "#   matrix: each cell holds several values" in draft
    assert "# Inferred: time_zone is " in draft


@pytest.mark.parametrize("name", ["two.RData", "two.rds"])
def test_one_of_several_data_frames_must_be_named(name):
    assert "women, visits; name one in `read: {dataset" in error(SAMPLES / name)
    assert listed(load(SAMPLES / name, read={"dataset": "women"}).column("age")) == [50, 60]
    assert load(SAMPLES / name, id="row.names", read={"dataset": "visits"}).ids().tolist() == ["Ann"]


def test_the_only_data_frame_among_other_objects_is_read_and_recorded():
    assert read_table([SAMPLES / "cohort.RData"], settings()).inferred == {("dataset", "cohort")}
    assert "holds no data frame" in error(SAMPLES / "vector.rds")


@pytest.mark.parametrize("name", ["cohort.rds", "cohort.RData", "types.rds"])
def test_the_reader_conforms(name):
    check_reader(registry.readers()["r"], SAMPLES / name)


def test_a_file_that_is_cut_short_anywhere_is_refused(tmp_path):
    whole = (SAMPLES / "two.rds").read_bytes()
    for size in range(0, len(whole), 7):
        (path := tmp_path / "a.rds").write_bytes(whole[:size])
        assert "a.rds: this cannot be read" in error(path, read={"dataset": "women"})
