import pandas as pd
import pytest

from riskbench import DataSettings, InputError
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.load import load_cohort
from tests.data.building import error, listed, load

COHORT = {"id": ["007", "7", "8"], "age": [50, 60, 70]}


def test_risks_are_joined_by_id_and_unmatched_rows_are_counted(other):
    cohort = load(COHORT, join=other("ID;r\n9;0,9\n7;0,2\n007;0,1\n10;0,5\n"), risks={"r": "fraction"})
    assert listed(cohort.column("r")) == [0.1, 0.2, None]
    assert cohort.notes == {
        "rows whose id is not in risks.csv": 1,
        "rows of risks.csv whose id is not in the cohort": 2,
    }
    assert [path.name for path in cohort.sources] == ["risks.csv"]


def test_a_fault_is_placed_in_the_joined_file(other):
    message = error(COHORT, join=other("id,r\n8,12\n7,0.2\n"), risks={"r": "fraction"})
    assert "risks.csv, column r: found '12' on line 2" in message


def test_what_would_join_the_wrong_rows_is_refused(other):
    assert "found '7' on lines 2, 4; these ids are repeated" in error(
        COHORT, join=other("id,r\n7,1\n8,1\n7,2\n")
    )
    assert "no id of" in error(COHORT, join=other("id,r\n1,1\n"))
    assert "never by the order of rows" in error({"age": [50]}, join=other("id,r\n1,1\n"))


def test_a_name_in_both_files_needs_a_prefix_only_if_it_is_used(other):
    path = other("key,age\n7,61\n")
    assert load(COHORT, join={"data": path, "id": "key"}).size == 3
    assert "`prefix`" in error(COHORT, join={"data": path, "id": "key"}, columns=["age"])
    cohort = load(COHORT, join={"data": path, "id": "key", "prefix": "their_"})
    assert listed(cohort.column("their_age")) == [None, 61, None]


def test_different_people_who_share_an_id_cannot_be_joined(other):
    assert "share an id" in error({"id": [1, 1]}, independent_rows=True, join=other("id,r\n1,1\n"))


IMPUTED = pd.DataFrame(
    {"family": 1, "id": [1, 2], "father": 0, "mother": 0, "sex": "F", "born": 1940, "entered": 30}
).assign(age=70, last=[70, 60], bc=[70, None], cells_before_imputing=['{"bc": "AU"}', None])


def loaded(data, prefix, **keys):
    outcome = {"ages": {"entry": "entered", "event": f"{prefix}bc", "censored": f"{prefix}last"}}
    return load_cohort(
        structure(tree_of({"id": "id", "outcome": outcome} | keys), DataSettings), {}, data=data
    )


def test_the_outcome_may_not_read_a_joined_table_with_imputed_values(tmp_path):
    IMPUTED.to_csv(path := tmp_path / "imputed.csv", index=False)
    cohort, join = IMPUTED[["id", "entered", "last", "bc"]], [{"data": str(path), "prefix": "j_"}]
    with pytest.raises(InputError, match="marks imputed values; join the table from before imputing"):
        loaded(cohort, "j_", join=join)
    assert list(loaded(cohort, "", join=join).outcome.time) == [40, 30]


def test_nor_the_unprepared_rows_of_its_own_table():
    prepare = {"pedigrees": {"columns": {"cancers": {"breast": "bc"}}}}
    with pytest.raises(InputError, match="marks imputed values; join the table from before imputing"):
        loaded(IMPUTED, "j_", prepare=prepare, join=[{"prefix": "j_", "where": "true"}])
