import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import riskbench
from riskbench import DataSettings, InputError
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.load import load_cohort
from tests.boadicea.files import SISTER, frame, lines, text

PEOPLE = """family,id,father,mother,sex,born,age,dead,breast,entered,target
A,dad,,,M,1930,75,1,,,0
A,mum,,,F,1932,60,1,55,2000,0
A,ann,dad,mum,F,1960,55,0,,2000,1
A,bea,dad,mum,F,1962,50,0,45,2000,0
A,cat,dad,mum,F,1964,40,1,,2000,0
A,dot,dad,mum,F,1966,30,0,,2000,0
"""
COLUMNS = {"cancers": {"breast": "breast"}}
OUTCOME = {
    "time": "follow_up_years",
    "status": "follow_up_end",
    "event": "breast",
    "censored": ["death", "last_contact"],
}


def cohort(data, outcome=None, **pedigrees):
    keys = {"prepare": {"pedigrees": pedigrees}} | ({"outcome": outcome} if outcome else {})
    return load_cohort(structure(tree_of(keys), DataSettings), {}, data=data)


def saved(tmp_path, content, name="a.canrisk"):
    (tmp_path / name).write_text(content)
    return tmp_path / name


def test_a_sister_diagnosed_after_entry_is_unaffected_and_younger():
    women = cohort(frame(PEOPLE), OUTCOME, columns=COLUMNS, entry=2000, follow_up="breast")
    pedigrees = women.attachments["pedigrees"].pedigrees
    assert list(women.ids()) == ["ann", "bea", "cat"]
    assert_array_equal(pedigrees.age, [70, 60, 40, 38, 36, 30])
    assert_array_equal([pedigrees.affected, pedigrees.dead], [[0, 1, 0, 0, 0, 0]] * 2)
    assert_array_equal([women.numbers("age"), women.numbers("relatives_breast")], [[40, 38, 36], [1, 1, 1]])
    assert_array_equal([women.outcome.time, women.outcome.status], [[15, 7.5, 4.5], [0, 1, 0]])
    assert women.flow.excluded == {"not a woman": 1, "died before entry": 1, "no follow-up after entry": 1}


def test_each_woman_sees_the_family_as_at_her_own_entry():
    later = frame(PEOPLE.replace("55,0,,2000", "55,0,,2010"))
    women = cohort(later, OUTCOME, columns=COLUMNS, entry="entered", follow_up="breast")
    assert_array_equal([women.numbers("age"), women.numbers("relatives_breast")], [[50, 38, 36], [2, 1, 1]])


@pytest.mark.parametrize(("entry", "known"), [("2007", 1), ("2008", 2), ("2008-06-30", 1), ("2009-01-01", 2)])
def test_a_diagnosis_that_may_follow_entry_is_left_out_and_counted(entry, known):
    women = cohort(frame(PEOPLE), columns=COLUMNS, entry=entry)
    assert women.numbers("relatives_breast")[0] == known
    assert any("cannot be shown to precede entry" in note for note in women.notes) == (known == 1)


def test_predictions_are_those_of_the_family_drawn_up_at_entry(tmp_path):
    tested = {"BRCA1t": "S", "BRCA1r": "P"}
    late = lines(
        bea={**SISTER, "breast": 35, "ER": "N", **tested}, mum={"breast": 50, "contralateral": 60, "dead": 1}
    )
    early = lines(dad={"age": 60}, mum={"age": 58, "breast": 50}, ann={"age": 30}, bea={**SISTER, "age": 30})
    path = saved(tmp_path, text(late, header=["##parity=3", "##height=180"]))
    truncated = riskbench.predict("boadicea", path, 10, mapping={"prepare": {"pedigrees": {"entry": 2000}}})
    by_hand = riskbench.predict(
        "boadicea", saved(tmp_path, text(early, header=["##height=180"]), "b.canrisk"), 10
    )
    assert_allclose(truncated[["risk_10", "p_BRCA1"]], by_hand[["risk_10", "p_BRCA1"]], rtol=1e-12)
    assert all(what in truncated["note"][0] for what in ("genetic tests left out", "header are left out"))

    declared = cohort(path, entry=2000, known_at_entry=["tests", "headers"])
    assert declared.attachments["pedigrees"].pedigrees.tests["BRCA1"].any()
    assert np.nanmax(declared.numbers("births")) == 3


def test_an_affected_relative_without_a_year_of_birth_is_kept_and_counted():
    women = cohort(
        frame(PEOPLE.replace("1932", "")), OUTCOME, columns=COLUMNS, entry=2000, follow_up="breast"
    )
    assert_array_equal([women.numbers("relatives_breast"), women.numbers("family_imputed")], [[1] * 3] * 2)
    assert women.notes == {"people with years of birth imputed": 1}


def test_a_diagnosis_that_an_imputed_birth_puts_after_entry_is_counted():
    women = cohort(frame(PEOPLE.replace("1962", "")), columns=COLUMNS, entry=2000)
    assert women.notes == {"people with diagnoses left out that cannot be shown to precede entry": 1}


def test_follow_up_never_rests_on_an_imputed_year_of_birth():
    data, settings = frame(PEOPLE.replace("1962", "")), {"entry": 2000, "impute": {"people": "all"}}
    assert list(cohort(data, OUTCOME, columns=COLUMNS, follow_up="breast", **settings).ids()) == [
        "ann",
        "cat",
    ]


def test_a_dated_diagnosis_after_entry_stays_hidden_without_a_year_of_birth():
    data = frame(PEOPLE.replace("1962,50,0,45", ",,0,2007-03-01").replace("1,55,", "1,1987-03-01,"))
    women = cohort(data, columns={"cancers": {"breast": {"date": "breast"}}}, entry=2000)
    assert women.numbers("relatives_breast")[list(women.ids()).index("ann")] == 1


def test_follow_up_from_a_cohort_table(tmp_path):
    path = saved(tmp_path, text(lines(bea={**SISTER, "breast": 35}), lines("F2", mum={"breast": 50})))
    table = "family,id,start,dx,end\nF2,ann,2000-05-01,2004-05-01,\n"
    table += "F1,ann,2000-05-01,,2010-05-01\nF3,ann,2000-05-01,,\n"
    outcome = {"dates": {"entry": "start", "event": "dx", "censored": "end"}}
    women = cohort(path, outcome, cohort={"data": str(saved(tmp_path, table, "cohort.csv"))})
    assert_array_equal([women.numbers("relatives_breast"), women.outcome.status], [[1, 0], [1, 0]])
    assert_allclose(women.outcome.time, [4, 10], atol=0.01)
    assert women.flow.excluded["not in any pedigree"] == 1
    with pytest.raises(InputError, match="in several pedigrees; name the column of families"):
        cohort(path, outcome, cohort={"data": str(saved(tmp_path, "id,start\nann,2000-05-01\n", "ids.csv"))})


def test_another_programs_risks_are_joined_by_family_and_id(tmp_path):
    path = saved(tmp_path, text(lines(), lines("F2")))

    def joined(table):
        settings = structure(tree_of({"join": str(saved(tmp_path, table, "risks.csv"))}), DataSettings)
        return load_cohort(settings, {}, data=path).numbers("official")

    assert_array_equal(joined("family,id,official\nF2,ann,0.2\nF1,ann,0.1\n")[[2, 5]], [0.1, 0.2])
    with pytest.raises(InputError, match="needs a column 'family' too"):
        joined("id,official\nann,0.2\n")


def test_entry_as_an_age():
    data = frame(PEOPLE).assign(start=[np.nan, np.nan, 48.5, 30, np.nan, np.nan], stop=55)
    women = cohort(data, {"ages": {"entry": "start", "event": "breast", "censored": "stop"}}, columns=COLUMNS)
    assert_array_equal([women.numbers("age"), women.numbers("relatives_breast")], [[48.5, 30], [2, 1]])


def test_a_study_must_say_when_women_entered(tmp_path):
    outcome = {"status": "dead", "event": [1], "censored": [0]}
    with pytest.raises(InputError, match="say when each woman entered"):
        cohort(frame(PEOPLE), outcome, columns=COLUMNS)
    with pytest.raises(InputError, match="must say when each woman entered"):
        load_cohort(structure(tree_of({"outcome": outcome}), DataSettings), {}, data=saved(tmp_path, text()))
    assert cohort(frame(PEOPLE), outcome, columns=COLUMNS, entry="recorded").flow.excluded == {
        "died before entry": 3
    }


def test_a_faulty_family_gets_its_message_and_the_others_are_scored(tmp_path):
    faulty = [
        lines("F2", ann={"father": "joe"}),
        lines("F3", ann={"mother": "jo"}),
        lines("F4", ann={"age": "old"}),
    ]
    scored = riskbench.predict("boadicea", saved(tmp_path, text(lines(), *faulty)), 5)
    assert list(scored["risk_5"].notna()) == [True, False, False, False]
    for reason, place in zip(
        scored["reason"][1:], ("8, family F2", "11, family F3", "14, family F4"), strict=True
    ):
        assert f"line {place}, person ann" in reason
