"""What is written for the official service, and what is read as it reads it."""

from pathlib import Path

import pandas as pd
import pytest

import riskbench
from tests.boadicea.files import SISTER, codes, lines, records, text

TWIN = SISTER | {"twin": 1}


def per_target(cli, content):
    Path("a.txt").write_text(content)
    shown = cli("pedigree", "convert", "a.txt", "--per-target", "--out", "out")
    return shown, Path("out/1_F1_ann.canrisk").read_text()


@pytest.mark.parametrize(
    ("given", "values", "written"),
    [
        ("birads=BI-RADS d", {"density": "d"}, "birads=d"),
        ("birads=bi-rads 2", {"density": "b"}, "birads=b"),
        ("mht_use=current e-type", {"mht_use": "current_estrogen"}, "mht_use=E"),
        (
            "mht=current other/unknown type (including combined type)",
            {"mht_use": "current_other"},
            "mht_use=C",
        ),
        ("oc_use=current", {"oc_use": "current", "ever_oc": 1}, "oc_use=C"),
        ("oc_use=Former:4.0", {"oc_use": "former", "ever_oc": 1, "oc_months": 48}, "oc_use=F:4"),
        ("TL=yes", {"tubal_ligation": 1}, "TL=Y"),
        ("endo=no", {"endometriosis": 0}, "endo=N"),
        ("menarche=12.0", {"age_menarche": 12}, "menarche=12"),
        ("parity=2.0", {"births": 2}, "parity=2"),
        (
            "PRS_BC=beta=-1e-5, alpha=.45",
            {"prs_alpha": 0.45, "prs_z": -1e-5},
            "PRS_BC=alpha=0.45,zscore=-0.00001",
        ),
        ("ethnicity=asian or asian british;Chinese", {}, "ethnicity=Asian or Asian British;Chinese"),
        ("ethnicity=NA", {}, None),
        ("height=", {}, None),
        ("BMI=-", {}, None),
    ],
)
def test_headers_are_read_in_every_spelling_and_written_in_one(cli, given, values, written):
    content = text(header=[f"##{given}"])
    assert (records(content).headers[0].values, codes(content)) == (values, set())
    shown, copy = per_target(cli, content)
    assert copy.partition("##FamID")[0].splitlines()[1:] == ([f"##{written}"] if written else [])
    assert "Nothing was lost" in shown


@pytest.mark.parametrize("line", ["##menarche=12.5", "##BMI=heavy", "##colour=red"])
def test_a_header_that_cannot_be_written_as_it_is_is_logged(cli, line):
    shown, copy = per_target(cli, text(header=[line]))
    assert ("left out or rounded" in shown, line in copy) == (True, False)


def test_surgeries_on_the_format_line_are_the_targets(cli):
    content = text().replace("2.0", "2.0;OVARY2=y;MAST2=y", 1)
    assert (records(content).headers[0].values, codes(content)) == (
        {"mastectomy": 1, "oophorectomy": 1},
        set(),
    )
    per_target(cli, content)
    for path in ("a.txt", "out/1_F1_ann.canrisk"):
        assert "mastectomy" in riskbench.predict("boadicea", path, 5)["reason"][0]


@pytest.mark.parametrize(
    ("changes", "logged"),
    [
        ({"dad": {"name": "J.Smith"}}, "the name is replaced"),
        ({"mum": {"ER": "N"}}, "markers without a breast cancer"),
        ({"dad": {"id": "x"}, "ann": {"father": 0}}, "placeholder"),
    ],
)
def test_what_the_service_refuses_is_mended(cli, changes, logged):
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
def test_what_cannot_be_mended_is_listed(cli, changes, code):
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


@pytest.mark.parametrize(("marriages", "refused"), [(1, False), (3, True)])
def test_check_warns_of_the_loops_that_predict_refuses(cli, marriages, refused):
    people = {"bob": {"sex": "M"}, "sue": {"sex": "F"}, "tom": SISTER | {"sex": "M"}, "mum": {"breast": 50}}
    for n in range(marriages):
        people[f"m{n}"] = {"sex": "M", "father": "tom", "mother": "sue"}
        people[f"f{n}"] = {"sex": "F", "father": "bob", "mother": "ann"}
        people[f"c{n}"] = {
            "sex": "F",
            "father": f"m{n}",
            "mother": f"f{n}",
            "born": 2000,
            "age": 25,
            "breast": 24,
        }
    Path("a.txt").write_text(text(lines(**people)))
    assert ("[loops-too-costly]" in cli("pedigree", "check", "a.txt")) == refused
    if refused:
        assert "loops" in cli("predict", "boadicea", "a.txt", "--horizon", 5, exit_code=1)


def test_a_stray_row_does_not_take_the_headers_of_the_family_below():
    found = records(text(["Exported on 4 May 2020", *lines()], header=["##BMI=20"]))
    assert {found.pedigrees.family_ids[at]: each.values for at, each in found.headers.items()} == {
        "F1": {"bmi": 20}
    }
