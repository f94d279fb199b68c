import pytest

from tests.data.building import error, listed, load

WOMEN = """id,entry,age,told,cancer,seen
a,2000-01-01,50,9,,2010-01-01
b,2000-01-01,60,2,2004-01-01,
c,2000-01-01,70,9,,2010-01-01
"""
BIOPSIES = """id,day,report
a,2004-01-01,ADH
a,1999-01-01,cyst
a,2002-01-01,fibroadenoma
a,2004-01-01,papilloma
a,2006-01-01,UDH
b,2005-01-01,LCIS
z,2005-01-01,LCIS
"""


@pytest.fixture
def study(tmp_path):
    def keys(biopsies=BIOPSIES, **changes):
        (tmp_path / "biopsies.csv").write_text(biopsies)
        step = {
            "data": str(tmp_path / "biopsies.csv"),
            "biopsies": {"date": "day", "pathology": "report"},
            "reported": {"column": "told", "missing": [9]},
        }
        dates = {"entry": "entry", "event": "cancer", "censored": "seen"}
        return {"id": "id", "outcome": {"dates": dates}, "prepare": {"bcsc-biopsies": step | changes}}

    return keys


def test_a_woman_enters_again_after_a_worse_biopsy_only(study):
    cohort = load(WOMEN, **study())
    assert cohort.ids().tolist() == ["a", "a", "b", "c"]
    assert listed(cohort.column("biopsy_result")) == ["nonproliferative", "atypia", None, None]
    assert listed(cohort.column("biopsies")) == [1, 4, 2, None]
    assert listed(cohort.column("age")) == [50, 54, 60, 70]
    assert (cohort.outcome.time * 365.25).round().tolist() == [3653, 2192, 1461, 3653]
    assert cohort.outcome.cluster.tolist() == [0, 0, 1, 2]
    assert cohort.flow.excluded == {"event before entry (cancer)": 1}
    assert cohort.notes["biopsies whose id is not in the cohort"] == 1
    assert [path.name for path in cohort.sources] == ["biopsies.csv"]


def test_without_re_entry_later_biopsies_do_not_leak_into_the_first(study):
    assert listed(load(WOMEN, **study(re_enter=False)).column("biopsy_result")) == [
        "nonproliferative",
        None,
        None,
    ]


def test_reports_without_dates_are_graded_in_place():
    step = {"biopsies": [{"pathology": "first"}, {"pathology": "second"}]}
    cohort = load({"first": ["LCIS", None], "second": ["cyst", None]}, prepare={"bcsc-biopsies": step})
    assert (listed(cohort.column("biopsy_result")), listed(cohort.column("biopsies"))) == (
        ["lcis", None],
        [2, 0],
    )


def test_faults(study):
    message = error(WOMEN, **study("id,day,report\na,2001-01-01,radial scar\nb,,cyst\n"))
    assert "found 'radial scar' on line 2; this wording is not understood" in message
    assert "line 3; a biopsy with a report needs a date" in message
    assert "age cannot be advanced" in error(WOMEN, **study(), inputs={"age": {"expression": "age + 1"}})


def test_a_further_entry_cannot_take_the_first_ones_follow_up_time(study):
    keys = study(entry="entry") | {
        "outcome": {"time": "age", "status": "told", "event": [2], "censored": [9]}
    }
    assert "a further entry restarts follow-up" in error(WOMEN, **keys)


@pytest.mark.parametrize("keys", [{"inputs": {"biopsies": "told"}}, {"unknown": ["biopsy_result"]}])
def test_a_mapping_cannot_replace_the_graded_biopsies(study, keys):
    assert "that bcsc-biopsies makes" in error(WOMEN, **study(), **keys)


def test_entries_are_declared_and_clustered_by_woman_whatever_the_other_columns_are_called():
    women = {"woman": 1, "entry": "2000-01-01", "cancer": "2009-01-01", "day": ["2004-01-01", None]}
    outcome = load(
        women | {"report": ["ADH", None]},
        prepare={"bcsc-biopsies": {"biopsies": {"date": "day", "pathology": "report"}}},
        outcome={"dates": {"entry": "entry", "event": "cancer"}},
    ).outcome
    assert (outcome.cluster.tolist(), outcome.reentry.tolist()) == ([0, 0, 1], [False, True, False])
