"""Imports models from py-icare's files."""

import click

from riskbench import hookimpl


@hookimpl
def riskbench_commands() -> list[click.Command]:
    from riskbench_icare.command import import_

    return [import_]
