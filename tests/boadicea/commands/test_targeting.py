from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from tests.boadicea.files import SISTER, codes, lines, per_target, records, text


def test_files_for_each_target_stay_in_their_folder_and_suit_the_service(cli, table, tmp_path):
    cli("pedigree", "convert", *table, "--per-target", "--targets", "all", "--out", "deep/out")
    index = pd.read_csv("deep/out/targets.csv")
    assert list(index["id"]) == ["m m", "ann", "bea"]
    assert {path.parent for path in tmp_path.rglob("*.canrisk")} == {tmp_path / "deep/out"}
    for name in index["file"]:
        assert codes(Path("deep/out", name).read_text()) <= {"unaffected-undated", "target-no-age"}


def test_listed_targets_are_truncated_and_only_the_marked_one_has_the_header(cli):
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


TWIN = SISTER | {"twin": 1}


@pytest.mark.parametrize(
    ("changes", "logged"),
    [
        ({"dad": {"name": "J.Smith"}}, "the name is replaced"),
        ({"mum": {"ER": "N"}}, "markers without a breast cancer"),
        ({"dad": {"id": "x"}, "ann": {"father": 0}}, "placeholder"),
    ],
)
def test_what_the_service_refuses_is_repaired(cli, changes, logged):
    shown, copy = per_target(cli, text(lines(**changes)))
    assert logged in shown
    assert codes(copy) <= {"unaffected-undated"}


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"dad": {"born": 1840}}, "born-before-1850"),
        ({"ann": {"dead": 1, "BRCA1t": "S", "BRCA1r": "P"}}, "target-ineligible"),
        ({"ann": TWIN, "bea": TWIN, "cat": TWIN}, "twin-many"),
        ({"ann": TWIN, "bea": TWIN | {"age": 38}}, "twin-ages"),
        ({"ann": TWIN, "bea": TWIN | {"age": 0, "born": 0}}, "twin-undated"),
    ],
)
def test_what_cannot_be_repaired_is_listed(cli, changes, code):
    assert "Nothing was lost" not in per_target(cli, text(lines(**changes)))[0]
    (change,) = pd.read_csv("out/changes.csv")["change"]
    assert change.startswith("the official service will refuse the file")
    assert code in change


def test_a_last_age_is_rounded_and_an_event_keeps_its_year_of_age(cli):
    content = text(lines(ann={"age": 39.9}, dad={"age": 70.4}, mum={"age": 68.9, "dead": 1, "breast": 50.9}))
    shown, copy = per_target(cli, content)
    written = records(copy).pedigrees
    assert (list(written.age), written.cancers["breast"].age[1]) == ([70, 68, 40], 50)
    assert all(said in shown for said in ("nearest year", "completed years"))
