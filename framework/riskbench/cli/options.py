"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from riskbench.errors import InputError

Command = TypeVar("Command", bound=Callable[..., object])


class OutPath(click.Path):
    """A file or a folder to write. It is checked before any work is done."""

    def __init__(self, *, file_okay: bool = True, dir_okay: bool = True) -> None:
        super().__init__(file_okay=file_okay, dir_okay=dir_okay, readable=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from riskbench.output.writing import require_writable

        path = Path(str(super().convert(value, param, ctx)))
        try:
            require_writable(path.parent if self.file_okay and not path.is_dir() else path)
        except (InputError, OSError) as error:
            raise click.ClickException(f"{path} cannot be used for output: {error}") from None
        return path


EXISTING = click.Path(exists=True, path_type=Path)
FILE = OutPath(dir_okay=False)
FOLDER = OutPath(file_okay=False)


def force_option(command: Command) -> Command:
    """Add `--force`, which the command hands on to `write_files`."""
    text = "Replace files that riskbench did not write, or that have been edited."
    return click.option("--force", is_flag=True, help=text)(command)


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
