"""Runs the manual: each page's titled blocks become files, and its `console` commands run in order."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.installing import install_environment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text("utf-8")], ids=name_of
)
def test_commands_run(page, cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    text = page.read_text("utf-8")
    # A plugin is found only by a new process; every other page runs in this one, which is much quicker.
    installs = "$ pip install" in text
    environment = install_environment(tmp_path / "site")
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    for language, title, body in BLOCK.findall(text):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(body, "utf-8")
        for command in (
            re.findall(r"^\$ (.*)", body.replace("\\\n", ""), re.MULTILINE) if language == "console" else ()
        ):
            program, *arguments = shlex.split(command, comments=True)
            if program == "riskbench" and not installs and not {"|", ">", "||"} & set(arguments):
                cli(*arguments)
            else:
                done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
                assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_the_pages_of_the_index_in_order():
    index = (ROOT / "docs/index.md").read_text("utf-8")
    listed = [(ROOT / "docs" / path).resolve() for path in re.findall(r"^\| \[.*?\]\((.*?)\)", index, re.M)]
    table = (ROOT / "README.md").read_text("utf-8").partition("| To | Read |")[2]
    linked = [ROOT / path for path in re.findall(r"\]\((.*?)\)", table)]
    assert listed == [ROOT / "README.md", *linked]
    assert set(PAGES) - set(listed) == {ROOT / "docs/index.md"}
