import pytest

from tests.data.building import error, listed, load

COHORT = {"id": ["007", "7", "8"], "age": [50, 60, 70]}


@pytest.fixture
def other(tmp_path):
    def write(text):
        (tmp_path / "risks.csv").write_text(text)
        return str(tmp_path / "risks.csv")

    return write


def test_risks_are_joined_by_id_and_unmatched_rows_are_counted(other):
    cohort = load(COHORT, join=other("ID;r\n9;0,9\n7;0,2\n007;0,1\n10;0,5\n"), risks={"r": "fraction"})
    assert listed(cohort.column("r")) == [0.1, 0.2, None]
    assert cohort.notes == {
        "rows whose id is not in risks.csv": 1,
        "rows of risks.csv whose id is not in the cohort": 2,
    }
    assert [path.name for path in cohort.sources] == ["risks.csv"]


def test_numeric_ids_match_text_ones(other):
    for ids in ([8, 7], [8.0, 7.0]):
        assert listed(load({"id": ids}, join=other("id,r\n7,1\n8,2\n")).column("r")) == [2, 1]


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
