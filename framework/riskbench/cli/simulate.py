"""`riskbench simulate`."""

from pathlib import Path

import click

from riskbench import registry
from riskbench.cli.options import FOLDER
from riskbench.simulator import MAX_SIZE


@click.command()
@click.argument("cohort", required=False)
@click.option("--out", type=FOLDER, metavar="DIR", help="The folder for cohort.csv and study.yaml.")
@click.option("--size", type=click.IntRange(1, MAX_SIZE), help="People, or families for pedigrees.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
def simulate(cohort: str | None, out: Path | None, size: int | None, seed: int) -> None:
    """Write a simulated cohort and a study of it, or list the cohorts."""
    if cohort is None:
        for simulator in registry.simulators().values():
            click.echo(f"{simulator.name:<14}{simulator.summary}")
    else:
        write_simulated(cohort, out or Path(cohort), size, seed)


def write_simulated(cohort: str, out: Path, size: int | None = None, seed: int = 1) -> Path:
    """Returns the study file. Files that hold something else are the user's, and are never replaced."""
    from riskbench.files import write_new_files
    from riskbench.spreadsheet import csv_text

    simulator = registry.pick(registry.simulators(), cohort, "simulated cohort")
    frame = simulator.simulate(size or simulator.size, seed)
    data, study = out / "cohort.csv", out / "study.yaml"
    write_new_files({data: csv_text(frame), study: simulator.study.read_text(encoding="utf-8")})
    click.echo(f"Simulated {len(frame):,} people, none of them real: {data}, with the study file {study}")
    return study
