"""Plugins as their users meet them: installed, and found by a new process."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import riskbench
from tests.installing import install_environment

EXAMPLE = Path(__file__).parents[1] / "examples" / "plugin"
STUDY = """
data: cohort.jsonl
outcome: {time: time, status: status, event: [1], censored: [0]}
horizons: [5]
models: {bcsc: {model: bcsc-bbd, miscalibrated: true}, points: {model: points-example, miscalibrated: true}}
inputs: {race: {value: white}}
unknown: [relatives_breast, biopsies, biopsy_result]
metrics: [auc, discrimination_slope]
"""
CONFORMANCE = """
from pathlib import Path
from riskbench.testing import check_metric, check_model, check_reader
from riskbench_points.metric import DISCRIMINATION_SLOPE
from riskbench_points.reader import JsonLines
check_model("points-example")
check_metric(DISCRIMINATION_SLOPE)
check_reader(JsonLines(), Path("cohort.jsonl"))
"""
ENGINE = """from riskbench import Model
class Flat(Model):
    engine = "flat"
    numbers_type = float
    def compute(self, data, horizons, kind):
        return None
@hookimpl
def riskbench_engines(): return [Flat]
"""
SPEC = """
{name: flat, title: Flat, engine: flat, citation: None, outcome: flu, kind: net, numbers: 0.1,
 inputs: {age: {unknown: refuse}}}
"""
READER = """
class Reader:
    name = "greedy"
    def accepts(self, path): return {accepts}
    def read(self, paths, settings): return {read}
@hookimpl
def riskbench_readers(): return [Reader()]
"""
COMMAND = "from riskbench.cli import main; main()"


def python(folder, *arguments):
    environment = install_environment(folder / "site")
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )


def add_plugin(folder, source):
    (folder / "site/odd-1.dist-info").mkdir(parents=True)
    (folder / "site/odd-1.dist-info/METADATA").write_text("Name: odd\nVersion: 1\n")
    (folder / "site/odd-1.dist-info/entry_points.txt").write_text("[riskbench]\ngail = odd_plugin\n")
    (folder / "site/odd_plugin.py").write_text(f"from riskbench import hookimpl\n{source}")


def test_the_example_plugin_installs_and_is_evaluated_beside_a_built_in(tmp_path):
    installed = python(tmp_path, "-m", "pip", "install", str(EXAMPLE))
    assert installed.returncode == 0, installed.stderr
    cohort = pd.DataFrame(
        {"age": [40, 45, 60, 65] * 5, "density": list("acbd") * 5, "time": [6, 6, 6, 2] * 5}
    )
    cohort.assign(status=(cohort.time < 5) * 1).to_json(
        tmp_path / "cohort.jsonl", orient="records", lines=True
    )
    (tmp_path / "study.yaml").write_text(STUDY)
    done = python(tmp_path, "-c", CONFORMANCE + COMMAND, "evaluate", "study.yaml", "--out", "out")
    assert done.returncode == 0, done.stderr

    table = pd.read_csv(tmp_path / "out/results.csv").query("metric == 'discrimination_slope'")
    risks = 1 - pd.Series([1.1, 1.8, 2.6, 4.0]).mul(-5 / 1000).rpow(2.718281828459045)
    own = table[table.reference.isna()].set_index("model").estimate
    assert own["points"] == pytest.approx(risks[3] - risks[:3].mean())
    assert table[table.reference == "bcsc"].estimate.item() == pytest.approx(own["points"] - own["bcsc"])


@pytest.mark.parametrize(
    "source",
    [
        "import nothing_here",
        "@hookimpl\ndef riskbench_spects(): ...",
        "@hookimpl\ndef riskbench_specs(): 1 / 0",
        "@hookimpl\ndef riskbench_specs(): return ['absent']",
        "def riskbench_specs(): ...",
        "raise SystemExit('needs R')",
    ],
    ids=["import", "misspelt hook", "hook", "absent folder", "unmarked hook", "exit"],
)
def test_a_broken_plugin_is_named_and_the_rest_work(tmp_path, source):
    add_plugin(tmp_path, source)
    done = python(tmp_path, "-c", COMMAND, "models")
    assert done.returncode == 0
    assert "odd_plugin" in done.stderr
    assert "bcsc-bbd" in done.stdout
    assert "gail" in done.stdout


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"engine =": "name ="}, "plugin odd_plugin, Flat was left out: it has no engine"),
        ({"numbers_type": "numbers_class"}, "Flat was left out: it has no numbers_type"),
        ({"def compute": "def calculate"}, "Flat was left out: it has no compute"),
        ({"return None": "return self.slope"}, "odd_plugin.py, line 7: AttributeError"),
        ({"return None": "return None\n    def __init__(self, *_): ..."}, "'Flat' object has no attribute"),
        ({}, "the engine 'flat' failed: its compute returned a NoneType"),
    ],
    ids=["name", "numbers", "compute", "its own", "no super", "no result"],
)
def test_an_engine_that_lacks_an_attribute_is_named(tmp_path, changes, message):
    source = ENGINE
    for old, new in changes.items():
        source = source.replace(old, new)
    add_plugin(tmp_path, source)
    (tmp_path / "flat.yaml").write_text(SPEC)
    (tmp_path / "women.csv").write_text("age\n50\n")
    done = python(tmp_path, "-c", COMMAND, "predict", "flat.yaml", "women.csv")
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("accepts", "read", "exit_code"), [("True", "1 / 0", 1), ("True", "None", 1), ("1 / 0", "None", 0)]
)
def test_a_reader_that_fails_is_named(tmp_path, accepts, read, exit_code):
    add_plugin(tmp_path, READER.format(accepts=accepts, read=read))
    (tmp_path / "women.csv").write_text("age,race,density\n50,white,b\n")
    (tmp_path / "map.yaml").write_text("unknown: [relatives_breast, biopsies, biopsy_result]")
    done = python(tmp_path, "-c", COMMAND, "predict", "bcsc-bbd", "women.csv", "--map", "map.yaml")
    assert (done.returncode, "Traceback" in done.stderr) == (exit_code, False)
    assert "greedy" in done.stderr


@pytest.mark.parametrize("argument", ["--help", "models"])
def test_the_command_line_starts_without_heavy_libraries(tmp_path, argument):
    imported = python(tmp_path, "-X", "importtime", "-c", COMMAND, argument).stderr
    assert "click" in imported
    assert [name for name in ("numpy", "pandas", "matplotlib") if name in imported] == []


def test_every_public_name_exists():
    assert all(getattr(riskbench, name) is not None for name in riskbench.__all__)
