from pathlib import Path

import pytest

from riskbench_boadicea.records.codes import CODES
from tests.boadicea.files import SISTER, codes, lines, records, text

SON = {"sex": "M", "age": 20, "born": 1995}
LACKS = {"BRCA1t": "T", "BRCA1r": "N"}
CARRIES = {"BRCA1t": "S", "BRCA1r": "P"}


def family(**changes):
    return text(lines(**changes))


def twins(ann=None, **bea):
    return family(ann={"twin": 1, **(ann or {})}, bea={**SISTER, "twin": 1, **bea})


def sisters(count, **each):
    return {f"s{n}": {**SISTER, **{key: value(n) for key, value in each.items()}} for n in range(count)}


def descent(generations):
    people = {}
    for n in range(generations):
        people |= {
            f"m{n}": {"sex": "M"},
            f"d{n}": {"sex": "F", "father": f"m{n}", "mother": f"d{n - 1}" if n else "ann"},
        }
    return people


CASES = {
    "format-line": "CanRisk please\n",
    "no-people": "##CanRisk 2.0\n",
    "column-titles": text().replace("FathID\tMothID", "MothID\tFathID"),
    "field-count": text().replace("\t70\t", "\t"),
    "family-id-missing": family(ann={"family": ""}),
    "id-missing": family(ann={"id": 0}),
    "id-repeated": family(bea={**SISTER, "id": "ann"}),
    "target-code": family(dad={"target": 2}),
    "sex-code": family(ann={"sex": "X"}),
    "dead-code": family(dad={"dead": "yes"}),
    "ashkenazi-code": family(dad={"ashkenazi": 3}),
    "age-value": family(dad={"age": 126}),
    "birth-value": family(dad={"born": 40}),
    "one-parent": family(ann={"father": 0}),
    "father-absent": family(ann={"father": "joe"}),
    "mother-absent": family(ann={"mother": "jo"}),
    "father-not-male": family(dad={"sex": "F"}),
    "mother-not-female": family(mum={"sex": "M"}),
    "father-and-mother": family(ann={"father": "mum"}),
    "own-ancestor": family(mum={"father": "dad", "mother": "ann"}),
    "too-many-generations": family(**descent(110)),
    "twin-parents": twins(father=0, mother=0),
    "twin-sexes": twins(sex="M"),
    "twin-genotypes": twins(CARRIES, **LACKS),
    "diagnosis-value": family(mum={"breast": "young"}),
    "diagnosis-after-age": family(mum={"breast": 69}),
    "diagnosis-in-childhood": family(mum={"breast": 1}),
    "male-ovarian": family(dad={"ovarian": 50}),
    "female-prostate": family(mum={"prostate": "AU"}),
    "second-without-first": family(mum={"contralateral": 50}),
    "second-before-first": family(mum={"breast": 51, "contralateral": 50}),
    "no-birth-years": family(dad={"born": 0}, mum={"born": 0, "breast": 50}, ann={"born": 0}),
    "cell-parts": text().replace("0:0:0:0:0", "0:0:0", 1),
    "test-type": family(mum={"ATMt": "X", "ATMr": "P"}),
    "test-result": family(mum={"ATMt": "S", "ATMr": "HET"}),
    "result-without-type": family(mum={"ATMr": "P"}),
    "variant-not-inherited": family(dad=LACKS, mum=LACKS, ann=CARRIES),
    "marker-code": family(mum={"breast": 50, "ER": "+"}),
    "target-no-age": family(ann={"age": 0}),
    "target-no-birth": family(ann={"born": 0}),
    "titles-moved": text().replace("ATM\tCHEK2", "CHEK2\tATM"),
    "header-value": text(header=["##BMI=heavy"]),
    "header-spelling": text(header=["##mht_use=c"]),
    "diagnosis-undated": family(mum={"breast": "AU", "age": 75}),
    "twin-undated": twins(born=0),
    "header-name": text(header=["##menarch=12"]),
    "header-repeated": text(header=["##birads=a", "##volpara=10"]),
    "header-conflict": text(header=["##menopause=50"]),
    "header-unused": text() + "##BMI=20\n",
    "no-target": family(ann={"target": 0}),
    "born-before-1850": family(dad={"born": 1849}),
    "born-in-future": family(ann={"born": 2970}),
    "age-in-future": family(bea={**SISTER, "born": 2020, "age": 120}),
    "child-older-than-parent": family(ann={"born": 1941}),
    "age-above-living-parent": family(ann={"age": 69}),
    "parent-too-young": family(ann={"born": 1950}),
    "mother-too-old": family(mum={"born": 1910}),
    "born-after-death": family(mum={"dead": 1, "age": 25}),
    "parents-closely-related": family(son={**SON, "father": "dad", "mother": "ann"}),
    "twin-alone": family(ann={"twin": 1}),
    "twin-births": twins(born=1971),
    "twin-ages": twins(age=38),
    "twin-tests": twins(CARRIES, BRCA1t="S", BRCA1r="N"),
    "type-without-result": family(mum={"ATMt": "S"}),
    "marker-without-cancer": family(mum={"ER": "P"}),
    "delimiter": text().replace("\t", ","),
    "titles-missing": "\n".join(["##CanRisk 2", *lines()]),
    "rows-apart": text(lines()[:1], lines("F2"), lines()[1:]),
    "several-targets": family(mum={"target": 1}),
    "target-ineligible": family(ann={**CARRIES, "dead": 1}),
    "too-many-people": family(**sisters(273)),
    "unconnected": family(son=SON),
    "family-id-form": text(lines("a_very_long_family")),
    "id-form": family(annabelle=SISTER),
    "name-form": family(ann={"name": "Zoë"}),
    "not-whole": family(dad={"age": 70.5}),
    "sex-unknown": family(bea={**SISTER, "sex": "U"}),
    "too-many-siblings": family(**sisters(21, born=lambda n: 1960 + n)),
    "too-many-same-year": family(**sisters(13)),
    "twin-mark": twins({"twin": "Z"}, twin="Z"),
    "twin-many": family(**sisters(3, twin=lambda n: 1)),
    "too-many-twins": family(**sisters(22, twin=lambda n: 1 + n // 2)),
    "affected-no-birth": family(mum={"breast": 50, "born": 0}),
    "affected-no-age": family(mum={"breast": 50, "age": 0}),
    "unaffected-undated": family(dad={"age": 0}),
    "male-second-breast": family(dad={"breast": 50, "contralateral": 60}),
    "markers-unused": family(mum={"breast": 50, "ER": "P", "PR": "P"}),
    "density-ethnicity": text(header=["##stratus=40", "##ethnicity=Black or Black British"]),
}
ONLY_IN_TABLES = {"cancer-code", "diagnosis-unaffected", "cancer-unassigned", "diagnosis-age-date"}


@pytest.mark.parametrize("code", CASES)
def test_each_fault_is_found_and_can_be_worded(code):
    found = records(CASES[code])
    assert code in {fault.code for fault in found.faults.found}
    for fault in found.faults.found:
        assert found.describe(fault, fault.people[0]).startswith("a.txt, line ")
        assert CODES[code].severity == "error" or CODES[fault.code].severity == "warning"


def test_every_code_has_a_case_and_is_documented_with_its_meaning():
    assert set(CASES) | ONLY_IN_TABLES | {"loops-too-costly"} == set(CODES)
    page = (Path(__file__).parents[3] / "docs/pedigree-faults.md").read_text()
    assert all(f"| `{code}` | {each.meaning} |" in page for code, each in CODES.items())


@pytest.mark.parametrize(
    "content",
    [
        text(),
        twins(),
        family(mum={"breast": 68, "contralateral": 68}),
        family(**descent(90), ann={"age": 39}),
    ],
)
def test_valid_families_have_no_faults(content):
    assert codes(content) <= {"unaffected-undated"}


def test_one_pass_finds_every_fault_with_its_family_person_and_line():
    found = records(text(lines(), lines("F2", dad={"ovarian": 50}, ann={"mother": "jo"})))
    assert {found.describe(fault, fault.people[0]) for fault in found.faults.found} >= {
        "a.txt, line 6, family F2, person dad: a man has ovarian cancer [male-ovarian]",
        "a.txt, line 8, family F2, person ann: the mother 'jo' has no row in this family [mother-absent]",
    }


def test_a_garbled_row_is_one_fault():
    assert codes(CASES["field-count"]) == {"field-count"}


def test_only_those_on_the_cycle_are_their_own_ancestors():
    found = records(family(mum={"father": "dad", "mother": "ann"}, bea=SISTER))
    (fault,) = (fault for fault in found.faults.found if fault.code == "own-ancestor")
    assert set(found.pedigrees.ids[fault.people]) == {"mum", "ann"}
