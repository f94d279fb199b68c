import pytest

from riskbench.parsing import files as text_files
from tests.data.building import AGE, error, listed, load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "€", "ÖÄÜ", "±5", "µg", "Åre"])
def test_text_is_never_judged_by_its_looks(tmp_path, encoding, word):
    for rows in (2, 21, 400):
        text = "id;site\r\n" + "".join(f"{row};{word}\r\n" for row in range(rows))
        (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
        assert text_files.read_text(path) == text


@pytest.mark.parametrize("stray", [b"\x81", b"\xe9", b"\0", b"\xff\xfe"])
@pytest.mark.parametrize("keys", [{}, {"encoding": "utf-8"}])
def test_a_stray_byte_in_an_unused_column_stops_nothing(saved, stray, keys):
    path = saved(b"age,note\n50,a" + stray + b"\n60,\n")
    assert listed(load(path, {"age": AGE}, read=keys).column("age")) == [50, 60]


def test_a_used_cell_that_the_named_encoding_cannot_read_is_an_error(saved):
    path = saved("age,town\n50,Malmö\n".encode("cp1252"))
    assert "`read: {encoding" in error(path, read={"encoding": "utf-8"}, include={"a": "town != 'Oslo'"})
