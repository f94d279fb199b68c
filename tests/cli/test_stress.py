"""Degenerate data and input past the limits, from the command line: an answer or a clear error."""

import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

STUDY = """
data: cohort.csv
id: id
outcome: {time: time, status: status, event: [1], competing: [2], censored: [0]}
horizons: [5]
models: {a: {column: a}, b: {column: b}}
cuts: [0.3]
"""
COMMAND = [sys.executable, "-c", "from riskbench.cli import main; main()"]


@pytest.fixture
def cohort(tmp_path):
    (tmp_path / "study.yaml").write_text(STUDY)
    random = np.random.default_rng(1)
    columns = {"time": random.uniform(0, 10, 40), "status": random.integers(0, 3, 40)}
    return pd.DataFrame({"id": range(40), **columns, "a": random.random(40), "b": random.random(40)})


@pytest.mark.parametrize(
    ("change", "empty"),
    [
        (lambda frame: frame[:1].assign(time=6), "auc"),
        (lambda frame: frame.assign(status=0), "eo_ratio"),
        (lambda frame: frame.assign(status=1, time=5), "auc"),
        (lambda frame: frame.assign(a=0.2, b=0.2), "calibration_slope"),
        (lambda frame: frame.assign(a=frame.id % 2, b=frame.id % 3 // 2), "calibration_slope"),
    ],
    ids=["one row", "no events", "all events", "constant risks", "risks of 0 and 1"],
)
def test_degenerate_data_give_a_report_with_reasons(cli, cohort, change, empty):
    change(cohort).to_csv("cohort.csv", index=False)
    cli("evaluate", "study.yaml", "--out", "out")
    table = pd.read_csv("out/results.csv")
    assert table[table.estimate.isna()].note.notna().all()
    assert table[table.metric == empty].estimate.isna().all()
    assert table[table.metric == "brier"].estimate.notna().all()
    assert not np.isinf(table[["estimate", "se"]]).any().any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: pd.DataFrame(), "cohort.csv"),
        (lambda frame: frame[:0], "no rows"),
        (lambda frame: frame.assign(a=np.inf), "inf"),
        (lambda frame: frame.assign(time=np.inf), "inf"),
        (lambda frame: frame.assign(time=-1), "-1"),
        (lambda frame: frame.assign(id=7), "repeat"),
        (lambda frame: frame.assign(time=1), "horizon"),
    ],
    ids=["empty", "header alone", "infinite risk", "infinite time", "negative time", "repeated ids", "short"],
)
def test_unusable_data_give_a_message_and_write_nothing(cli, cohort, change, message):
    change(cohort).to_csv("cohort.csv", index=False)
    assert message in cli("evaluate", "study.yaml", "--out", "out", exit_code=1)
    assert not Path("out").exists()


def capped(limit, size, *arguments):
    """Run the command in a process with one resource limit."""
    resource = pytest.importorskip("resource")

    def cap():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(getattr(resource, limit), (size, size))

    return subprocess.run([*COMMAND, *arguments], preexec_fn=cap, capture_output=True, text=True, timeout=120)


def test_a_disk_that_fills_leaves_earlier_results_whole(cli, cohort):
    cohort.to_csv("cohort.csv", index=False)
    cli("evaluate", "study.yaml", "--out", "out")
    before = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    cohort[:30].to_csv("cohort.csv", index=False)
    done = capped("RLIMIT_FSIZE", 20_000, "evaluate", "study.yaml", "--out", "out")
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()} == before


def test_an_alias_bomb_is_refused_within_little_memory(cli):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9}]\n" for i in range(1, 25))
    Path("bomb.yaml").write_text(bomb)
    done = capped("RLIMIT_DATA", 1_000_000_000, "models", "bomb.yaml")
    assert (done.returncode, "with aliases expanded" in done.stderr) == (1, True)


def test_ctrl_c_ends_a_run_with_no_traceback_and_no_output(cli, cohort, monkeypatch):
    cohort.to_csv("cohort.csv", index=False)
    monkeypatch.setattr(
        "riskbench.study.evaluate.estimates", lambda *_, **__: signal.raise_signal(signal.SIGINT)
    )
    assert "Aborted" in cli("evaluate", "study.yaml", "--out", "out", exit_code=1)
    assert not Path("out").exists()
