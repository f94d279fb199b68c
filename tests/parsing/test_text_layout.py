"""Which line of a text file is the header, what separates its cells, and whether its rows have names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskbench.data.sources import read_table
from riskbench.parsing.header import header_row
from tests.data.building import AGE, error, listed, load, settings


@pytest.fixture
def saved(tmp_path):
    def save(contents):
        (path := tmp_path / "a.csv").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return save


def read(path, **keys):
    return read_table([path], settings(read=keys))


TABLES = {
    "numbers as names": "id,1,5,10\n1,0.01,0.05,0.1\n2,NA,NA,NA\n3,0.02,0.08,0.2\n",
    "row names": '"","case","risk"\n"P1",1,0.4\n"P2",NA,NA\n"P3",0,0.2\n',
    "words below row names": ",age,sex\nP1,unknown,f\nP2,50,m\nP3,60,f\n",
    "field numbers": 'eid,21003-0.0,40005-0.0,40006-0.0\n1,65,,\n2,58,2011-02-03,C509\n3,52,"",""\n',
    "only words": "name,race,,site\nAnn,white,x,Oslo\nBea,black,y,Bergen\nCat,white,z,Oslo\n",
    "a row of remarks": "id,age,weight\n,years,kg\n1,50,60\n2,51,70\n",
    "half the names": "id,race,,\nA,white,yes,low\nB,black,no,0.2\nC,white,no,0.3\n",
    "one name": "id,,,\nA,50,white,1\nB,60,black,0\nC,70,white,0\n",
    "a header written as a comment": "# id,race,grade\nA,white,x\nB,white,2\nC,black,3\n",
    "words after unquoted row names": "race\tgrade\nA\twhite\tx\nB\twhite\t2\nC\tblack\t3\n",
    "a first name like a comment": "# of births,age\n1,50\n2,51\n0,52\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_line_1_is_the_header(saved, name):
    table = read(saved(TABLES[name]))
    assert (len(table), table.notes) == (3, {})
    assert ("header_line", "1") in table.inferred


@pytest.mark.parametrize("name", ["numbers as names", "row names", "field numbers", "only words"])
def test_a_title_is_passed_over_whatever_the_header_looks_like(saved, name):
    table = read(saved("Export of 4 May\n\n" + TABLES[name]))
    assert table.frame.index.tolist() == [4, 5, 6]
    assert ("header_line", "3") in table.inferred


CELLS = st.sampled_from(["", "NA", "1", "0.5", "yes", "C509", "2010-01-01"])


@given(st.lists(CELLS.filter(bool), min_size=3, max_size=3), st.lists(st.tuples(CELLS, CELLS, CELLS)))
def test_no_row_of_data_displaces_a_full_first_line(header, rows):
    assert header_row([header, *rows]) == 0


def as_r_writes(separator, quote, na, names=("1", "2", "3"), note="NA"):
    rows = [["'id'", "'case'", "'note'"]]
    rows += [[f"'{name}'", str(7 + row), str(row % 2), note] for row, name in enumerate(names)]
    text = "".join(separator.join(row) + "\n" for row in rows)
    return text.replace("'", '"' if quote else "").replace("NA", na)


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("names", [("1", "2", "3"), ("12", "4", "30"), ("Ann", "Bea", "Cat")])
@pytest.mark.parametrize(("quote", "na"), [(True, "NA"), (True, ""), (False, "NA")])
def test_rs_row_names_shift_no_column(saved, separator, names, quote, na):
    cohort = load(saved(as_r_writes(separator, quote, na, names)))
    assert (listed(cohort.column("id")), listed(cohort.column("case"))) == ([7, 8, 9], [0, 1, 0])
    assert cohort.text("row.names").tolist() == list(names)


@pytest.mark.parametrize("names", [("1", "2", "3"), ("Ann", "Bea", "Cat")])
def test_bare_row_names_and_an_empty_last_column_could_be_rows_that_end_in_a_separator(saved, names):
    path = saved(as_r_writes(",", quote=False, na="", names=names))
    assert "`read: {row_names: true}`" in error(path)
    assert listed(load(path, read={"row_names": True}).column("id")) == [7, 8, 9]
    assert load(path, read={"row_names": False}).text("id").tolist() == list(names)


def test_rs_decimal_commas_and_escaped_quotes(saved):
    cohort = load(saved('"age" "note"\n"1" 50,5 "a \\"b c\\", d"\n"2" 60,5 NA\n'), {"age": AGE})
    assert listed(cohort.column("age")) == [50.5, 60.5]
    assert cohort.text("note")[0] == 'a "b c", d'


def test_columns_that_are_lined_up_with_spaces_are_not_guessed_at(saved):
    assert "`separator`" in error(saved("id  age x\n1   50 7\n22  60 8\n"), {"age": AGE})


def test_a_quoted_cell_is_kept_as_written(saved):
    table = read(saved('id,label,size\n1,"scar, ""radial""",5"\n2,"no ADH, ",6\n3, "padded, too",7\n'))
    assert table.frame["label"].tolist() == ['scar, "radial"', "no ADH, ", "padded, too"]


@pytest.mark.parametrize("stray", [b"\x81", b"\xe9", b"\0", b"\xff\xfe"])
@pytest.mark.parametrize("keys", [{}, {"encoding": "utf-8"}])
def test_a_stray_byte_in_an_unused_column_stops_nothing(saved, stray, keys):
    path = saved(b"age,note\n50,a" + stray + b"\n60,\n")
    assert listed(load(path, {"age": AGE}, read=keys).column("age")) == [50, 60]


def test_a_used_cell_that_the_named_encoding_cannot_read_is_an_error(saved):
    path = saved("age,town\n50,Malmö\n".encode("cp1252"))
    assert "`read: {encoding" in error(path, read={"encoding": "utf-8"}, include={"a": "town != 'Oslo'"})


def test_what_the_file_settled_is_recorded_and_what_the_study_said_is_not(saved):
    text = "Malmö\nage;seen\n50,5;13.04.2010\n60;03.04.2010\n".encode("cp1252")
    found = {"date_order": "dmy", "decimal": "comma", "encoding": "cp1252"}
    found |= {"header_line": "2", "separator": "semicolon"}
    for keys, expected in (({}, found), (found, {})):
        table = read(saved(text), **keys)
        load(table, {"age": AGE}, include={"seen": "year(seen) == 2010"}, read=keys)
        assert {(each.file, each.key, each.value) for each in table.inferences()} == {
            ("a.csv", key, value) for key, value in expected.items()
        }
