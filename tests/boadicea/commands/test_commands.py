from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from riskbench_boadicea.pedigree import Finding, Sex
from tests.boadicea.files import SISTER, codes, lines, records, text

TABLE = """family,id,father,mother,sex,born,age,cancer,onset,target
../up,=1+1,,,M,1940,70.5,0,,0
../up,m m,,,F,,68,1,,0
../up,ann,=1+1,m m,F,1970,40,0,,1
../up,bea,=1+1,m m,F,1972,38,,,0
../up,cat,=1+1,m m,,1974,36,0,,0
"""
MAP = "prepare: {pedigrees: {columns: {cancers: {breast: {status: cancer, age: onset}}}}}"


@pytest.fixture
def table(cli):
    Path("table.csv").write_text(TABLE)
    Path("map.yaml").write_text(MAP)
    return ["table.csv", "--map", "map.yaml"]


def test_check_lists_every_fault_and_the_failed_families(cli):
    Path("in").mkdir()
    Path("in/a.txt").write_text(text(lines(), lines("=F2", ann={"father": "joe"})))
    Path("in/b.txt").write_text("not a pedigree")
    shown = cli("pedigree", "check", "in", "--out", "out", exit_code=1)
    assert "error: in/a.txt, line 8, family =F2, person ann: the father 'joe' has no row" in shown
    errors = pd.read_csv("out/faults.csv").query("severity == 'error'")
    assert errors[["code", "line"]].to_numpy().tolist() == [["father-absent", 8], ["format-line", 1]]
    assert Path("out/failed.csv").read_text() == "file,family\nin/a.txt,'=F2\nin/b.txt,\n"


def test_warnings_pass_and_a_list_of_families_can_be_skipped(cli):
    Path("a.txt").write_text(text(lines(ann={"born": 1950}), lines("F2")))
    assert "Errors: 0. Warnings: 2." in cli("pedigree", "check", "a.txt", "--out", "out")
    cli("pedigree", "convert", "a.txt", "--skip", "out/failed.csv", "--out", "both.txt")
    Path("skip.csv").write_text("family\nF1\n")
    cli("pedigree", "convert", "a.txt", "--skip", "skip.csv", "--out", "one.txt")
    assert [
        list(records(Path(name).read_text()).pedigrees.family_ids) for name in ("both.txt", "one.txt")
    ] == [["F1", "F2"], ["F2"]]


def test_impute_changes_only_the_gaps_and_never_its_input(cli):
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


@pytest.mark.parametrize(
    ("options", "start"),
    [(["b.bwa"], "BOADICEA"), (["b.txt"], "##CanRisk 4"), (["b.bwa", "--to", "CanRisk"], "##CanRisk 4")],
)
def test_the_format_follows_the_suffix_unless_it_is_named(cli, options, start):
    Path("a.txt").write_text(text())
    cli("pedigree", "convert", "a.txt", "--out", *options)
    assert Path(options[0]).read_text().startswith(start)


def test_convert_loses_nothing_or_says_what(cli):
    content = text(lines(mum={"breast": "AU", "BARD1t": "S", "BARD1r": "N"}), header=["##BMI=20"])
    Path("a.txt").write_text(content)
    assert "Nothing was lost" in cli("pedigree", "convert", "a.txt", "--to", "canrisk2", "--out", "b.txt")
    assert Path("b.txt").read_text() == content
    shown = cli("pedigree", "convert", "a.txt", "--to", "boadicea4", "--out", "c.txt")
    assert all(lost in shown for lost in ("no column for the BARD1 test", "header lines"))


def test_unaffected_undated_and_unknown_stay_apart_through_conversion(cli, table):
    assert "unknown cancer status" in cli("pedigree", "convert", *table, "--out", "a.txt")
    written = records(Path("a.txt").read_text()).pedigrees
    breast = written.cancers["breast"]
    assert (breast.status[1], pd.isna(breast.age[1])) == (Finding.YES, True)
    assert_array_equal(pd.isna(written.age), [False, False, False, True, False])
    assert written.sex[4] == Sex.UNKNOWN
    assert "=" not in Path("a.txt").read_text()


def test_files_for_each_target_stay_in_their_folder_and_suit_the_service(cli, table, tmp_path):
    cli("pedigree", "convert", *table, "--per-target", "--targets", "all", "--out", "deep/out")
    index = pd.read_csv("deep/out/targets.csv")
    assert list(index["id"]) == ["m m", "ann", "bea"]
    assert {path.parent for path in tmp_path.rglob("*.canrisk")} == {tmp_path / "deep/out"}
    for name in index["file"]:
        assert codes(Path("deep/out", name).read_text()) <= {"unaffected-undated", "target-no-age"}


def test_listed_targets_are_wound_back_and_only_the_marked_one_has_the_header(cli):
    Path("a.txt").write_text(text(lines(bea={**SISTER, "breast": 35}), header=["##height=170", "##BMI=20"]))
    Path("who.csv").write_text("family,id\nF1,ann\nF1,bea\n")
    cli(
        "pedigree",
        "convert",
        "a.txt",
        "--per-target",
        "--targets",
        "who.csv",
        "--entry",
        2000,
        "--out",
        "out",
    )
    ann, bea = (records(Path("out", name).read_text()) for name in ("1_F1_ann.canrisk", "2_F1_bea.canrisk"))
    assert (ann.headers[0].values, bea.headers) == ({"height": 170}, {})
    assert_array_equal([bea.pedigrees.age, bea.pedigrees.target], [[60, 58, 30, 30], [0, 0, 0, 1]])
    assert not bea.pedigrees.affected.any()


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
