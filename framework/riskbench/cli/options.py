"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., object])

EXISTING = click.Path(exists=True, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def as_pairs(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """The callback of a repeatable KEY=VALUE option."""
    if malformed := [pair for pair in given if "=" not in pair]:
        raise click.BadParameter(f"found {malformed[0]!r}, expected KEY=VALUE")
    return dict(pair.split("=", 1) for pair in given)


def parallel_options(command: Command) -> Command:
    """Add `--workers` and `--scheduler`, which hold for the whole command and pass it no argument."""

    def use(context: click.Context, _: click.Parameter, value: int | str | None) -> None:
        if value is not None:
            from riskbench.parallel import workers

            context.with_resource(workers(value))

    for name, kind, metavar, text in (
        ("--scheduler", click.STRING, "ADDRESS", "Send the work, and so the data, to this Dask scheduler."),
        ("--workers", click.IntRange(1, 1024), "N", "Local threads. Default: every core, where that pays."),
    ):
        command = click.option(name, type=kind, metavar=metavar, help=text, callback=use, expose_value=False)(
            command
        )
    return command
