"""The command line. Each command imports its heavy parts when it runs."""

import atexit
import gc
import logging
from importlib import import_module
from typing import Any

import click

from riskbench import registry
from riskbench.cli.streams import print_any_text
from riskbench.errors import InputError

# Each is the click command of that name in the module of that name.
_BUILT_IN = ("demo", "models", "predict", "evaluate", "check", "new", "simulate", "fit")


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        print_any_text()
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_BUILT_IN, *registry.commands()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _BUILT_IN:
            command: click.Command = getattr(import_module(f"riskbench.cli.{cmd_name}"), cmd_name)
            return command
        return registry.commands().get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("this machine has too little memory for these data") from None
        except Exception as error:
            if message := registry.failure_in_plugin(error):
                raise click.ClickException(message) from None
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="riskbench")
def main() -> None:
    """Declare clinical risk models in YAML, and compare them with one evaluator. For research use."""
    logging.basicConfig(format="%(message)s")


def run() -> None:
    """The console script. The garbage collector would otherwise keep rescanning the libraries' modules."""
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)
    main()
