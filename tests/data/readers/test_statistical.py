"""Stata, SAS and SPSS files: their labels, their text and their data sets."""

import pandas as pd
import pyreadstat
import pytest

from tests.data.building import COUNT, MHT, YES_NO, error, listed, load
from tests.data.clean import FRAME
from tests.data.readers.writing import WRITE, written


@pytest.mark.parametrize("version", [5, 8])
def test_a_second_data_set_is_not_taken_for_more_people(tmp_path, version):
    parts = {"COHORT": pd.DataFrame({"age": [50.0, 60.0]}), "LAB": pd.DataFrame({"a": [1.0], "age": [70.0]})}
    contents = []
    for name, frame in parts.items():
        pyreadstat.write_xport(
            frame, str(path := tmp_path / "a.xpt"), table_name=name, file_format_version=version
        )
        contents.append(path.read_bytes())
    path.write_bytes(contents[0] + contents[1][240:])
    assert "the data sets COHORT, LAB; name one in `read: {dataset" in error(path)
    assert listed(load(path, read={"dataset": "cohort"}).column("age")) == [50, 60]
    assert listed(load(path, read={"dataset": "LAB"}).column("age")) == [70]
    assert "COHORT, LAB" in error(path, read={"dataset": "visits"})


@pytest.mark.parametrize("suffix", WRITE)
def test_bad_bytes_in_a_label_or_an_unused_column_leave_the_others_whole(tmp_path, suffix):
    frame = pd.DataFrame({"town": ["Malmö", "Oslo"], "note": ["a~~b", ""]})
    WRITE[suffix](frame, str(path := tmp_path / f"a{suffix}"), column_labels=["Woman~~s town", "Note"])
    path.write_bytes(path.read_bytes().replace(b"~~", b"\x92\x81"))
    assert listed(load(path).column("town")) == ["Malmö", "Oslo"]


def test_a_transport_files_text_may_be_windows_text_or_in_a_named_encoding(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"town": ["Malm~"]}), str(path := tmp_path / "a.xpt"))
    path.write_bytes(path.read_bytes().replace(b"~", b"\xf6"))
    assert listed(load(path).column("town")) == ["Malmö"]
    assert listed(load(path, read={"encoding": "cp1251"}).column("town")) == ["Malmц"]


def test_a_catalog_that_cannot_be_read_stops_the_file_only_if_the_study_names_it(tmp_path):
    path = written(tmp_path / "a.xpt", [1], "BEST12.")
    (catalog := tmp_path / "formats.sas7bcat").write_bytes(b"damaged")
    assert load(path).notes == {"catalogs of value labels that could not be read": 1}
    assert "as a SAS catalog" in error(path, read={"catalog": str(catalog)})


def test_value_labels_or_their_codes_serve(tmp_path):
    frame = pd.DataFrame({"mht": [1, 2, 9], "smoker": [1, 2, 2], "births": [0, 2, 9], "site": [1, 2, 1]})
    labels = {
        "mht": {1: "None", 2: "Estrogen", 9: "Refused"},
        "smoker": {1: "Yes", 2: "No"},
        "births": {0: "none", 9: "Unknown"},
        "site": {1: "Oslo", 2: "Bergen"},
    }
    pyreadstat.write_sav(frame, str(path := tmp_path / "a.sav"), variable_value_labels=labels)
    for mapping in (
        {"missing": [9]},
        {"missing": ["refused"]},
        {"codes": {1: "none", 2: "estrogen", 9: None}},
    ):
        assert listed(load(path, {"mht": MHT}, inputs={"mht": mapping}).column("mht")) == [
            "none",
            "estrogen",
            None,
        ]
    assert listed(load(path, {"smoker": YES_NO}).column("smoker")) == [1, 0, 0]
    assert "its label 'Unknown'" in error(path, {"births": COUNT})
    assert listed(load(path).column("site")) == ["Oslo", "Bergen", "Oslo"]
    assert (
        load(path, include={"a": "site == 'Oslo'"}).size == load(path, include={"a": "site == 1"}).size == 2
    )


def test_a_transport_file_that_is_cut_short_does_not_just_lose_rows(tmp_path):
    pyreadstat.write_xport(FRAME, path := tmp_path / "a.xpt")
    path.write_bytes(path.read_bytes()[:-70])
    assert "cut short" in error(path)
