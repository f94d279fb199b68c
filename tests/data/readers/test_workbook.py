"""Workbooks: their sheets, their typed cells and their merged cells."""

from datetime import date
from pathlib import Path

import openpyxl
import pytest

from riskbench.data.sources import read_table
from tests.data.building import AGE, error, listed, load, settings
from tests.data.clean import FRAME, NEEDS, assert_clean

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def saved(tmp_path):
    def save(rows, merged=(), **hidden):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for area in merged:
            book.active.merge_cells(area)
        for state, rows in hidden.items():
            sheet = book.create_sheet(state)
            sheet.sheet_state = state
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize("suffix", ["xlsx", "xlsb", "xls", "ods"])
def test_each_format_gives_its_merged_cells_and_passes_over_a_larger_hidden_sheet(suffix):
    table = read_table([SAMPLES / f"merged.{suffix}"], settings())
    assert table.frame.to_dict("list") == {
        "id": [1, 2, 3, 4],
        "Baseline age": [50, 51, 52, 53],
        "race": ["black", "black", "black", "white"],
        "Follow-up age": [55, 56, 57, 58],
        "case": [1, 0, 0, 1],
    }
    assert table.notes["cells that take the value of a merged cell"] == 3
    assert table.notes["hidden sheets, not read"] == 1
    assert table.inferred == {("sheet", "Cohort"), ("header_line", "4")}


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(saved, state):
    old = {state: [["age"], [40], [41], [42]]}
    assert listed(load(saved([["age"], [60]], **old)).column("age")) == [60]
    assert f"a hidden one ({state})" in error(path := saved([], **old))
    assert load(path, read={"sheet": state}).size == 3


@pytest.mark.parametrize(
    ("header", "merged", "names"),
    [
        ([["id", "Baseline"], [None, "age", "bmi"]], ["A1:A2", "B1:C1"], ["id", "age", "bmi"]),
        ([["id", "Baseline"], [None, "age", "bmi"]], ["B1:C1"], ["id", "age", "bmi"]),
        ([[None, "Baseline"], ["id", "age", "bmi"]], ["B1:C1"], ["id", "age", "bmi"]),
        ([["id", "Risk"], [None, 5, 10]], ["B1:C1"], ["id", "5", "10"]),
        ([["id", "age", "bmi"], []], ["A1:A2", "B1:B2", "C1:C2"], ["id", "age", "bmi"]),
        ([["Title"], [None, "age", "bmi"]], ["A1:C1"], ["", "age", "bmi"]),
        ([["id", "size"]], ["B1:C1"], ["id", "size", "size"]),
    ],
)
def test_a_header_with_merged_cells_names_every_column_and_takes_no_data(saved, header, merged, names):
    frame = read_table([saved([*header, [1, 50, 22], [2, 60, 23]], merged)], settings()).frame
    assert (list(frame.columns), frame.to_numpy().tolist()) == (names, [[1, 50, 22], [2, 60, 23]])


def test_an_absurd_date_in_an_unused_column_stops_nothing(saved):
    book = openpyxl.load_workbook(
        path := saved([["age", "seen"], [50, date(2010, 1, 1)], [60, 1e15], [70, -5]])
    )
    for cell in ("B3", "B4"):
        book.active[cell].number_format = "yyyy-mm-dd"
    book.save(path)
    assert listed(load(path, {"age": AGE}).column("age")) == [50, 60, 70]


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
