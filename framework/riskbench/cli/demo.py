"""`riskbench demo`."""

from pathlib import Path

import click

from riskbench import registry
from riskbench.cli.evaluate import run_study
from riskbench.cli.options import FOLDER, force_option
from riskbench.cli.simulate import write_simulated
from riskbench.errors import InputError


@click.command()
@click.option("--out", type=FOLDER, default="demo", show_default=True, metavar="DIR")
@force_option
def demo(out: Path, force: bool) -> None:
    """Compare the installed models on simulated cohorts."""
    simulators = registry.simulators().values()
    folders = {each.name: out / each.demo_folder for each in simulators if each.demo_folder is not None}
    if not folders:
        raise InputError("no installed plugin has a simulated cohort with a `demo_folder`")
    if sharing := [name for name, folder in folders.items() if [*folders.values()].count(folder) > 1]:
        raise InputError(f"the simulated cohorts {', '.join(sharing)} must have different `demo_folder`s")
    for cohort in sorted(folders, key=folders.__getitem__):
        run_study(write_simulated(cohort, folders[cohort], force=force), folders[cohort], force=force)
        click.echo()
    click.echo(f"To start a study of your own, copy {min(folders.values()) / 'study.yaml'}.")
