import gzip
import sys
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from riskbench import Table, registry
from riskbench.data.readers import by_suffix
from riskbench.data.sources import imputed_sets, load_table
from riskbench.errors import InputError
from riskbench.parsing import files as text_files
from riskbench.testing import check_reader
from tests.data.building import AGE, COUNT, MHT, TIMES, YES_NO, error, listed, load, settings

CLEAN = """id,age,mht,time,status,risk,town
007,50,none,1.5,1,0.03,Malmö
008,61.5,other,5,0,,Genève
010,,estrogen,2.25,2,0.125,Malmö
"""
NEEDS = {"age": AGE, "mht": MHT}
FRAME = pd.DataFrame(
    {
        "id": ["007", "008", "010"],
        "age": [50, 61.5, None],
        "mht": ["none", "other", "estrogen"],
        "time": [1.5, 5, 2.25],
        "status": [1, 0, 2],
        "risk": [0.03, None, 0.125],
        "town": ["Malmö", "Genève", "Malmö"],
    }
)


def assert_clean(data, **keys):
    cohort = load(data, NEEDS, id="id", outcome=TIMES, risks={"risk": "fraction"}, **keys)
    assert cohort.ids().tolist() == ["007", "008", "010"]
    assert listed(cohort.column("age")) == [50, 61.5, None]
    assert listed(cohort.column("mht")) == ["none", "other", "estrogen"]
    assert listed(cohort.column("risk")) == [0.03, None, 0.125]
    assert listed(cohort.column("town")) == ["Malmö", "Genève", "Malmö"]
    assert cohort.outcome.time.tolist() == [1.5, 5, 2.25]
    assert cohort.outcome.status.tolist() == [1, 0, 2]
    return cohort


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="cohort.csv"):
        (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / name

    return save


HEADER, *ROWS = CLEAN.splitlines(keepends=True)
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


def test_the_size_limits_hold_for_what_a_file_unpacks_to(saved, monkeypatch, tmp_path):
    monkeypatch.setattr(text_files, "MAX_BYTES", 1000)
    monkeypatch.setattr(by_suffix, "MAX_CELLS", 20)
    assert "at most 1,000 bytes" in error(saved(gzip.compress(b"age\n" + b"50\n" * 1000), "bomb.csv.gz"))
    assert "at most 1,000 bytes" in error(saved("age\n" + "50\n" * 1000))
    monkeypatch.undo()
    monkeypatch.setattr(by_suffix, "MAX_CELLS", 20)
    FRAME.to_parquet(tmp_path / "wide.parquet")
    assert "at most 20 cells" in error(tmp_path / "wide.parquet")


WRITERS = {
    "a.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "a.TSV": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "a.parquet": lambda frame, path: frame.set_index("id").astype({"risk": "float32"}).to_parquet(path),
    "a.dta": lambda frame, path: frame.astype({"risk": "float32"}).to_stata(
        path, write_index=False, version=118
    ),
    "a.sav": lambda frame, path: pyreadstat.write_sav(frame, str(path)),
    "a.xpt": lambda frame, path: pyreadstat.write_xport(frame, str(path)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_reads_as_the_csv_does_and_conforms(tmp_path, name):
    WRITERS[name](FRAME, path := tmp_path / name)
    assert_clean(path)
    check_reader(next(reader for reader in registry.readers().values() if reader.accepts(path)), path)


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_keeps_its_dates(tmp_path, name):
    days = {"entry": ["2000-03-01", "2001-01-01"], "ill": ["2000-03-11", None], "seen": [None, "2001-01-03"]}
    frame = FRAME[:2].assign(**{column: pd.to_datetime(values) for column, values in days.items()})
    WRITERS[name](frame, tmp_path / name)
    outcome = load(
        tmp_path / name, outcome={"dates": {"entry": "entry", "event": "ill", "censored": "seen"}}
    ).outcome
    assert outcome.time.tolist() == [10 / 365.25, 2 / 365.25]


def test_a_dataframe_of_any_types_reads_as_the_csv_does():
    for frame in (
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.astype(object),
        FRAME.astype("category"),
        FRAME.set_index("id"),
    ):
        assert_clean(frame)
    assert_clean(FRAME.convert_dtypes(dtype_backend="pyarrow"))


def test_a_workbook_gives_its_largest_sheet_and_types_each_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    book.active.append(["Made in", 2020])
    sheet = book.create_sheet("cohort")
    for row in (["id", "age", "seen"], [7, 1.234, date(2001, 2, 3)], [], ["x8", "NA", None], [9, 120, None]):
        sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    cohort = load(path, {"age": AGE}, include={"seen": "fill(year(seen), 2001) == 2001"})
    assert (cohort.ids().tolist(), listed(cohort.column("age"))) == (["7", "x8", "9"], [1.234, None, 120])
    assert cohort.notes == {"sheets other than cohort, not read": 1}
    book.copy_worksheet(sheet)
    book.save(path)
    assert "read: {sheet" in error(path)
    assert load(path, read={"sheet": "cohort"}).size == 3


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


def test_a_reader_that_knows_the_contents_wins_and_gets_damaged_files_too(saved, tmp_path, monkeypatch):
    class Marked:
        name = "marked"

        def accepts(self, path):
            return path.read_text().startswith("MARK")

        def read(self, paths, settings):
            return Table(pd.DataFrame({"id": [path.name for path in paths]}), tuple(paths))

    readers = {**registry.readers(), "marked": Marked()}
    monkeypatch.setattr(registry, "readers", lambda: readers)
    for name, contents in {"a.txt": "MARK", "b.txt": "MRAK", "c.csv": CLEAN}.items():
        saved(contents, name)
    assert load(tmp_path).ids().tolist() == ["a.txt", "b.txt"]


def test_a_plugins_reader_that_fails_is_named(saved, monkeypatch, caplog):
    class Broken:
        name = "broken"

        def accepts(self, path):
            return {"a.csv": True}[path.name]

        def read(self, paths, settings):
            return 1 / 0

    readers = {**registry.readers(), "broken": Broken()}
    monkeypatch.setattr(registry, "readers", lambda: readers)
    assert "a.csv: the reader 'broken' failed: ZeroDivisionError" in error(saved(CLEAN, "a.csv"))
    assert_clean(saved(CLEAN, "b.csv"))
    assert "the reader 'broken' failed, and was passed over" in caplog.text


def test_a_long_table_splits_into_imputed_sets_without_the_original():
    frame = pd.DataFrame({".imp": np.tile([0, 10, 2], 2), "age": [None, 51, 52, 60, 60, 60]})
    sets = imputed_sets(load_table(settings(), frame), ".imp", settings())
    assert [table.frame["age"].tolist() for table in sets] == [[52, 60], [51, 60]]
    with pytest.raises(InputError, match="from 1 to 2 rows"):
        imputed_sets(load_table(settings(), frame[:-1]), ".imp", settings())


def test_an_error_in_a_sheet_does_not_pass_for_an_empty_cell(tmp_path):
    FRAME.assign(age=[50, "#DIV/0!", "#N/A"]).to_excel(path := tmp_path / "a.xlsx", index=False)
    assert "found '#DIV/0!' on row 3;" in error(path, NEEDS)


def test_a_distant_cell_is_refused_unless_it_is_only_formatted(tmp_path):
    FRAME.to_excel(path := tmp_path / "a.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active["AA300000"].number_format = "0.0"
    book.save(path)
    assert_clean(path)
    book.active["AA300000"] = "x"
    book.save(path)
    assert "reaches the cell AA300000" in error(path, NEEDS)


def test_a_file_without_the_columns_wanted_shows_its_header(tmp_path):
    (path := tmp_path / "a.csv").write_text("Patient,Years,Hormones,Followed,End,Ours,Place\n" + CLEAN)
    assert "its header was read as 'Patient', 'Years'" in error(path, NEEDS)
    assert_clean(path, read={"header_line": 2})


def test_long_whole_numbers_keep_every_digit_beside_an_empty_cell(tmp_path):
    pd.DataFrame({"id": pd.array([2**60 + 1, None])}).to_parquet(path := tmp_path / "a.parquet")
    assert load(path).ids().tolist() == [str(2**60 + 1), ""]


def test_statas_further_missing_values_are_unknown():
    assert listed(load({"age": ["50", ".a", ".z"]}, {"age": AGE}).column("age")) == [50, None, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "€", "ÖÄÜ", "±5", "µg", "Åre"])
def test_text_is_never_judged_by_its_looks(tmp_path, encoding, word):
    for rows in (2, 21, 400):
        text = "id;site\r\n" + "".join(f"{row};{word}\r\n" for row in range(rows))
        (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
        assert text_files.read_text(path) == text


def test_utf_16_without_its_mark_needs_the_setting(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(CLEAN.encode("utf-16-le"))
    assert "utf-16-le" in error(path)
    assert_clean(path, read={"encoding": "utf-16-le"})


def test_a_transport_file_that_is_cut_short_does_not_just_lose_rows(tmp_path):
    pyreadstat.write_xport(FRAME, path := tmp_path / "a.xpt")
    path.write_bytes(path.read_bytes()[:-70])
    assert "cut short" in error(path)


@pytest.mark.parametrize("contents", [b"\n", b"\n\n", b"a", b"\xe9", b"\xff\xfe", b"\xef\xbb\xbf", b"\x81"])
def test_a_file_of_a_few_bytes_is_refused_clearly(tmp_path, contents):
    (path := tmp_path / "a.csv").write_bytes(contents)
    assert "a.csv" in error(path)
