import pytest

from tests.data.building import (
    AGE,
    BIRADS,
    COUNT,
    DENSITY,
    MHT,
    NUMBER,
    TIMES,
    error,
    listed,
    load,
)


def test_names_codes_constants_and_expressions():
    cohort = load(
        "Age At Entry,birads,kg,cm\n50,1,81,180\n60,4.0,,170\n70,9,64,160\n",
        {"age": AGE, "density": DENSITY, "mht": MHT, "bmi": NUMBER, "births": COUNT},
        inputs={
            "age": "age_at_entry",
            "density": BIRADS,
            "mht": {"value": "none"},
            "metres": {"expression": "cm / 100"},
            "bmi": {"expression": "kg / metres ** 2"},
        },
        unknown=["births"],
    )
    columns = {name: listed(column) for name, column in cohort.datasets["m"].columns.items()}
    assert columns == {
        "age": [50, 60, 70],
        "density": ["a", "d", None],
        "mht": ["none"] * 3,
        "bmi": pytest.approx([25, None, 25]),
        "births": [None] * 3,
    }
    assert cohort.column("density").levels == DENSITY.levels
    assert cohort.codes().to_numpy().tolist() == [
        ["density", "birads", "1", "a", 1],
        ["density", "birads", "4.0", "d", 1],
        ["density", "birads", "9", "(unknown)", 1],
        ["mht", "mht", "(constant)", "none", 3],
    ]


def test_an_entry_reads_its_own_name_from_the_file_and_sees_only_entries_above_it():
    assert listed(
        load({"age": [600]}, {"age": AGE}, inputs={"age": {"expression": "age / 12"}}).column("age")
    ) == [50]
    swapped = load({"a": [1], "b": [2]}, inputs={"a": "b", "b": "a"})
    assert (listed(swapped.column("a")), listed(swapped.column("b"))) == ([2], [1])
    inputs = {"age": {"expression": "years"}, "years": {"value": 50}}
    assert "move it above" in error({"x": [1]}, {"age": AGE}, inputs=inputs)


@pytest.mark.parametrize(
    "rule",
    [
        "site == '01'",
        "site == 1",
        "stage == '2a'",
        "year(seen) == 2001",
        "seen < '2002-01-01' and unknown(died)",
        "seen < '2002-01-01' and (unknown(died) or died > seen)",
        "site == 1 and fill(died, 'no') != 'yes'",
    ],
)
def test_a_rule_reads_a_column_as_what_it_is_compared_with(rule):
    cohort = load(
        "site,stage,seen,died\n01,2a,2001-05-06,\n02,2,2003-01-01,\n03,1,2003-01-01,\n", include={"a": rule}
    )
    assert cohort.ids().tolist() == ["1"]


def test_derived_columns_serve_rules_groups_and_the_outcome():
    cohort = load(
        {"a": [1, 2, 3], "end": [3, 9, 9]},
        inputs={
            "time": {"expression": "end - a"},
            "status": {"expression": "time < 5"},
            "half": {"expression": "'early' if a < 2 else 'late'"},
        },
        include={"short": "time < 7"},
        outcome=TIMES,
    )
    assert (cohort.outcome.time.tolist(), cohort.outcome.status.tolist()) == ([2, 6], [1, 0])
    assert listed(cohort.column("half")) == ["early", "late"]
