"""The Gail model. Its spec is all there is to it."""

from pathlib import Path

from riskbench import hookimpl
from riskbench_specs import FOLDER


@hookimpl
def riskbench_specs() -> list[Path]:
    return [FOLDER / "gail"]
