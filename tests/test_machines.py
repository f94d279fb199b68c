"""Machines that are set up unlike a developer's."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import riskbench_boadicea
from tests.installed.runs import FILES

ROOT = Path(__file__).parents[1]
COMMAND = "from riskbench.cli import run; run()"
STUDY = """
simulate: {cohort: bcsc, size: 2000}
outcome: {time: time, status: status, event: [1], censored: [0, 2]}
horizons: [5]
models: {"模型 ≥ 1": bcsc-bbd, gail: gail}
metrics: [auc, eo_ratio]
"""


def python(script, *arguments, **variables):
    environment = {name: value for name, value in {**os.environ, **variables}.items() if value is not None}
    return subprocess.run([sys.executable, "-c", script, *arguments], env=environment, capture_output=True)


def test_a_read_only_install_with_no_writable_home_scores_pedigrees_and_draws(cli, tmp_path):
    # Files stand where the caches' folders would be, since permissions do not stop an administrator.
    package = tmp_path / "site/riskbench_boadicea"
    shutil.copytree(riskbench_boadicea.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "engine/__pycache__").touch()
    (home := tmp_path / "home").touch()
    variables = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"), str(home))
    variables |= {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": None, "MPLCONFIGDIR": None}
    cli("simulate", "families", "--size", 200, "--out", ".")
    done = python(COMMAND, "evaluate", "study.yaml", "--out", "out", **variables)
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False), done.stderr
    assert "boadicea" in Path("out/results.csv").read_text("utf-8")


def test_a_terminal_in_cp1252_gets_plain_signs_and_escapes(cli):
    Path("study.yaml").write_text(STUDY, "utf-8")
    done = python(COMMAND, "evaluate", "study.yaml", "--out", "résultats-中", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0, done.stderr
    assert r"\u6a21\u578b >= 1" in done.stdout.decode("cp1252")
    assert r"résultats-\u4e2d" in done.stdout.decode("cp1252")
    assert rb"\u2212" not in done.stdout


def test_predictions_sent_down_a_pipe_are_utf8_whatever_its_encoding(cli):
    Path("women.csv").write_text("id,age,race,density\nŁucja,50,white,b\n", "utf-8")
    Path("map.yaml").write_text("{id: id, unknown: [relatives_breast, biopsies, biopsy_result]}")
    arguments = ("predict", "bcsc-bbd", "women.csv", "--map", "map.yaml")
    cli(*arguments, "--out", "risks.csv")
    assert python(COMMAND, *arguments, PYTHONIOENCODING="cp1252").stdout == Path("risks.csv").read_bytes()


def test_without_polyagamma_only_clydes_method_asks_for_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "polyagamma", None)
    assert "its extra [clyde]" in cli("fit", FILES / "clyde.yaml", "--out", "model.yaml", exit_code=1)
    assert "eoc: passed" in cli("check", "eoc", "--quick")


@pytest.mark.parametrize(
    "pattern",
    [
        r"set_option|option_context|pd\.options\b|rc_context\(|rcParams\[.*\] =",
        r"""(astype\(|dtype ?==? ?)["']str["']""",
    ],
    ids=["a global setting, which other threads would see", "'str', which is not TEXT in pandas 2.3"],
)
def test_the_source_never_uses(pattern):
    sources = [path for folder in ("framework", "plugins") for path in (ROOT / folder).rglob("*.py")]
    assert [path.name for path in sources if re.search(pattern, path.read_text("utf-8"))] == []
