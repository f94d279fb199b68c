"""The commands as a new user meets them."""

from pathlib import Path

import pandas as pd
import pytest

from riskbench.spec.catalogue import catalogue


def test_the_demo_compares_the_models_and_its_study_file_gives_the_same_bytes_again(cli, tmp_path):
    assert "Simulated" in cli("demo", "--out", "demo")
    assert pd.read_csv("demo/results.csv").model.nunique() == 3
    for folder in ("demo", "demo/ovarian"):
        assert "simulated" in Path(folder, "report.html").read_text("utf-8").lower()
    cli("evaluate", "demo/study.yaml", "--out", "again", "--workers", 3)
    for path in Path("again").rglob("*.*"):
        assert path.read_bytes() == Path("demo", *path.parts[1:]).read_bytes(), path


def test_models_lists_every_model_and_shows_its_card(cli):
    listed = [line.split()[0] for line in cli("models").splitlines()]
    assert listed[1:] == list(catalogue())
    card = " ".join(cli("models", "bcsc-bbd").split())
    assert "reconstruction" in card
    assert "examples from outside, and 0 snapshots" in card
    assert "did you mean 'gail'" in cli("models", "gale", exit_code=1)


def test_a_new_spec_passes_as_it_stands_and_an_edited_one_is_kept(cli):
    cli("new", "spec", "mine")
    assert "mine: passed" in cli("check", "mine.yaml")
    Path("mine.yaml").write_text("edited")
    assert "has been edited" in cli("new", "spec", "mine", exit_code=1)
    assert Path("mine.yaml").read_text() == "edited"


def test_a_name_cannot_be_a_path(cli):
    assert "installed already" in cli("new", "plugin", "gail", exit_code=1)
    assert "use letters, digits and hyphens" in cli("new", "plugin", "../elsewhere", exit_code=2)


def test_simulating_never_replaces_a_cohort(cli):
    Path("cohort.csv").write_text("mine")
    assert "no record of writing it" in cli("simulate", "bcsc", "--size", 10, "--out", ".", exit_code=1)
    assert [path.name for path in Path().iterdir()] == ["cohort.csv"]


@pytest.mark.parametrize("setting", ["population", "country=uk"])
def test_a_bad_setting_is_explained(cli, setting):
    Path("women.csv").write_text("age\n50\n")
    message = cli("predict", "gail", "women.csv", "--set", setting, exit_code=1 if "=" in setting else 2)
    assert "KEY=VALUE" in message or "no option 'country'" in message
