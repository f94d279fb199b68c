"""An outcome is never imputed or lost, and is of one disease."""

from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import riskbench
from riskbench import DataSettings, InputError
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.load import load_cohort
from tests.boadicea.files import frame
from tests.boadicea.study.test_preparation import OUTCOME, cohort, saved

DATED = """family,id,father,mother,sex,born,entry,start,seen,last,dead,bc,bc_date,bc_age
1,dated,,,F,1950-01-15,2000-06-15,50,2015-01-01,64,0,1,2005-01-01,54
2,undated,,,F,1950-01-15,2000-06-15,50,2015-01-01,64,0,1,,
3,control,,,F,1950-01-15,2000-06-15,50,2015-01-01,64,0,0,,
4,unknown,,,F,1950-01-15,2000-06-15,50,2015-01-01,64,0,,,
5,aged,,,F,1950-01-15,2000-06-15,50,2015-01-01,64,0,1,,56
6,dead,,,F,1950-01-15,2000-06-15,50,,,1,0,,
"""
DATED_COLUMNS = {
    "last_seen": "seen",
    "cancers": {"breast": {"status": "bc", "date": "bc_date", "age": "bc_age"}},
}
CANCERS = """family,id,father,mother,sex,born,age,bc,cbc,oc
1,twice,,,F,1950,65,45,55,
2,once,,,F,1950,65,45,,
3,ovary,,,F,1950,65,,,57
4,later,,,F,1950,65,52,58,
5,before,,,F,1950,65,40,45,
"""
CANCER_COLUMNS = {"cancers": {"breast": "bc", "contralateral": "cbc", "ovarian": "oc"}}


def loaded(data, pedigrees, **keys):
    return load_cohort(
        structure(tree_of({"prepare": {"pedigrees": pedigrees}, **keys}), DataSettings), {}, data=data
    )


@pytest.mark.parametrize(
    ("event", "inputs"),
    [("bc_date", {}), ("dx", {"dx": "bc_date"}), ("dx", {"on": "bc_date", "dx": {"column": "on"}})],
)
def test_a_case_without_a_date_is_excluded_and_counted(event, inputs):
    outcome = {"dates": {"entry": "entry", "event": event, "censored": "seen"}, "max_years": 10}
    women = loaded(frame(DATED), {"columns": DATED_COLUMNS}, outcome=outcome, inputs=inputs)
    assert (list(women.ids()), list(women.outcome.status)) == (["dated", "control"], [1, 0])
    assert women.flow.excluded == {
        "breast cancer status is unknown": 1,
        "breast cancer at an unknown date": 2,
        "died at an unknown time": 1,
    }
    assert women.disease == "breast_cancer"


def test_a_case_without_an_age_is_excluded_and_counted():
    outcome = {"ages": {"entry": "start", "event": "bc_age", "censored": "last"}}
    women = cohort(frame(DATED), outcome, columns=DATED_COLUMNS)
    assert (list(women.ids()), list(women.outcome.status)) == (["dated", "control", "aged"], [1, 0, 1])
    assert women.flow.excluded["breast cancer at an unknown age"] == 1


def test_follow_up_uses_the_date_or_the_age_that_each_row_has():
    women = cohort(frame(DATED), OUTCOME, columns=DATED_COLUMNS, entry="entry", follow_up="breast")
    assert list(women.ids()) == ["dated", "control", "aged"]
    assert list(women.outcome.time) == pytest.approx([4.55, 14.55, 6.08], abs=0.01)


@pytest.mark.parametrize(
    ("cancer", "disease", "at_risk", "events"),
    [
        ("breast", "breast_cancer", ["ovary", "later"], [0, 1]),
        ("contralateral", "contralateral_breast_cancer", ["twice", "once"], [1, 0]),
        ("ovarian", "ovarian_cancer", ["twice", "once", "ovary", "later", "before"], [0, 0, 1, 0, 0]),
    ],
)
@pytest.mark.parametrize("own_columns", [False, True])
def test_the_disease_is_declared_and_only_those_at_risk_are_kept(
    cancer, disease, at_risk, events, own_columns
):
    data, column = frame(CANCERS).assign(start=50, stop=65), CANCER_COLUMNS["cancers"][cancer]
    if own_columns:
        women = cohort(
            data, {"ages": {"entry": "start", "event": column, "censored": "stop"}}, columns=CANCER_COLUMNS
        )
    else:
        women = cohort(
            data, OUTCOME | {"event": cancer}, columns=CANCER_COLUMNS, entry=2000, follow_up=cancer
        )
    assert (women.disease, list(women.ids())) == (disease, at_risk)
    assert_array_equal(women.outcome.status, events)
    assert women.attachments["pedigrees"].second_cancers == (cancer == "contralateral")
    if cancer == "contralateral":
        assert women.flow.excluded == {
            "no first breast cancer before entry": 2,
            "contralateral cancer before entry": 1,
        }


def test_the_disease_of_a_cohort_tables_outcome_can_be_named(tmp_path):
    listed = {"data": str(saved(tmp_path, "id,case\ntwice,1\nonce,0\novary,0\n", "cohort.csv"))}
    settings = {"columns": CANCER_COLUMNS, "entry": 2000, "cohort": listed}
    outcome = {"status": "case", "event": 1, "censored": 0}
    assert not cohort(frame(CANCERS), outcome, **settings).attachments["pedigrees"].second_cancers
    assert list(cohort(frame(CANCERS), outcome, disease="contralateral", **settings).ids()) == [
        "twice",
        "once",
    ]
    assert list(cohort(frame(CANCERS), outcome, disease="breast", **settings).ids()) == ["ovary"]


def test_a_named_disease_must_be_that_of_the_columns():
    outcome = {"ages": {"entry": "start", "event": "oc", "censored": "stop"}}
    with pytest.raises(InputError, match="those of ovarian_cancer"):
        cohort(frame(CANCERS).assign(start=50, stop=65), outcome, columns=CANCER_COLUMNS, disease="breast")


SISTERS = """family,id,father,mother,sex,born,age,bc
1,1,,,M,1920,60,
1,2,,,F,1920,60,
1,3,1,2,F,1950,65,55
1,4,1,2,F,1951,64,
1,5,1,2,F,1952,,
1,6,1,2,F,1948,66,AU
"""


@pytest.mark.parametrize(
    "steps",
    [
        [("impute", "p.csv", "--map", "m.yaml", "--out", "out")],
        [
            ("impute", "p.csv", "--map", "m.yaml", "--out", "a", "--only-affected"),
            ("impute", "a/p.csv", "--map", "m.yaml", "--out", "out"),
        ],
        [("convert", "p.csv", "--map", "m.yaml", "--out", "p.bwa"), ("impute", "p.bwa", "--out", "out")],
        [
            ("impute", "p.csv", "--map", "m.yaml", "--out", "a"),
            ("convert", "a/p.csv", "--map", "m.yaml", "--out", "out/p.canrisk"),
        ],
    ],
)
def test_imputed_values_serve_predict_and_are_set_aside_by_a_study(cli, steps):
    Path("p.csv").write_text(SISTERS)
    Path("m.yaml").write_text("prepare: {pedigrees: {columns: {cancers: {breast: bc}}}}")
    for step in steps:
        cli("pedigree", *step)
    (copy,) = (path for path in Path("out").glob("p.*") if "changes" not in path.name)
    columns = {"columns": {"cancers": {"breast": "bc"}}} if copy.suffix == ".csv" else {}
    women = cohort(copy, OUTCOME, entry=2000, follow_up="breast", **columns)
    assert (list(women.ids()), list(women.outcome.time)) == (["3", "4"], [5.5, 15])
    assert women.notes["people whose values from an earlier imputation were set aside"] == 2

    everyone = cohort(copy, **columns)
    assert (everyone.numbers("age")[4], set(everyone.numbers("family_imputed"))) == (63, {1})


def test_no_outcome_is_read_from_an_imputed_table_without_the_preparation(cli):
    Path("p.csv").write_text(SISTERS)
    Path("m.yaml").write_text("prepare: {pedigrees: {columns: {cancers: {breast: bc}}}}")
    cli("pedigree", "impute", "p.csv", "--map", "m.yaml", "--out", "out")
    settings = structure(tree_of({"outcome": {"status": "bc", "event": [55]}}), DataSettings)
    with pytest.raises(InputError, match=r"marks imputed values.*add `pedigrees` under `prepare`"):
        load_cohort(settings, {}, data="out/p.csv")


def test_a_damaged_mark_is_refused():
    data = frame(SISTERS).assign(cells_before_imputing=["", "", "", "", "age", ""])
    with pytest.raises(InputError, match="cells_before_imputing, row 5"):
        riskbench.predict("gail", data, 5, mapping={"prepare": {"pedigrees": {"columns": {"cancers": {}}}}})
