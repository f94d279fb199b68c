"""Clyde's model of epithelial ovarian cancer: its specs, simulations of its study, and its fitting method."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskbench import hookimpl
from riskbench_specs import FOLDER

if TYPE_CHECKING:
    import click

    from riskbench import Fitter, Simulator


@hookimpl
def riskbench_specs() -> list[Path]:
    return [FOLDER / "eoc"]


@hookimpl
def riskbench_simulators() -> list[Simulator]:
    from riskbench import Simulator
    from riskbench_eoc.export import export
    from riskbench_eoc.simulation import simulate

    here, women = Path(__file__).parent, 15_305
    return [
        Simulator(
            "ovarian",
            "A case-control study of ovarian cancer at 11 sites",
            women,
            simulate,
            here / "study.yaml",
            demo_folder="ovarian",
        ),
        Simulator(
            "ovarian-raw",
            "That study with dates, codes and ineligible women",
            women,
            export,
            here / "export.yaml",
        ),
    ]


@hookimpl
def riskbench_commands() -> list[click.Command]:
    from riskbench_eoc.command import command

    return [command]


@hookimpl
def riskbench_fitters() -> list[type[Fitter[Any]]]:
    from riskbench_eoc.clyde.fitter import ClydeFitter

    return [ClydeFitter]
