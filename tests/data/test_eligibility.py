from tests.data.building import AGE, DENSITY, error, listed, load


def test_rules_are_counted_in_order_and_an_unknown_one_apart():
    cohort = load(
        "year,site,age\n2011,A,50\n,A,50\n2005,b,50\n2012,b,50\n2005,a,55\n",
        include={"before 2010": "year < 2010", "site A": "site == 'A'", "adult": "age >= 18"},
    )
    assert cohort.flow.excluded == {
        "not met: before 2010": 2,
        "unknown whether met: before 2010": 1,
        "not met: site A": 1,
        "not met: adult": 0,
    }
    assert (cohort.flow.total, cohort.flow.remaining, cohort.ids().tolist()) == (5, 1, ["5"])
    assert "nobody is left of 1 rows: not met: old (1)" in error({"age": [5]}, include={"old": "age > 50"})


def test_a_fault_in_a_row_that_a_rule_removes_does_not_stop_the_study():
    data = {"age": [50, 999, 60], "density": ["a", "a", "e"], "ok": ["y", "y", None]}
    cohort = load(data, {"age": AGE, "density": DENSITY}, include={"plausible": "age < 120", "ok": "ok"})
    assert cohort.size == 1
    assert listed(cohort.numbers("age")) == [50]


def test_a_cell_that_a_rule_cannot_read_is_a_fault_and_no_exclusion():
    assert "found '2O05' on row 3" in error(
        {"year": ["2001", "2002", "2O05"]}, include={"early": "year < 2010"}
    )
    assert "no level 'Olso'" in error({"site": ["Oslo"]}, include={"a": "site != 'Olso'"})
    assert "gives a category" in error({"site": ["Oslo"]}, include={"a": "site"})
