"""`python -m tests.installed [PYTHON]`: builds the wheel, and uses it as a user would.

The tests share one process and every development tool, so they cannot see a missing import, a file that
the wheel lacks or a false lower bound. Here each command starts afresh, in an environment made for it.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from uv import find_uv_bin

from tests.installed.runs import COMMANDS, FILES, SAMPLES, samples

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
DECLARED = tomllib.loads(PROJECT.read_text("utf-8"))["project"]
EXTRAS = sorted(DECLARED["optional-dependencies"].keys() - {"dev"})
LOWEST_PYTHON = DECLARED["requires-python"].removeprefix(">=")
VARIABLES = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
DEMO = "demo --out demo"


class Installation:
    """A new environment, and a folder to work in."""

    def __init__(self, folder: Path, python: str) -> None:
        self.name, self.environment = folder.name, folder / "environment"
        self.work = Path(shutil.copytree(FILES, folder / "work"))
        shutil.copytree(SAMPLES, self.work / "samples")
        uv("venv", "--python", python, self.environment)

    def install(self, *requirements: object) -> None:
        uv("pip", "install", "--python", self.environment, *requirements)

    def version(self, package: str) -> str:
        return re.search(rf"^{package}==(.*)", uv("pip", "freeze", "--python", self.environment), re.M)[1]

    def run(self, line: str, wheel_for_extras: Path | None = None) -> None:
        """With a wheel, a command may ask for an extra, which is then installed as its message says."""
        command = self.environment / ("Scripts" if os.name == "nt" else "bin") / "riskbench"
        done = subprocess.run([command, *line.split()], cwd=self.work, env=VARIABLES, capture_output=True)
        errors = done.stderr.decode(errors="replace")
        if wheel_for_extras and (extra := re.search(r"^Error: .*its extra (\[\w+\])", errors, re.M | re.S)):
            print(f"{self.name}: riskbench {line} asks for the extra {extra[1]}", flush=True)
            self.install(f"{wheel_for_extras}{extra[1]}")
            self.run(line)
        elif done.returncode or "Traceback" in errors:
            sys.exit(f"{self.name}: riskbench {line} failed\n{done.stdout.decode(errors='replace')}{errors}")
        else:
            print(f"{self.name}: riskbench {line}", flush=True)

    def run_everything(self, wheel_for_extras: Path | None = None) -> None:
        for line, output in COMMANDS.items():
            self.run(line, wheel_for_extras)
            assert not output or (self.work / output).is_file(), f"{line} did not write {output}"
        for sample in samples():
            line = f"evaluate samples/study.yaml --data samples/{sample.name} --out read/{sample.name}"
            self.run(line, wheel_for_extras)
        first, *others = sorted(self.work.glob("read/*/results.csv"))
        for other in others:
            require_same(first, other)


def uv(*arguments: object) -> str:
    done = subprocess.run([find_uv_bin(), *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def require_same(first: Path, second: Path) -> None:
    """Only the last digits may differ, since libraries may add numbers up in another order."""
    tables = pd.read_csv(first), pd.read_csv(second)
    pd.testing.assert_frame_equal(*tables, rtol=1e-9, atol=1e-12, obj=f"{first} and {second}")


def newest(folder: Path, python: str, wheel: Path) -> Installation:
    installed = Installation(folder / "newest", python)
    installed.install(wheel)
    installed.run_everything(wheel_for_extras=wheel)
    return installed


def lowest(folder: Path, python: str, wheel: Path) -> Installation:
    """The lowest versions that pyproject.toml allows. They have wheels only for the Pythons of their day."""
    installed = Installation(folder / "lowest", python)
    extras = [f"--extra={extra}" for extra in EXTRAS]
    installed.install("--resolution=lowest-direct", "--only-binary=:all:", "-r", PROJECT, *extras)
    installed.install("--no-deps", wheel)
    installed.run_everything()
    return installed


def beside_lifelines(folder: Path, python: str, wheel: Path) -> Installation:
    installed = Installation(folder / "beside-lifelines", python)
    installed.install("lifelines")
    installed.install(wheel, f"lifelines=={installed.version('lifelines')}")
    installed.run(DEMO)
    return installed


def main(python: str = sys.executable) -> None:
    with TemporaryDirectory() as name, ThreadPoolExecutor(2) as threads:
        folder = Path(name)
        uv("build", "--out-dir", folder, PROJECT.parent)
        [wheel] = folder.glob("*.whl")
        ways = (newest, python), (lowest, LOWEST_PYTHON), (beside_lifelines, python)
        started = [threads.submit(way, folder, interpreter, wheel) for way, interpreter in ways]
        first, *others = [each.result() for each in started]
        for other in others:
            for results in ("demo/results.csv", "demo/ovarian/results.csv"):
                require_same(first.work / results, other.work / results)
        versions = ", ".join(each.version("pandas") for each in (first, *others))
        print(f"The wheel works, and the demo's results are the same with pandas {versions}.")


main(*sys.argv[1:])
