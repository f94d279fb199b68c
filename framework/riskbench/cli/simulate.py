"""`riskbench simulate`."""

from pathlib import Path

import click

from riskbench import registry
from riskbench.cli.options import FOLDER, force_option
from riskbench.simulator import MAX_SIZE, Simulator


@click.command()
@click.argument("cohort", required=False)
@click.option("--out", type=FOLDER, metavar="DIR", help="The folder for cohort.csv and study.yaml.")
@click.option("--size", type=click.IntRange(1, MAX_SIZE), help="The number of people, or of families.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@force_option
def simulate(cohort: str | None, out: Path | None, size: int | None, seed: int, force: bool) -> None:
    """Write a simulated cohort and a study of it, or list the cohorts."""
    if cohort is None:
        for simulator in registry.simulators().values():
            click.echo(f"{simulator.name:<14}{simulator.summary}")
    else:
        write_simulated(cohort, out or Path(cohort), size, seed, force=force)


def write_simulated(cohort: str, out: Path, size: int | None = None, seed: int = 1, *, force: bool) -> Path:
    """Write the cohort and its study file, and return the path of the study file."""
    from riskbench.output.spreadsheet import csv_text
    from riskbench.output.writing import require_writable, write_files

    simulator: Simulator = registry.pick(registry.simulators(), cohort, "simulated cohort")
    require_writable(out)
    frame = simulator.simulate(size or simulator.size, seed)
    data, study = out / "cohort.csv", out / "study.yaml"
    write_files({data: csv_text(frame), study: simulator.study.read_text(encoding="utf-8")}, force=force)
    click.echo(f"Simulated {len(frame):,} people, none of them real: {data}, with the study file {study}")
    return study
