"""Later people, later faults and missing parents."""

import pytest
from numpy.testing import assert_allclose

import riskbench
from tests.boadicea.files import SISTER, frame, lines, text
from tests.boadicea.study.test_preparation import OUTCOME, cohort, saved

HUSBAND = {"sex": "M", "age": 45, "born": 1965}
CHILD = {"sex": "F", "age": 7, "born": 2003, "father": "bob", "mother": "ann"}
EARLIER = CHILD | {"born": 1995, "age": 15}
MOTHER = {"breast": 45}


def scored(tmp_path, *families, entry=2000, **settings):
    files = [lines(f"F{number}", **{"mum": MOTHER} | changes) for number, changes in enumerate(families)]
    mapping = {"prepare": {"pedigrees": {"entry": entry, **settings}}} if entry else None
    return riskbench.predict("boadicea", saved(tmp_path, text(*files)), 10, mapping=mapping)


def test_later_people_and_later_faults_change_nothing(tmp_path):
    futures = [
        {},
        {"kid": CHILD},
        {"bob": HUSBAND | {"ashkenazi": 1}, "kid": CHILD},
        {"bob": HUSBAND | {"ovarian": 20, "father": "joe", "mother": "jo"}, "kid": CHILD},
        {"kid": CHILD | {"father": "ann", "mother": "mum", "id": "dad", "sex": "X"}},
        {"bob": HUSBAND, "kid": CHILD, "tot": {"sex": "F", "father": "bob", "mother": "kid", "age": 200}},
        {"dad": {"ovarian": 65}},
        {"mum": MOTHER | {"ovarian": 75, "dead": 2}},
        {"mum": MOTHER | {"BRCA1r": "P"}},
    ]
    found = scored(tmp_path, *futures)
    assert_allclose(found["risk_10"], [found["risk_10"][0]] * len(futures), rtol=1e-12, equal_nan=False)
    assert found["note"][:-1].nunique() == 1


def test_a_child_who_may_have_come_later_brings_in_no_partner(tmp_path):
    partner = {"bob": HUSBAND | {"ashkenazi": 1}, "kid": CHILD | {"born": 0}}
    found = scored(tmp_path, {}, partner)
    assert_allclose(*found["risk_10"], rtol=1e-12, equal_nan=False)
    assert "undated children left out" in found["note"][1]
    # A mother of 60 has had all her children.
    older = {"ann": {"born": 1940, "age": 70}, "mum": {"born": 1915}, "dad": {"born": 1915}}
    found = scored(tmp_path, older, older | partner)
    assert found["p_BRCA1"][1] > 5 * found["p_BRCA1"][0]


@pytest.mark.parametrize(
    "child",
    [{"age": 22, "breast": 21}, {"age": 22, "breast": "AU"}, {"target": 1}, {"BRCA1t": "S", "BRCA1r": "N"}],
    ids=["affected", "affected at an unknown age", "a target", "tested"],
)
def test_what_happens_to_an_undated_child_after_entry_brings_in_no_partner(tmp_path, child):
    partner = {"bob": HUSBAND | {"ashkenazi": 1}, "kid": CHILD | {"born": 0} | child}
    found = scored(tmp_path, {}, partner).query("id == 'ann'")
    assert_allclose(*found["risk_10"], rtol=1e-12, equal_nan=False)


def test_an_undated_child_whose_diagnosis_is_placed_before_entry_is_kept(tmp_path):
    older = {"ann": {"born": 1948, "age": 62}, "mum": {"born": 1920}, "dad": {"born": 1920}}
    partner = {"bob": HUSBAND | {"born": 1946}, "kid": CHILD | {"born": 0, "age": 35, "breast": 24}}
    found = scored(tmp_path, older, older | partner)
    assert found["p_BRCA1"][1] > 5 * found["p_BRCA1"][0]
    assert "years of birth imputed" in found["note"][1]


def test_an_undated_child_whose_imputed_birth_follows_entry_brings_in_no_partner(tmp_path):
    young = {"ann": {"born": 1979, "age": 31}}
    partner = {"bob": HUSBAND | {"born": 1978, "age": 32, "ashkenazi": 1}, "kid": CHILD | {"born": 0}}
    found = scored(tmp_path, young, young | partner, impute={"people": "all"})
    assert_allclose(*found["risk_10"], rtol=1e-12, equal_nan=False)


def test_the_same_things_before_entry_count(tmp_path):
    pasts = [{"kid": EARLIER}, {"dad": {"ovarian": 55}}, {"bea": SISTER | {"father": "joe", "mother": "jo"}}]
    assert all("pedigree error" in reason for reason in scored(tmp_path, {}, *pasts)["reason"][1:])
    flagged = scored(tmp_path, *({"bob": HUSBAND | {"ashkenazi": flag}, "kid": EARLIER} for flag in (0, 1)))
    assert flagged["p_BRCA1"][1] > 5 * flagged["p_BRCA1"][0]


def test_a_later_child_does_not_part_twins_or_give_a_sex(tmp_path):
    twins = {"ann": {"twin": 1}, "bea": SISTER | {"twin": 1, "breast": 28}, "sam": SISTER | {"sex": "U"}}
    later = {"bob": HUSBAND, "kid": CHILD | {"twin": 1, "mother": "sam"}}
    assert_allclose(*scored(tmp_path, twins, twins | later)["risk_10"], rtol=1e-12, equal_nan=False)


def test_a_diagnosis_that_may_be_as_late_as_the_last_follow_up_is_left_out(tmp_path):
    mothers = [{"mum": {"born": 1925, "age": 85, "breast": at}} for at in (0, "AU")]
    found = scored(tmp_path, *mothers)
    assert_allclose(*found["risk_10"], rtol=1e-12, equal_nan=False)
    assert "cannot be shown to precede entry" in found["note"][1]


def test_a_fault_in_her_own_later_record_stops_her_alone(tmp_path):
    path = saved(tmp_path, text(lines(bea=SISTER | {"dead": 1, "breast": 45})))
    women = cohort(path, OUTCOME, entry=2000, follow_up="breast")
    assert list(women.ids()) == ["mum", "ann"]
    assert women.flow.excluded["pedigree error: a diagnosis is later than the last follow-up"] == 1


@pytest.mark.parametrize("entry", [None, 2000])
def test_a_placeholder_is_a_parent_of_whom_nothing_is_known(tmp_path, entry):
    sister = SISTER | {"breast": 28}
    blank = {"dad": {"age": 0, "born": 0}, "bea": sister}
    fatherless = {"ann": {"father": 0}, "bea": sister | {"father": 0}}
    found = scored(tmp_path, blank, fatherless, entry=entry)
    assert_allclose(*found["risk_10"], rtol=1e-12, equal_nan=False)
    assert ["placeholder" in note for note in found["note"]] == [False, True]


def test_placeholders_are_counted_and_are_no_rows():
    csv = "family,id,father,mother,sex,born,age,bc\nA,3,,2,F,1970,40,\nB,1,,,M,1940,70,\nA,2,,,F,1940,70,45\n"
    people = cohort(
        frame(csv + "B,4,1,,F,1970,40,\n"), columns={"cancers": {"breast": "bc"}}, impute={"people": "all"}
    )
    assert (list(people.ids()), people.numbers("relatives_breast")[0]) == (["3", "1", "2", "4"], 1)
    assert people.notes == {"people with a placeholder for a missing parent": 2}
