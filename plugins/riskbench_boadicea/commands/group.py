"""`riskbench pedigree`. Each command imports its work when it runs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from riskbench.toolkit import OutPath, force_option

_EXISTING = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = OutPath(file_okay=False)
_FORMATS = ("canrisk4", "canrisk3", "canrisk2", "canrisk1", "boadicea4")
_LATEST = {"canrisk": "canrisk4", "boadicea": "boadicea4"}


def _reads_pedigrees(command: Callable[..., Any]) -> Callable[..., Any]:
    text = "A map or study file with `prepare: {pedigrees: ...}`, as a plain table needs."
    command = click.option("--map", "mapping", type=_FILE, metavar="FILE", help=text)(command)
    return click.argument("files", nargs=-1, required=True, type=_EXISTING, metavar="FILE...")(command)


@click.group()
def pedigree() -> None:
    """Check, impute and convert pedigrees."""


@pedigree.command()
@_reads_pedigrees
@click.option("--out", type=_FOLDER, metavar="DIR", help="The folder for faults.csv and failed.csv.")
@force_option
def check(files: tuple[Path, ...], mapping: Path | None, out: Path | None, force: bool) -> None:
    """List every fault in these files or folders. Exits with 1 if any family has an error."""
    from riskbench_boadicea.commands.batch import load_batch
    from riskbench_boadicea.commands.checking import run_check

    if not run_check(load_batch(files, mapping, force), out):
        raise SystemExit(1)


@pedigree.command()
@_reads_pedigrees
@click.option(
    "--out", type=_FOLDER, required=True, metavar="DIR", help="The folder for the copies and imputed.csv."
)
@click.option("--only-affected", is_flag=True, help="Impute only what is needed to date each diagnosis.")
@force_option
def impute(
    files: tuple[Path, ...], mapping: Path | None, out: Path, only_affected: bool, force: bool
) -> None:
    """Write copies with missing years of birth and ages filled in, and a log of each value and its rule."""
    from riskbench_boadicea.commands.batch import load_batch
    from riskbench_boadicea.commands.imputing import run_impute

    run_impute(load_batch(files, mapping, force), out, only_affected)


@pedigree.command()
@_reads_pedigrees
@click.option(
    "--out", type=OutPath(), required=True, metavar="PATH", help="A file; with --per-target, a folder."
)
@click.option(
    "--to",
    type=click.Choice([*_FORMATS, *_LATEST], case_sensitive=False),
    help="The default is boadicea4 for a .bwa file, and otherwise canrisk4.",
)
@click.option(
    "--per-target", is_flag=True, help="Write a file for each target, fit for the official service."
)
@click.option(
    "--targets", metavar="all|FILE", help="Every living woman, or those in a table with family and id."
)
@click.option("--entry", metavar="YEAR", help="Truncate each target's pedigree at this year or date.")
@click.option("--skip", type=_FILE, metavar="FILE", help="A table of families to leave out.")
@force_option
def convert(
    files: tuple[Path, ...],
    mapping: Path | None,
    out: Path,
    to: str | None,
    per_target: bool,
    targets: str | None,
    entry: str | None,
    skip: Path | None,
    force: bool,
) -> None:
    """Write CanRisk or BOADICEA files, and a log of whatever they could not hold."""
    from riskbench_boadicea.commands.batch import load_batch
    from riskbench_boadicea.commands.converting import convert_whole
    from riskbench_boadicea.commands.targeting import convert_per_target

    to = to or ("boadicea" if out.suffix.lower() == ".bwa" else "canrisk")
    to = _LATEST.get(to, to)
    batch = load_batch(files, mapping, force, per_target, entry=entry, skip=skip)
    if per_target:
        convert_per_target(batch, out, to, targets)
    elif targets or entry:
        raise click.UsageError("--targets and --entry need --per-target")
    else:
        convert_whole(batch, out, to)
