"""An independent research implementation of the BOADICEA pedigree model, with its batch tool."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from riskbench import hookimpl

if TYPE_CHECKING:
    import click

    from riskbench import Preparation, Reader


@hookimpl
def riskbench_readers() -> list[Reader]:
    from riskbench_boadicea.study.reader import PedigreeReader

    return [PedigreeReader()]


@hookimpl
def riskbench_preparations() -> list[Preparation]:
    from riskbench_boadicea.study.preparation import PedigreePreparation

    return [PedigreePreparation()]


@hookimpl
def riskbench_commands() -> list[click.Command]:
    from riskbench_boadicea.commands.group import pedigree

    return [pedigree]
