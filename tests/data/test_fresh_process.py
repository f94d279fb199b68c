"""Each reader in a process of its own, where no test has imported a library for it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.data.building import listed, load

SAMPLES = Path(__file__).parent / "samples"
COHORTS = sorted(path.name for path in SAMPLES.glob("cohort.*"))


@pytest.mark.parametrize("suffix", ["parquet", "xlsx", "dta", "rds"])
def test_the_command_reads_the_file(tmp_path, suffix):
    command = [sys.executable, "-c", "from riskbench.cli import run; run()", "new", "study"]
    done = subprocess.run([*command, SAMPLES / f"cohort.{suffix}"], cwd=tmp_path, capture_output=True)
    assert b"The file has 6 rows" in done.stdout, done.stderr
    assert b"The columns of dates are entry, cancer, seen." in done.stdout


@pytest.mark.parametrize("name", COHORTS)
def test_every_format_holds_the_same_cohort(name):
    def contents(name):
        outcome = {"dates": {"entry": "entry", "event": "cancer", "censored": "seen"}}
        cohort = load(SAMPLES / name, id="id", outcome=outcome)
        columns = [listed(cohort.column(column)) for column in ("age", "race", "risk", "town")]
        return cohort.ids().tolist(), cohort.outcome.time.tolist(), cohort.outcome.status.tolist(), columns

    assert contents(name) == contents("cohort.csv")
