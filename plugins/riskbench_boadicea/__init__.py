"""An independent research implementation of the BOADICEA pedigree model, with its batch tool."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskbench import hookimpl
from riskbench_specs import FOLDER

if TYPE_CHECKING:
    import click

    from riskbench import Model, Preparation, Reader, Simulator


@hookimpl
def riskbench_specs() -> list[Path]:
    return [FOLDER / "boadicea"]


@hookimpl
def riskbench_engines() -> list[type[Model[Any]]]:
    from riskbench_boadicea.engine.model import PedigreeModel

    return [PedigreeModel]


@hookimpl
def riskbench_readers() -> list[Reader]:
    from riskbench_boadicea.study.reader import PedigreeReader

    return [PedigreeReader()]


@hookimpl
def riskbench_preparations() -> list[Preparation]:
    from riskbench_boadicea.study.preparation import PedigreePreparation

    return [PedigreePreparation()]


@hookimpl
def riskbench_simulators() -> list[Simulator]:
    from riskbench_boadicea.simulation import families, registry

    return [families.SIMULATOR, registry.SIMULATOR]


@hookimpl
def riskbench_commands() -> list[click.Command]:
    from riskbench_boadicea.commands.group import pedigree

    return [pedigree]
