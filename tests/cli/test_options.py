"""What every command that writes does about the place it is given, and the files that are there."""

import shutil
from pathlib import Path

import pytest

from riskbench.cli import main
from riskbench.cli.options import OutPath
from riskbench.study import evaluate as evaluator
from tests.installed.runs import COMMANDS, FILES, leaves

WRITING = {line: output for line, output in COMMANDS.items() if output}
PREDICT = ("predict", "bcsc-bbd", "women.csv", "--map", "map.yaml", "--out", "risks.csv")


@pytest.fixture
def women(cli):
    Path("women.csv").write_text("age,race,density\n50,white,b\n20,white,b\n")
    Path("map.yaml").write_text("unknown: [relatives_breast, biopsies, biopsy_result]")


def test_every_command_with_an_out_checks_it_and_has_force():
    for name, command in leaves(main).items():
        options = {option.name: option for option in command.params}
        if "out" in options:
            assert isinstance(options["out"].type, OutPath), name
            assert "force" in options, name


def test_every_command_keeps_an_edited_output_unless_forced(cli):
    shutil.copytree(FILES, ".", dirs_exist_ok=True)
    for line, output in WRITING.items():
        if line.startswith(("demo", "fit clyde")):  # slow, and made of the others
            continue
        Path(output).parent.mkdir(parents=True, exist_ok=True)
        Path(output).write_text("mine")
        assert str(Path(output)) in cli(*line.split(), exit_code=1), line
        assert Path(output).read_text() == "mine", line
        cli(*line.split(), "--force")
        assert Path(output).read_text("utf-8") != "mine", line


def test_running_again_on_other_data_needs_nothing(cli):
    for seed in (1, 2):
        cli("simulate", "bcsc", "--size", 1500, "--seed", seed, "--out", "here")
        cli("predict", "gail", "here/cohort.csv", "--out", "here/risks.csv")
        cli("evaluate", "here/study.yaml", "--out", "here")
    cli("simulate", "bcsc", "--size", 1500, "--seed", 2, "--out", "fresh")
    assert Path("here/cohort.csv").read_bytes() == Path("fresh/cohort.csv").read_bytes()


@pytest.mark.parametrize(
    ("old", "exit_code"),
    [
        (b"id,risk_10,reason,note\n1,0.0164,,\n2,,too young,\n", 0),
        (b"id,score,stratum,reason,note\n1,-0.3,under 50,,\n", 0),
        (b"id,risk_10,reason,note\r\n1,0.0164,,\r\n", 1),
        (b"id,risk_10,reason,note,called\n1,0.0164,,,yes\n", 1),
        (b"id,risk_10,reason,note\n1,0.0164,,\nchecked by me\n", 1),
        (b"id,reason,note\n1,moved away,\n", 1),
    ],
    ids=["risks", "scores", "saved again", "a column added", "a remark added", "no risks"],
)
def test_predictions_without_a_checksum_are_known_by_their_form(cli, women, old, exit_code):
    Path("risks.csv").write_bytes(old)
    cli(*PREDICT, exit_code=exit_code)
    assert (Path("risks.csv").read_bytes() == old) == bool(exit_code)


def test_an_edited_number_is_kept_though_the_form_is_the_same(cli, women):
    cli(*PREDICT)
    Path("risks.csv").write_bytes(Path("risks.csv").read_bytes().replace(b",0.0", b",0.1"))
    assert "has been edited" in cli(*PREDICT, exit_code=1)


@pytest.mark.parametrize("name", ["women.csv", "map.yaml"])
def test_force_never_replaces_an_input(cli, women, name):
    assert "is an input" in cli(*PREDICT[:-1], name, "--force", exit_code=1)


@pytest.mark.parametrize("out", ["study.yaml/results", "x" * 300, "taken", "open"], ids=lambda out: out[:20])
def test_an_unusable_out_is_named_before_the_work(cli, monkeypatch, out):
    Path("study.yaml").touch()
    Path("taken/results.csv").mkdir(parents=True)
    Path("open").mkdir()
    Path("open/results.csv").touch()
    opened = Path.open

    def as_with_excel(path, mode="r", *others, **named):
        if path == Path("open/results.csv") and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return opened(path, mode, *others, **named)

    monkeypatch.setattr(Path, "open", as_with_excel)
    monkeypatch.setattr(evaluator, "evaluate", lambda *_: pytest.fail("the work was begun"))
    assert str(Path(out)) in cli("evaluate", "study.yaml", "--out", out, "--force", exit_code=1)


def test_a_folder_that_cannot_be_written_is_named_before_the_work(cli, monkeypatch):
    Path("fit.yaml").touch()

    def read_only(path):
        raise OSError(30, "Read-only file system", str(path))

    monkeypatch.setattr(Path, "touch", read_only)
    message = cli("fit", "fit.yaml", "--out", "model.yaml", exit_code=1)
    assert "model.yaml cannot be used for output" in message
    assert "Read-only file system" in message
