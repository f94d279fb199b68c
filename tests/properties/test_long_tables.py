from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from tests.data.building import NUMBER, listed, load

ENTRY = {"a": 3, "b": 5, "c": 0}
NEEDS = dict.fromkeys(["benign_count", "first_size", "last_size", "derived"], NUMBER)
JOINS = [
    {"prefix": "benign_", "take": "count before entry", "where": 'starts_with(icd, "D")'},
    {"prefix": "first_", "take": "first before entry", "ties": "lowest"},
    {"prefix": "last_", "take": "last before entry", "ties": "highest"},
    {"prefix": "breast_", "take": "first after entry", "where": 'starts_with(icd, "C50")'},
]


def rows_within(low, high):
    """A person, days from her entry, a code and a size."""
    people, codes = st.sampled_from(list(ENTRY)), st.sampled_from(["C50.9", "D24", "I10"])
    return st.lists(st.tuples(people, st.integers(low, high), codes, st.integers(1, 9)), max_size=12)


def day(person, offset=0):
    return str(date(2010, 1, 1) + timedelta(ENTRY[person] + offset))


def inputs_from(folder, rows):
    lines = [f"{person},{day(person, offset)},{icd},{size}" for person, offset, icd, size in rows]
    (folder / "d.csv").write_text("\n".join(["id,date,icd,size", *lines, ""]))
    cohort = load(
        {"id": list(ENTRY), "entry": list(map(day, ENTRY))},
        NEEDS,
        join=[{"data": str(folder / "d.csv"), "date": "date"} | keys for keys in JOINS],
        inputs={"derived": {"expression": "fill(entry - last_date, -1)"}},
        outcome={"dates": {"entry": "entry", "event": "breast_date"}, "max_years": 5},
    )
    return {name: listed(column) for name, column in cohort.datasets["m"].columns.items()}


@given(rows_within(-3, 0), rows_within(1, 4), st.randoms())
def test_inputs_follow_from_the_rows_up_to_entry_whatever_comes_later_and_in_any_order(
    tmp_path_factory, earlier, later, random
):
    folder, earlier = tmp_path_factory.mktemp("long"), [("a", -2, "I10", 5), *earlier]
    found = inputs_from(folder, earlier)
    assert inputs_from(folder, random.sample(earlier + later, len(earlier + later))) == found
    for index, person in enumerate(ENTRY):
        own = sorted((offset, size, icd) for who, offset, icd, size in earlier if who == person)
        expected = [own[0][1], own[-1][1], -own[-1][0]] if own else [None, None, -1]
        assert [values[index] for values in found.values()] == [sum("D24" in row for row in own), *expected]
