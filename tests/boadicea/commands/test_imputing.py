from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from tests.boadicea.files import lines, records, text


def test_impute_changes_only_the_missing_values_and_never_its_input(cli):
    faulty = lines("F2", ann={"father": "joe", "born": 0})
    Path("a.txt").write_text(
        before := text(lines(mum={"born": 0, "breast": "AU"}), faulty, header=["##BMI=20"])
    )
    cli("pedigree", "impute", "a.txt", "--out", "out")
    assert Path("out/a.txt").read_text() == text(
        lines(mum={"name": "NA_imputed_Yob_BC1", "born": 1940, "breast": 68}), faulty, header=["##BMI=20"]
    )
    log = pd.read_csv("out/imputed.csv")
    assert log[["line", "person", "field", "value"]].to_numpy().tolist() == [
        [5, "mum", "born", 1940],
        [5, "mum", "breast", 68],
    ]
    assert "would be overwritten" in cli("pedigree", "impute", "a.txt", "--out", ".", exit_code=1)
    assert Path("a.txt").read_text() == before


def test_impute_fills_a_table_of_years_or_of_dates(cli, table):
    cli("pedigree", "impute", *table, "--out", "out")
    assert list(pd.read_csv("out/table.csv").loc[1, ["born", "onset"]]) == [1940, 68]
    Path("table.csv").write_text(
        "family,id,father,mother,sex,born,last_seen,dx\nA,1,,,M,1940-03-01,2000-01-01,\nA,2,,,F,,,1990-02-01\n"
    )
    Path("map.yaml").write_text("prepare: {pedigrees: {columns: {cancers: {breast: {date: dx}}}}}")
    cli("pedigree", "impute", *table, "--out", "out")
    assert list(pd.read_csv("out/table.csv").loc[1, ["born", "last_seen", "dx"]]) == [
        "1940-07-01",
        "2000-07-01",
        "1990-02-01",
    ]


def test_impute_keeps_to_a_recorded_year_of_death(cli, table):
    rows = "A,1,,,M,1930,80,,\nA,2,,,F,,,1975,\nA,3,1,2,F,,20,1980,\n"
    Path("table.csv").write_text("family,id,father,mother,sex,born,age,died,onset\n" + rows)
    Path("map.yaml").write_text("prepare: {pedigrees: {columns: {cancers: {breast: onset}}}}")
    cli("pedigree", "impute", *table, "--out", "out")
    assert_array_equal(pd.read_csv("out/table.csv")[["born", "age"]], [[1930, 80], [1930, 45], [1960, 20]])


def test_a_birth_too_early_for_a_date_is_written_as_a_year(cli, table):
    rows = "A,1,,,M,,60,0,\nA,2,,,F,,60,0,\nA,3,1,2,F,23/04/1860,65,1,55\n"
    Path("table.csv").write_text("family,id,father,mother,sex,born,age,cancer,onset\n" + rows)
    cli("pedigree", "impute", *table, "--out", "out")
    assert list(pd.read_csv("out/table.csv")["born"]) == ["1835", "1835", "23/04/1860"]
    assert "Errors: 0" in cli("pedigree", "check", "out/table.csv", *table[1:])


@pytest.mark.parametrize("kind", ["csv", "dta"])
def test_an_imputed_copy_is_read_with_the_same_map(cli, kind):
    people = pd.DataFrame({"family": "Zoë", "id": [1, 2, 3], "father": [0, 0, 1], "mother": [0, 0, 2]})
    people = people.assign(sex=["M", "F", "F"], born=[1940, None, 1970], age=[70.5, 68, 40], onset=[0, 50, 0])
    if kind == "dta":
        people.astype({"sex": "category"}).to_stata("p.dta", write_index=False, version=118)
        read = "{}"
    else:
        Path("p.csv").write_bytes(
            ("Families\n" + people.to_csv(sep=";", decimal=",", index=False)).encode("cp1252")
        )
        read = "{separator: semicolon, header_line: 2, decimal: comma, encoding: cp1252}"
    Path("map.yaml").write_text(
        f"read: {read}\nprepare: {{pedigrees: {{columns: {{cancers: {{breast: onset}}}}}}}}"
    )
    cli("pedigree", "impute", f"p.{kind}", "--map", "map.yaml", "--out", "out")
    cli("pedigree", "convert", "out/p.csv", "--map", "map.yaml", "--out", "a.txt")
    written = records(Path("a.txt").read_text()).pedigrees
    assert_array_equal(
        [written.sex, written.born, written.age], [[1, 0, 0], [1940, 1940, 1970], [71, 68, 40]]
    )
