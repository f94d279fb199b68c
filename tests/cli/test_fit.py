import hashlib
import shutil
from pathlib import Path

import pytest
import yaml

from riskbench.spec.loading import load_spec
from tests.fit.cohorts import clinic, regression


@pytest.fixture
def fit_file(cli):
    clinic(300).to_csv("cohort.csv", index=False)
    Path("fit.yaml").write_text(yaml.safe_dump(regression("cox", data="cohort.csv")))


def test_the_spec_records_its_data_and_passes_check_elsewhere(cli, fit_file):
    assert "stage[III]" in cli("fit", "fit.yaml", "--out", "local.yaml")
    first = Path("local.yaml").read_bytes()
    cli("fit", "fit.yaml", "--out", "local.yaml")
    assert Path("local.yaml").read_bytes() == first
    assert Path("local-fit/coefficients.csv").exists()
    Path("other").mkdir()
    spec = load_spec(shutil.move("local.yaml", "other"))
    assert spec.fitted.data_sha256 == hashlib.sha256(Path("cohort.csv").read_bytes()).hexdigest()
    people = {(example.inputs["marker"], example.inputs["stage"]) for example in spec.examples}
    assert len(people) == 6
    cli("check", "other/local.yaml")


def test_validation_gives_a_report(cli, fit_file):
    with Path("fit.yaml").open("a") as file:
        file.write("validation: {folds: 2, horizons: [5], metrics: [auc]}")
    cli("fit", "fit.yaml", "--out", "local.yaml", "--tables", "found", "--workers", 2)
    assert "2-fold cross-validation" in Path("found/validation/report.html").read_text()


def test_an_input_is_never_written_over(cli, fit_file):
    assert "would be overwritten" in cli("fit", "fit.yaml", "--out", "fit.yaml", exit_code=1)
    shutil.copy("cohort.csv", "rows.csv")
    arguments = ("--out", "local.yaml", "--data", "rows.csv", "--tables", ".")
    assert "would be overwritten" in cli("fit", "fit.yaml", *arguments, exit_code=1)
    assert not Path("local.yaml").exists()


def test_a_failed_fit_writes_nothing(cli, fit_file):
    clinic(300).assign(status=0).to_csv("none.csv", index=False)
    assert "no events" in cli("fit", "fit.yaml", "--out", "local.yaml", "--data", "none.csv", exit_code=1)
    assert not [*Path().glob("local*")]
