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


@pytest.mark.parametrize("ours", ["100000", "1e+05", "100000.0", "1.00E+05", 100000, 1e5])
@pytest.mark.parametrize("theirs", ["100000", "1e+05", "100000.00"])
def test_the_spellings_of_a_whole_number_are_one_id(other, ours, theirs):
    cohort = load({"id": [ours]}, join=other(f"id,r\n100001,1\n{theirs},2\n"))
    assert listed(cohort.column("r")) == [2]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("9007199254740993", "9007199254740992"),
        ("9007199254740993", "9007199254740992.0"),
        ("100000", "1e5"),
        ("12000", "12E3"),
        ("007", "7.0"),
        ("1", "1.000"),
        ("1.1", "1.10"),
    ],
)
def test_ids_that_differ_are_not_merged(other, ours, theirs):
    cohort = load({"id": [ours, "x"]}, join=other(f"id,r\n{theirs},1\nx,2\n"))
    assert listed(cohort.column("r")) == [None, 2]


def test_two_spellings_in_the_cohort_stay_two_people(other):
    cohort = load({"id": ["1e+05", "100000"]}, join=other("id,r\n100000,1\n100000.0,3\n1e+05,2\n"))
    assert listed(cohort.column("r")) == [2, 1]
    assert "repeated" in error({"id": ["100000"]}, join=other("id,r\n100000,1\n1e+05,2\n"))


def test_ids_that_have_lost_digits_are_refused(other):
    assert "lost digits" in error({"id": ["123457000000"]}, join=other("id,r\n1.23457E+11,1\n"))
    assert "lost digits" in error({"id": [float(2**53 + 1)]}, join=other(f"id,r\n{2**53},1\n"))


def test_different_people_who_share_an_id_cannot_be_joined(other):
    assert "share an id" in error({"id": [1, 1]}, independent_rows=True, join=other("id,r\n1,1\n"))
