import pytest

from tests.data.building import error, listed, load


def test_numeric_ids_match_text_ones(other):
    for ids in ([8, 7], [8.0, 7.0]):
        assert listed(load({"id": ids}, join=other("id,r\n7,1\n8,2\n")).column("r")) == [2, 1]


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
