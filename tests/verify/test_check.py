import pytest

from riskbench.spec.catalogue import catalogue
from riskbench.verify.check import check_spec
from tests.specs import write_spec


@pytest.mark.parametrize("name", catalogue())
def test_every_bundled_model_passes(name):
    assert check_spec(name, coverage=False).failures == ()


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
def test_typing_mistakes_are_caught(tmp_path, old, new, failure):
    assert failure in "\n".join(check_spec(write_spec(tmp_path, old, new)).failures)


def test_the_command_fails_loudly_and_prints_the_table_back(cli, tmp_path):
    write_spec(tmp_path, "c: 2,", "c: 2.50,")
    assert "small.yaml: FAILED" in cli("check", "small.yaml", exit_code=1)
    table = cli("check", "small.yaml", "--table")
    assert "effects: invented (assumed)" in table
    assert "2.50" in table
    assert "1.5 (1.4 to 1.6)" in table


def test_a_forgotten_term_is_pointed_out(cli, tmp_path):
    write_spec(tmp_path, "inputs:", "inputs:\n  bmi: {unknown: refuse}")
    assert "nothing reads the input bmi" in cli("check", "small.yaml")


def test_an_estimate_in_a_table_must_lie_in_its_interval_too(tmp_path):
    (tmp_path / "snps.csv").write_text("snp,frequency,effect\nrs1,0.2,1.01 (1.05 to 1.15)\n")
    failures = check_spec(write_spec(tmp_path, "    terms:", "    snps: snps.csv\n    terms:")).failures
    assert "snps.csv, line 2: in 1.01 (1.05 to 1.15), the estimate is outside" in failures[0]
