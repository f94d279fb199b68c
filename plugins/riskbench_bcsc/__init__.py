"""The Breast Cancer Surveillance Consortium's model, and a cohort simulated from it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from riskbench import hookimpl
from riskbench_specs import FOLDER

if TYPE_CHECKING:
    from riskbench import Simulator


@hookimpl
def riskbench_specs() -> list[Path]:
    return [FOLDER / "bcsc"]


@hookimpl
def riskbench_simulators() -> list[Simulator]:
    from riskbench_bcsc.simulation import SIMULATOR

    return [SIMULATOR]
