"""Every built-in reader. Some tests use a fresh process, where no test has imported a library for it."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from riskbench import registry
from riskbench.testing import check_reader
from tests.data.building import listed, load
from tests.data.clean import FRAME, assert_clean

WRITERS = {
    "a.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "a.TSV": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "a.parquet": lambda frame, path: frame.set_index("id").astype({"risk": "float32"}).to_parquet(path),
    "a.dta": lambda frame, path: frame.astype({"risk": "float32"}).to_stata(
        path, write_index=False, version=118
    ),
    "a.sav": lambda frame, path: pyreadstat.write_sav(frame, str(path)),
    "a.xpt": lambda frame, path: pyreadstat.write_xport(frame, str(path)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_reads_as_the_csv_does_and_conforms(tmp_path, name):
    WRITERS[name](FRAME, path := tmp_path / name)
    assert_clean(path)
    check_reader(next(reader for reader in registry.readers().values() if reader.accepts(path)), path)


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_keeps_its_dates(tmp_path, name):
    days = {"entry": ["2000-03-01", "2001-01-01"], "ill": ["2000-03-11", None], "seen": [None, "2001-01-03"]}
    frame = FRAME[:2].assign(**{column: pd.to_datetime(values) for column, values in days.items()})
    WRITERS[name](frame, tmp_path / name)
    outcome = load(
        tmp_path / name, outcome={"dates": {"entry": "entry", "event": "ill", "censored": "seen"}}
    ).outcome
    assert outcome.time.tolist() == [10 / 365.25, 2 / 365.25]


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
