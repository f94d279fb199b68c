from pathlib import Path

import pandas as pd

from tests.boadicea.files import lines, records, text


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
