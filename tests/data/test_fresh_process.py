"""Each reader from the command line, where no test has imported a library for it."""

import subprocess
import sys

import pandas as pd


def test_parquet_is_read_by_the_command(tmp_path):
    pd.DataFrame({"id": [1, 2], "age": [50, 60]}).to_parquet(tmp_path / "a.parquet")
    command = [sys.executable, "-c", "from riskbench.cli import run; run()", "new", "study", "a.parquet"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "The file has 2 rows" in done.stdout, done.stderr
