"""The Breast Cancer Surveillance Consortium's model, and a cohort simulated from it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskbench import hookimpl
from riskbench_specs import FOLDER

if TYPE_CHECKING:
    from riskbench import Fitter, Preparation, Simulator


@hookimpl
def riskbench_specs() -> list[Path]:
    return [FOLDER / "bcsc"]


@hookimpl
def riskbench_simulators() -> list[Simulator]:
    from riskbench_bcsc import registry_export, simulation

    return [simulation.SIMULATOR, registry_export.SIMULATOR]


@hookimpl
def riskbench_preparations() -> list[Preparation]:
    from riskbench_bcsc.biopsies import Biopsies

    return [Biopsies()]


@hookimpl
def riskbench_fitters() -> list[type[Fitter[Any]]]:
    from riskbench_bcsc.tice.method import Tice

    return [Tice]
