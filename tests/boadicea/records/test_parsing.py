import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from riskbench import DataSettings
from riskbench.data.sources import read_table
from riskbench_boadicea.pedigree import Finding, GeneTest
from riskbench_boadicea.records.decoding import read_texts
from tests.boadicea.files import SISTER, codes, lines, records, text


@pytest.mark.parametrize("layout", ["boadicea4", "canrisk1", "canrisk2", "canrisk3", "canrisk4"])
def test_every_format_gives_the_same_family(layout):
    mum = {"breast": 48, "ovarian": "AU", "CHEK2t": "T", "CHEK2r": "P", "ER": "N", "ashkenazi": 1}
    found = records(text(lines(layout=layout, mum=mum), layout=layout)).pedigrees
    assert_array_equal([found.father, found.mother, found.ashkenazi], [[-1, -1, 0], [-1, -1, 1], [0, 1, 0]])
    assert_array_equal(found.cancers["breast"].age, [np.nan, 48, np.nan])
    assert (found.cancers["ovarian"].status[1], np.isnan(found.cancers["ovarian"].age[1])) == (
        Finding.YES,
        True,
    )
    assert (found.tests["CHEK2"][1], found.tests["ATM"][1]) == (GeneTest.DIRECT_POSITIVE, GeneTest.UNTESTED)
    assert_array_equal(found.markers["ER"], [Finding.UNKNOWN, Finding.NO, Finding.UNKNOWN])


def test_genes_are_read_in_the_order_of_the_file():
    row = "F1 NA 1 a 0 0 F 0 0 40 1970 0 0 0 0 0 0 0:0 0:0 0:0 S:P 0:0 0:0 T:N 0:0 0:0 T:HOM 0:0:0:0:0"
    tests = records(f"##CanRisk 4\n{row}").pedigrees.tests
    assert {gene: test[0] for gene, test in tests.items() if test[0]} == {
        "ATM": GeneTest.SEARCH_POSITIVE,
        "RAD51D": GeneTest.DIRECT_NEGATIVE,
        "HOXB13": GeneTest.DIRECT_HOMOZYGOUS,
    }


def test_format_2_has_one_test_for_both_genes_and_ashkenazi_after_it():
    row = "F1 NA 1 a 0 0 F 0 0 40 1970 35 0 0 0 0 S 2 1 P 0 0 0 0"
    new = text(lines(mum={"BRCA1t": "T", "BRCA1r": "P"}, ann={"BRCA1t": "T", "BRCA1r": "N"}))
    found = read_texts({"old": f"BOADICEA import pedigree file format 2.0\n{row}", "new": new}).pedigrees
    assert list(found.tests["BRCA1"][1:]) == [
        GeneTest.UNTESTED,
        GeneTest.DIRECT_POSITIVE,
        GeneTest.DIRECT_NEGATIVE,
    ]
    assert (found.tests["BRCA1"][0], found.tests["BRCA2"][0]) == (
        GeneTest.SEARCH_NEGATIVE,
        GeneTest.SEARCH_POSITIVE,
    )
    assert (found.ashkenazi[0], found.markers["ER"][0]) == (True, Finding.YES)


def test_the_same_id_in_two_files_or_sections_is_two_families():
    found = read_texts({"a": text() + text(lines(layout="canrisk1"), layout="canrisk1"), "b": text()})
    assert list(found.pedigrees.family_ids) == ["F1"] * 3
    assert not found.faults.found


def test_a_wrong_later_format_line_yields_to_the_first():
    assert not codes(text() + text(lines("F2")).replace("2.0", "1.0"))


def test_headers_belong_to_the_target_of_the_family_below_them(tmp_path):
    header = [
        "##Menarche=12",
        "##OC_use=F:2",
        "##mht=E",
        "##birads=3",
        "##PRS_BC=alpha=0.45,beta=-1",
        "##BMI=NA",
    ]
    second = ["##parity=2", "##height=1.7", "##volpara=20", *lines("F2")]
    (path := tmp_path / "a.txt").write_text(text(lines(), second, header=header))
    table = read_table([path], DataSettings())
    first, other, notes = table.frame.iloc[2], table.frame.iloc[5], table.attachments["pedigrees"].notes
    names = ["age_menarche", "oc_use", "oc_months", "mht_use", "density", "prs_alpha", "prs_z"]
    assert list(first[names]) == [12, "former", 24, "current_estrogen", "c", 0.45, -1]
    assert table.frame[names].notna().sum().eq(1).all()
    assert (other["births"], np.isnan(other["height"])) == (2, True)
    assert np.flatnonzero(notes["Volpara density is not used"]).tolist() == [5]
    assert any("header value" in note and rows[5] and not rows[2] for note, rows in notes.items())


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: "\n" + text.replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (lambda text: text.replace("\t", "   "), "utf-16"),
        (lambda text: text.replace("\t", ";").replace("\n", ";;\n"), "cp1252"),
        (lambda text: '"' + text.replace("\t", '","').replace("\n", '"\n"')[:-1], "utf-8"),
        (lambda text: text.replace("NA", "Zoë Smith").replace("\tF\t", "\tf\t"), "cp1252"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, change, encoding):
    content = text(lines(mum={"breast": 50}), header=["##BMI=27.5"])
    (tmp_path / "clean.txt").write_text(content)
    (tmp_path / "saved.txt").write_bytes(change(content).encode(encoding))
    clean, saved = (
        read_table([tmp_path / name], DataSettings()).frame for name in ("clean.txt", "saved.txt")
    )
    assert (
        saved.drop(columns="file")
        .reset_index(drop=True)
        .equals(clean.drop(columns="file").reset_index(drop=True))
    )


def test_mangled_files_give_faults_and_never_a_crash(tmp_path):
    rng = random.Random(1)
    valid = text(lines(mum={"breast": 50, "BRCA1t": "S", "BRCA1r": "P"}, bea=SISTER), header=["##oc_use=F:2"])
    components = [
        *'\t\n\r ,;:"#=0{}\x00\x1c\u2028é²',
        "AU",
        "-1",
        "1e999",
        "9" * 400,
        "ann",
        "mum",
        "##CanRisk 1\n",
        "FamID",
    ]
    (tmp_path / "valid.canrisk").write_text(valid)
    for number in range(250):
        content = valid
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(content))
            content = content[:at] + rng.choice(components) + content[at + rng.choice([0, 1, 1, 2, 40]) :]
        (tmp_path / f"{number}.canrisk").write_text(content)
    table = read_table([tmp_path], DataSettings())
    members = table.attachments["pedigrees"]
    assert (members.reasons.codes[-4:] == -1).all()
    assert len(members.reasons.counts()) > 10
    used = members.pedigrees.take(
        np.unique(members.pedigrees.family[members.person[members.reasons.codes < 0]])
    )
    assert np.isfinite((used.born + used.age)[used.affected]).all()
    assert_array_equal(used.father < 0, used.mother < 0)


def test_a_damaged_file_among_those_named_stops_no_other(tmp_path):
    (tmp_path / "a.txt").write_text(text())
    (tmp_path / "b.txt").write_text(text()[5:])
    table = read_table([tmp_path / "a.txt", tmp_path / "b.txt"], DataSettings())
    assert [list(rows) for rows in table.exclusions.values()] == [[False, False, False, True]]
