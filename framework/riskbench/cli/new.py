"""`riskbench new`: files to start from."""

import re
from importlib.util import find_spec
from pathlib import Path

import click

from riskbench.cli.new_study import study
from riskbench.cli.options import force_option
from riskbench.errors import InputError
from riskbench.output.writing import write_files
from riskbench.spec.catalogue import catalogue

_TEMPLATES = Path(__file__).with_name("templates")
SCHEMA_FILE = "spec.schema.json"


@click.group()
def new() -> None:
    """Start a spec, a study or a plugin."""


def _plain_name(context: click.Context, parameter: click.Parameter, name: str) -> str:
    name = name.removesuffix(".yaml")
    if not re.fullmatch(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", name) or name.lower() == "null":
        raise click.BadParameter(f"found {name!r}; use letters, digits and hyphens, as in doe-2020")
    return name


@new.command()
@click.argument("name", callback=_plain_name)
@force_option
def spec(name: str, force: bool) -> None:
    """Write NAME.yaml, a commented spec to type a model into."""
    write_files({Path(f"{name}.yaml"): _filled("spec.yaml", name)}, force=force)
    click.echo(f"Wrote {name}.yaml. Type in your model, then run: riskbench check {name}.yaml")


@new.command()
@click.argument("name", default="my-plugin", callback=_plain_name)
@force_option
def plugin(name: str, force: bool) -> None:
    """Write the folder NAME, an installable plugin with a spec, a metric and their tests."""
    if name in catalogue() or find_spec(_package(name)):
        raise InputError(f"a model or a plugin named {name!r} is installed already; choose another name")
    package = Path(name, _package(name))
    files = {
        Path(name, "pyproject.toml"): "plugin/pyproject.toml.txt",
        Path(name, "tests", "test_conformance.py"): "plugin/test_conformance.py.txt",
        package / "__init__.py": "plugin/hooks.py.txt",
        package / "specs" / f"{name}.yaml": "spec.yaml",
    }
    # A list of checksums would find its way into the user's package.
    write_files(
        {path: _filled(template, name) for path, template in files.items()}, force=force, record=False
    )
    click.echo(f"Wrote {name}/. Install it with: pip install -e ./{name}")


@new.command()
@force_option
def schema(force: bool) -> None:
    """Write spec.schema.json, with which an editor completes and checks specs."""
    from riskbench.spec.json_schema import spec_schema

    write_files({Path(SCHEMA_FILE): spec_schema()}, force=force)
    click.echo(
        f"Wrote {SCHEMA_FILE}. Open a spec with this line: # yaml-language-server: $schema={SCHEMA_FILE}"
    )


new.add_command(study)


def _identifier(name: str) -> str:
    return name.lower().replace("-", "_")


def _package(name: str) -> str:
    return "riskbench_" + _identifier(name).removeprefix("riskbench_")


def _filled(template: str, name: str) -> str:
    text = (_TEMPLATES / template).read_text(encoding="utf-8")
    return (
        text.replace("@NAME@", name)
        .replace("@PACKAGE@", _package(name))
        .replace("@IDENTIFIER@", _identifier(name))
    )
