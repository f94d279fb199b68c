import unicodedata

import pytest

from riskbench import InputError
from riskbench.config.tree import Place
from riskbench.spec import tables
from riskbench.spec.tables import TableFile

CLEAN = "# Rates, by region\nregion,rate,deaths\nZürich,101.5,0.125\nBern,98.125,300\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def table_of(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return TableFile(path, Place())


SAVED = {
    "semicolons and decimal commas": GERMAN,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "quoted decimal commas": CLEAN.replace("101.5,0.125", '"101,5","0,125"').replace("98.125", '"98,125"'),
    "Windows text": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "empty columns and rows": CLEAN.replace("\n", ",,\n") + ",,,,\n",
    "rows that end in more or fewer empty cells": CLEAN.replace("deaths", "deaths,").replace(
        "300", '300,, ,""'
    ),
    "a space before a row's first quote": CLEAN.replace("Bern", ' "Bern"'),
    "several spaces before a quote": CLEAN.replace(",300", ',   "300"'),
    "last lines that only look empty": CLEAN + '""\n\xa0\n\x1a',
    "a quoted comment": CLEAN.replace("# Rates, by region", '"# Rates, by region",,'),
    "a header in capitals": CLEAN.replace("region,rate", "REGION,Rate"),
}


def test_a_header_may_be_written_in_words(tmp_path):
    assert table_of(tmp_path, "From Age,rate\n20,1\n").numbers("from_age").tolist() == [20]


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_a_spreadsheet_saves_it(tmp_path, form):
    table = table_of(tmp_path, SAVED[form])
    assert table.text("region") == ("Zürich", "Bern")
    assert table.numbers("rate").tolist() == [101.5, 98.125]
    assert table.numbers("deaths").tolist() == [0.125, 300]
    assert table.lines == (3, 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;share\na;6.987\nb;202\n", "6.987 can be read in two ways"),
        ("x;share\na;6,987\nb;202\n", "6,987 can be read in two ways"),
        ("x;share\na;6.987\nb;0,5\n", "6.987 can be read in two ways"),
        ('x,share\na,"6,987"\nb,202\n', "line 2: in the column share: found '6,987'.* without commas"),
        ("x,share\na,0,5\n", "expected 2 cells in each row.*found 3 on line 2"),
        ("x,share,\na,0,5\n", "expected 2 cells in each row.*found 3 on line 2"),
        ("x,share,note\na,1\n", "expected 3 cells in each row.*found 2 on line 2"),
        ('share\n"1\n2\n', "line 2: a quote is left open"),
        ('share,note\n1,"a\n2,"b"\n', "line 2: a quote is left open"),
        ("Table 1\nx,share\na,1\n", "start a title or a note with #"),
        ('x,share\n"a,1\nb,2\n', "close an open quote"),
        ("share,share\n1,2\n", "two columns share a name"),
        ("x,share\n", "no rows"),
        (b"PK\x03\x04\0\0\0", "this is not text"),
    ],
)
def test_what_is_ambiguous_or_damaged_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        table_of(tmp_path, content).numbers("share")


@pytest.mark.parametrize("limit", ["BYTES", "ROWS", "CELLS", "COLUMNS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(tables, f"MAX_TABLE_{limit}", 2)
    with pytest.raises(InputError, match=r"there may be at most 2$"):
        table_of(tmp_path, CLEAN).text("rate")


def test_a_quoted_note_may_hold_lines_that_look_like_rows(tmp_path):
    table = table_of(tmp_path, 'rate,note\n1,"Doe 2020\nTable 2, row 3"\n2,\n')
    assert (table.text("note"), table.lines) == (("Doe 2020\nTable 2, row 3", ""), (2, 4))


@pytest.mark.parametrize(
    "content", ["age\n50,,\n\n60\n", ";;\nage\n50;\n;\n60", '# Ages\n"age"\n "50"\n60\n']
)
def test_a_table_of_one_column(tmp_path, content):
    assert table_of(tmp_path, content).text("age") == ("50", "60")
