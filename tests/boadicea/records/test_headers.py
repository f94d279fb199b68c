import pytest

import riskbench
from tests.boadicea.files import codes, lines, per_target, records, text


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


def test_a_stray_row_does_not_take_the_headers_of_the_family_below():
    found = records(text(["Exported on 4 May 2020", *lines()], header=["##BMI=20"]))
    assert {found.pedigrees.family_ids[at]: each.values for at, each in found.headers.items()} == {
        "F1": {"bmi": 20}
    }
