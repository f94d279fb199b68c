import pytest

from riskbench.errors import InputError
from tests.data.building import AGE, error, listed, load
from tests.data.clean import CLEAN, HEADER, ROWS, assert_clean

FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title rows": "Cohort export\nMade on,2020-01-05\n\n" + CLEAN,
    "a title with commas": "Women, by site, by age, by year, all, final\n" + CLEAN,
    "padded title rows": "Cohort export,,,,,,\n,,,,,,\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# one, two, three, four, five, six, seven, eight\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,\n  \n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": "\n".join(", ".join(f'"{c}"' for c in row.split(",")) for row in CLEAN.split()),
    "capitals": HEADER.upper() + "".join(ROWS).replace("none", "None").replace("other", "OTHER"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "dots": CLEAN.replace(",,", ",.,"),
    "everything quoted": "\n".join(",".join(f'"{c}"' for c in row.split(",")) for row in CLEAN.split()),
    "lines end in a comma": CLEAN.replace("\n", ",\n"),
    "the header ends in a comma": CLEAN.replace("town", "town,"),
    "row names": "," + HEADER + "".join(f"{n},{row}" for n, row in enumerate(ROWS)),
    "the header again": HEADER + ROWS[0] + HEADER + ROWS[1] + ROWS[2],
    "an unused name twice": CLEAN.replace("\n", ",x,x\n", 1)
    .replace("ö\n", "ö,1,2\n")
    .replace("ve\n", "ve,1,2\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, form):
    assert_clean(saved(FORMS[form]))


def test_what_is_skipped_is_counted(saved):
    cohort = assert_clean(saved("Export\n" + FORMS["the header again"]))
    assert cohort.notes == {"lines above the header, ignored": 1, "repeats of the header, ignored": 1}


def test_read_settings_settle_what_the_file_does_not(saved):
    path = saved("a b c\nid город\n1 Омск\n".encode("cp1251"))
    cohort = load(path, read={"encoding": "cp1251", "separator": "space", "header_line": 2})
    assert listed(cohort.column("город")) == ["Омск"]


def test_rows_that_end_in_a_comma_need_the_setting(saved):
    path = saved(HEADER + "".join(ROWS).replace("\n", ",\n"))
    assert "row_names" in error(path)
    assert_clean(path, read={"row_names": False})


def test_a_fault_gives_the_line_past_titles_blank_lines_and_line_breaks_in_cells(saved):
    path = saved('Title\nid,age,remark\n1,50,"two\nlines"\n\n \n2,old,\n')
    assert "cohort.csv, column age: found 'old' on line 7;" in error(path, {"age": AGE})


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "the file is empty"),
        ("id,age\n", "no rows of data"),
        ("id,age,x\n1,50,a\n2,51\n3,52,b\n", "expected 3 cells in each row.*2 on line 3"),
        ("id,age\n1,50\n2,51,5\n3,52\n", "3 on line 3"),
        ("id,age\n1,50,\n2,51,5\n3,52,\n", "one more cell than the header"),
        ('id,age,x\n1,50,"a\n2,51,b\n3,52,c\n', "line 2: a quote is left open"),
        ("id,age,age\n1,50,51\n", "columns 2 and 3 are both named 'age'"),
        (b"PK\x03\x04\x00\x00\x01", "not a text file|is not UTF-8"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(saved, contents, message):
    with pytest.raises(InputError, match=message):
        load(saved(contents), {"age": AGE})


def test_utf_16_without_its_mark_needs_the_setting(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(CLEAN.encode("utf-16-le"))
    assert "utf-16-le" in error(path)
    assert_clean(path, read={"encoding": "utf-16-le"})


@pytest.mark.parametrize("contents", [b"\n", b"\n\n", b"a", b"\xe9", b"\xff\xfe", b"\xef\xbb\xbf", b"\x81"])
def test_a_file_of_a_few_bytes_is_refused_clearly(tmp_path, contents):
    (path := tmp_path / "a.csv").write_bytes(contents)
    assert "a.csv" in error(path)
