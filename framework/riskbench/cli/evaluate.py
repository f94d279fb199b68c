"""`riskbench evaluate`."""

from collections.abc import Sequence
from pathlib import Path

import click

from riskbench.cli.options import EXISTING, FOLDER, parallel_options
from riskbench.progress import working


@click.command()
@click.argument("study", type=EXISTING, metavar="STUDY.yaml")
@click.option(
    "--out", type=FOLDER, required=True, metavar="DIR", help="The folder for the report and tables."
)
@click.option(
    "--data", type=EXISTING, multiple=True, metavar="FILE", help="Use this in place of the study's data."
)
@parallel_options
def evaluate(study: Path, out: Path, data: tuple[Path, ...]) -> None:
    """Run a validation study, and write its report and results."""
    run_study(study, out, data)


def run_study(study: Path, out: Path, data: Sequence[Path] = ()) -> None:
    from riskbench.report.terminal import print_summary
    from riskbench.report.writing import write_report
    from riskbench.study import evaluator

    with working("Evaluating"):
        results = evaluator.evaluate(study, data)
    with working("Writing the report"):
        report = write_report(results, out)
    print_summary(results)
    click.echo(f"Report: {report}")
