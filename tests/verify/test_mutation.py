from riskbench.verify.check import check_spec
from riskbench.verify.mutation import uncovered
from tests.specs import write_spec


def test_numbers_that_no_example_reaches_are_listed(tmp_path):
    # The example has density c at age 50 and 5 years: 1 - 0.9 ** 2 = 0.19.
    verdict = check_spec(write_spec(tmp_path))
    assert verdict.examples == {"outside": 1, "snapshot": 0}
    assert {".".join(where): by for where, by in verdict.coverage.items()} == {
        "effects.terms.age.of.50 (no. 1)": "outside",
        "effects.terms.age.of.10 (no. 2)": "nothing",
        "effects.terms.age.effect": "nothing",
        "effects.terms.density.levels.a": "nothing",
        "effects.terms.density.levels.c": "outside",
        "effects.terms.density.levels.d": "nothing",
        "baseline.survival.5": "outside",
        "baseline.survival.10": "nothing",
    }


def test_a_snapshot_is_kept_apart(tmp_path):
    verdict = check_spec(write_spec(tmp_path, "origin: outside", "origin: snapshot"))
    assert verdict.examples == {"outside": 0, "snapshot": 1}
    assert set(verdict.coverage.values()) == {"snapshot", "nothing"}


def test_cells_of_a_table_are_reached_one_by_one(tmp_path):
    (tmp_path / "snps.csv").write_text("snp,frequency,effect\nrs1,0.2,1.3\nrs2,0.3,1.1\n")
    counts = "{type: count, range: [0, 2], unknown: refuse}"
    path = write_spec(tmp_path, "    terms:", "    snps: snps.csv\n    terms:")
    text = path.read_text().replace("inputs:\n", f"inputs:\n  rs1: {counts}\n  rs2: {counts}\n")
    path.write_text(text.replace("density: c}", "density: c, rs1: 1, rs2: 0}").replace("0.190", "0.240"))
    reach = check_spec(path).coverage
    assert [reach["snps.csv", "effect", "lines", line] for line in (2, 3)] == ["outside", "nothing"]


def test_ages_and_units_are_not_counted_as_numbers():
    reach = check_spec("bcsc-biopsy").coverage
    assert not {"per", "degree", "from_age", "to_age"} & {key for address in reach for key in address}
    assert reach["incidence", "table", "alpha", "rows", 1] == "outside"
    assert reach["density.csv", "share", "lines", 3] == "nothing"


def test_a_survival_that_cannot_rise_by_a_tenth_is_still_searched(tmp_path):
    path = write_spec(tmp_path, "10: 0.8", "10: 0.899, 15: 0.898")
    assert check_spec(path).coverage["baseline", "survival", "10"] == "nothing"


def test_what_is_not_reached_is_listed_in_groups():
    reach = {("rates.csv", "rate", "lines", line): "nothing" for line in (2, 3, 4, 9)}
    reach |= {("rates.csv", "rate", "lines", 5): "outside", ("terms", "age"): "snapshot"}
    reach |= dict.fromkeys([("terms", "bmi"), ("population", "no"), ("population", "yes")], "nothing")
    assert list(uncovered(reach)) == ["population (all 2)", "rates.csv > rate > lines: 2-4, 9", "terms: bmi"]


def test_every_number_of_a_formula_counts(tmp_path):
    table = "numbers:\n  derived:\n    rs1 risk: 2.0 if density == 'c' else 3e0 if age > 0 else .5\n"
    path = write_spec(tmp_path, "numbers:\n", table)
    levels = "density:\n        levels: {a: 0.5, b: reference, c: 2, d: 3}"
    path.write_text(path.read_text().replace(levels, "density: {of: log(`rs1 risk`), effect: 2.71828}"))
    reach = check_spec(path).coverage
    assert {address[-1]: by for address, by in reach.items() if address[0] == "derived"} == {
        "2.0 (no. 1)": "outside",
        "3e0 (no. 2)": "nothing",
        "0 (no. 3)": "nothing",
        ".5 (no. 4)": "nothing",
    }
