from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskbench import Simulator, registry


def test_the_demo_compares_the_models_and_its_study_file_gives_the_same_bytes_again(cli, tmp_path):
    assert "Simulated" in cli("demo", "--out", "demo")
    assert pd.read_csv("demo/results.csv").model.nunique() == 3
    for folder in ("demo", "demo/ovarian"):
        assert "simulated" in Path(folder, "report.html").read_text("utf-8").lower()
    cli("evaluate", "demo/study.yaml", "--out", "again", "--workers", 3)
    for path in Path("again").rglob("*.*"):
        assert path.read_bytes() == Path("demo", *path.parts[1:]).read_bytes(), path


STUDY = """
data: cohort.csv
simulated: true
outcome: {status: fell, event: [1], censored: [0]}
models: {ward: {column: risk}}
metrics: [observed]
"""


def falls(size, seed):
    return pd.DataFrame({"fell": (np.arange(size) % 4 == 0) * 1, "risk": np.linspace(0.1, 0.4, size)})


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Replaces the registered simulators by a cohort of falls under each name, with that `demo_folder`."""
    (study := tmp_path / "falls.yaml").write_text(STUDY)

    def register(**folders):
        found = {
            name: Simulator(name, "Falls", 200, falls, study, folder) for name, folder in folders.items()
        }
        monkeypatch.setattr(registry, "simulators", lambda: found)

    return register


def test_the_demo_runs_the_cohorts_that_plugins_offer_for_it(cli, install):
    install(falls="ward", private=None)
    assert str(Path("demo/ward/study.yaml")) in cli("demo")
    assert [path.name for path in Path("demo").iterdir()] == ["ward"]
    [row] = pd.read_csv("demo/ward/results.csv").itertuples()
    assert (row.estimate, row.n) == (0.25, 200)


@pytest.mark.parametrize(
    ("folders", "message"),
    [({"a": None}, "no installed plugin has"), ({"a": "x", "b": "y", "c": "x"}, "cohorts a, c must have")],
)
def test_a_demo_without_cohorts_or_with_two_in_one_folder_is_refused(cli, install, folders, message):
    install(**folders)
    assert message in cli("demo", exit_code=1)
    assert not Path("demo").exists()
