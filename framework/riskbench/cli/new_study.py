"""`riskbench new study`: a study file drafted from the data."""

import os
from pathlib import Path

import click

from riskbench.cli.options import EXISTING, FILE, as_pairs, force_option
from riskbench.output.writing import write_files


@click.command()
@click.argument("data", type=EXISTING)
@click.option(
    "--model", "models", multiple=True, metavar="MODEL", help="A model to evaluate. May be repeated."
)
@click.option(
    "--read",
    multiple=True,
    metavar="KEY=VALUE",
    callback=as_pairs,
    help="How to read DATA, as in sheet=Cohort.",
)
@click.option("--out", type=FILE, default="study.yaml", show_default=True, help="The study file to write.")
@force_option
def study(data: Path, models: tuple[str, ...], read: dict[str, str], out: Path, force: bool) -> None:
    """Draft a study of DATA, listing the codes found and the inputs still to map."""
    from riskbench.config.structure import structure
    from riskbench.config.tree import tree_of
    from riskbench.data.draft import draft_study
    from riskbench.data.raw import RawColumns
    from riskbench.data.settings import DataSettings
    from riskbench.data.sources import read_table
    from riskbench.engines.loading import load_model

    def from_study(path: Path) -> str:
        return Path(path if path.is_absolute() else os.path.relpath(path, out.parent)).as_posix()

    specs = {
        from_study(Path(model)) if Path(model).is_file() else model: load_model(model).spec
        for model in models
    }
    settings = structure(tree_of({"read": read}), DataSettings)
    columns = RawColumns(read_table([data], settings), settings.read)
    draft = draft_study(columns, from_study(data), specs, read)
    write_files({out: draft}, [data, *map(Path, models)], force=force)
    click.echo(f"{draft}\nWrote {out}. Complete it, then run: riskbench evaluate {out} --out results")
