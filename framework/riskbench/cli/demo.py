"""`riskbench demo`."""

from pathlib import Path

import click

from riskbench.cli.evaluate import run_study
from riskbench.cli.options import FOLDER, force_option
from riskbench.cli.simulate import write_simulated

# The folder below --out for each simulated cohort.
_COHORTS = {"families": "", "ovarian": "ovarian"}


@click.command()
@click.option("--out", type=FOLDER, default="demo", show_default=True, metavar="DIR")
@force_option
def demo(out: Path, force: bool) -> None:
    """Compare the breast and ovarian models on simulated cohorts."""
    for cohort, folder in _COHORTS.items():
        run_study(write_simulated(cohort, out / folder, force=force), out / folder, force=force)
        click.echo()
    click.echo(f"To start a study of your own, copy {out / 'study.yaml'}.")
