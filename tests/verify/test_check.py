import pytest

from riskbench.spec.catalogue import catalogue
from riskbench.verify.check import check_spec
from riskbench.verify.coverage import unreached
from tests.specs import write_spec


@pytest.mark.parametrize("name", catalogue())
def test_every_bundled_model_passes(name):
    assert check_spec(name, reach=False).failures == ()


def test_numbers_that_no_example_reaches_are_listed(tmp_path):
    # The example has density c at age 50 and 5 years: 1 - 0.9 ** 2 = 0.19.
    verdict = check_spec(write_spec(tmp_path))
    assert verdict.examples == {"outside": 1, "snapshot": 0}
    assert {".".join(where): by for where, by in verdict.reach.items()} == {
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
    assert set(verdict.reach.values()) == {"snapshot", "nothing"}


def test_cells_of_a_table_are_reached_one_by_one(tmp_path):
    (tmp_path / "snps.csv").write_text("snp,frequency,effect\nrs1,0.2,1.3\nrs2,0.3,1.1\n")
    counts = "{type: count, range: [0, 2], unknown: refuse}"
    path = write_spec(tmp_path, "    terms:", "    snps: snps.csv\n    terms:")
    text = path.read_text().replace("inputs:\n", f"inputs:\n  rs1: {counts}\n  rs2: {counts}\n")
    path.write_text(text.replace("density: c}", "density: c, rs1: 1, rs2: 0}").replace("0.190", "0.240"))
    reach = check_spec(path).reach
    assert [reach["snps.csv", "effect", "lines", line] for line in (2, 3)] == ["outside", "nothing"]


@pytest.mark.parametrize(
    ("old", "new", "failure"),
    [
        ("c: 2,", "c: 2.01,", "line 26, examples[1]: expected 0.19 ± 0.0005, found 0.1908"),
        (
            "1.5 (1.4",
            "1.3 (1.4",
            "line 18, numbers.effects.terms.age.effect: in 1.3 (1.4 to 1.6), the estimate is",
        ),
        ("horizon: 5", "options: {x: 1}", "line 26, examples[1].options: small: there is no option 'x'"),
        ("0.190", "19.0", "for a percentage, write `unit: percent`"),
        ("{age: 50,", "{age: 30,", "found nothing (the model requires: aged 40 or more)"),
        ("{age: 50,", "{agee: 50,", "agee is not an input"),
        ("density: c}", "density: e}", "line 26"),
        ("age: {unknown", "age: {monotone: decreasing, unknown", "not decreasing in age"),
    ],
)
def test_slips_are_caught(tmp_path, old, new, failure):
    assert failure in "\n".join(check_spec(write_spec(tmp_path, old, new)).failures)


def test_the_printed_digits_set_the_tolerance(tmp_path):
    path = write_spec(tmp_path, "c: 2,", "c: 2.01,")
    path.write_text(path.read_text().replace("0.190", "0.19"))
    assert check_spec(path, reach=False).failures == ()


def test_an_example_can_be_a_ratio_of_two_people(tmp_path):
    ratio = "versus: {age: 40, density: a}, expect: 6.00"
    assert check_spec(write_spec(tmp_path, "horizon: 5, expect: 0.190", ratio), reach=False).failures == ()


def test_the_command_fails_loudly_and_prints_the_table_back(cli, tmp_path):
    write_spec(tmp_path, "c: 2,", "c: 2.50,")
    assert "small.yaml: FAILED" in cli("check", "small.yaml", exit_code=1)
    table = cli("check", "small.yaml", "--table")
    assert "effects: invented (assumed)" in table
    assert "2.50" in table
    assert "1.5 (1.4 to 1.6)" in table


def test_ages_and_units_are_not_counted_as_numbers():
    reach = check_spec("bcsc-biopsy").reach
    assert not {"per", "degree", "from_age", "to_age"} & {key for address in reach for key in address}
    assert reach["incidence", "table", "alpha", "rows", 1] == "outside"
    assert reach["density.csv", "share", "lines", 3] == "nothing"


def test_a_survival_that_cannot_rise_by_a_tenth_is_still_searched(tmp_path):
    path = write_spec(tmp_path, "10: 0.8", "10: 0.899, 15: 0.898")
    assert check_spec(path).reach["baseline", "survival", "10"] == "nothing"


def test_what_is_not_reached_is_listed_in_groups():
    reach = {("rates.csv", "rate", "lines", line): "nothing" for line in (2, 3, 4, 9)}
    reach |= {("rates.csv", "rate", "lines", 5): "outside", ("terms", "age"): "snapshot"}
    reach |= dict.fromkeys([("terms", "bmi"), ("population", "no"), ("population", "yes")], "nothing")
    assert list(unreached(reach)) == ["population (all 2)", "rates.csv > rate > lines: 2-4, 9", "terms: bmi"]


def test_a_forgotten_term_is_pointed_out(cli, tmp_path):
    write_spec(tmp_path, "inputs:", "inputs:\n  bmi: {unknown: refuse}")
    assert "nothing reads the input bmi" in cli("check", "small.yaml")


def test_a_model_without_inputs_has_examples_too(tmp_path):
    (tmp_path / "flat.yaml").write_text(
        "{name: flat, title: t, engine: logistic, citation: c, outcome: o, kind: probability,"
        " numbers: {effects: {source: s, status: assumed, scale: ratio, intercept: 0.25}},"
        " examples: {source: s, origin: outside, expect: 0.200}}"
    )
    assert check_spec(tmp_path / "flat.yaml").reach == {("effects", "intercept"): "outside"}


def test_an_estimate_in_a_table_must_lie_in_its_interval_too(tmp_path):
    (tmp_path / "snps.csv").write_text("snp,frequency,effect\nrs1,0.2,1.01 (1.05 to 1.15)\n")
    failures = check_spec(write_spec(tmp_path, "    terms:", "    snps: snps.csv\n    terms:")).failures
    assert "snps.csv, line 2: in 1.01 (1.05 to 1.15), the estimate is outside" in failures[0]


def test_every_number_of_a_formula_counts(tmp_path):
    table = "numbers:\n  derived:\n    rs1 risk: 2.0 if density == 'c' else 3e0 if age > 0 else .5\n"
    path = write_spec(tmp_path, "numbers:\n", table)
    levels = "density:\n        levels: {a: 0.5, b: reference, c: 2, d: 3}"
    path.write_text(path.read_text().replace(levels, "density: {of: log(`rs1 risk`), effect: 2.71828}"))
    reach = check_spec(path).reach
    assert {address[-1]: by for address, by in reach.items() if address[0] == "derived"} == {
        "2.0 (no. 1)": "outside",
        "3e0 (no. 2)": "nothing",
        "0 (no. 3)": "nothing",
        ".5 (no. 4)": "nothing",
    }


@pytest.mark.parametrize(
    ("declared", "rule"),
    [
        ("type: number", "130 <= x <= 320"),
        ("type: number", "-4 < x < -2.5"),
        ("type: number", "3 < x * 0.02586 < 8"),
        ("type: number, range: [0, 1000000]", "199 <= x <= 201"),
        ("type: count", "x >= 150"),
    ],
)
def test_people_are_found_for_any_scope(tmp_path, declared, rule):
    path = write_spec(
        tmp_path, "inputs:\n", f"  narrow: {rule}\ninputs:\n  x: {{{declared}, unknown: refuse}}\n"
    )
    value = -3 if "-" in rule else 200
    path.write_text(path.read_text().replace("{age: 50,", f"{{age: 50, x: {value},"))
    assert check_spec(path, reach=False).failures == ()
