import gzip
import sys

from riskbench.data.readers import by_suffix
from riskbench.parsing import files as text_files
from tests.data.building import AGE, error, listed, load
from tests.data.clean import CLEAN, FRAME, HEADER, NEEDS, ROWS, assert_clean


def test_the_size_limits_hold_for_what_a_file_unpacks_to(saved, monkeypatch, tmp_path):
    monkeypatch.setattr(text_files, "MAX_BYTES", 1000)
    monkeypatch.setattr(by_suffix, "MAX_CELLS", 20)
    assert "at most 1,000 bytes" in error(saved(gzip.compress(b"age\n" + b"50\n" * 1000), "bomb.csv.gz"))
    assert "at most 1,000 bytes" in error(saved("age\n" + "50\n" * 1000))
    monkeypatch.undo()
    monkeypatch.setattr(by_suffix, "MAX_CELLS", 20)
    FRAME.to_parquet(tmp_path / "wide.parquet")
    assert "at most 20 cells" in error(tmp_path / "wide.parquet")


def test_a_missing_extra_is_named(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "extra [stats]" in error(saved("", "a.dta"))


def test_several_files_or_a_folder_are_stacked_whatever_their_format_and_order_of_columns(saved, tmp_path):
    first = saved(HEADER + ROWS[0], "a.csv")
    FRAME[1:].iloc[:, ::-1].rename(columns=str.upper).to_parquet(tmp_path / "b.parquet", index=False)
    saved("", "letter.doc")
    assert assert_clean(tmp_path).notes == {"entries of a folder that are of another kind, not read": 1}
    assert_clean([first, tmp_path / "b.parquet"])
    second = saved(CLEAN.replace("61.5", "old"), "c.csv")
    assert f"line 3 of {second}" in error([first, second], NEEDS)
    narrow = saved("id,age\n1,50\n", "d.csv")
    assert f"column mht: {narrow} has no such column" in error([first, narrow], NEEDS)
    assert listed(load([first, narrow], {"age": AGE}).column("age")) == [50, 50]
    assert "given twice" in error([first, first])
    assert "no reader accepts" in error(tmp_path / "letter.doc")
    assert "no such file" in error(tmp_path / "absent.csv")
