"""What separates the cells of a text file, and whether its rows have names."""

import pytest

from tests.data.building import AGE, error, listed, load
from tests.parsing.reading import read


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
