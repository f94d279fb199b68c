"""`riskbench evaluate`."""

from collections.abc import Sequence
from pathlib import Path

import click

from riskbench.cli.options import EXISTING, FOLDER, force_option, parallel_options
from riskbench.progress import working


@click.command()
@click.argument("study", type=EXISTING, metavar="STUDY.yaml")
@click.option(
    "--out", type=FOLDER, required=True, metavar="DIR", help="The folder for the report and tables."
)
@click.option(
    "--data", type=EXISTING, multiple=True, metavar="FILE", help="Use this in place of the study's data."
)
@force_option
@parallel_options
def evaluate(study: Path, out: Path, data: tuple[Path, ...], force: bool) -> None:
    """Run a validation study, and write its report and results."""
    run_study(study, out, data, force=force)


def run_study(study: Path, out: Path, data: Sequence[Path] = (), *, force: bool) -> None:
    from riskbench.output.writing import require_replaceable
    from riskbench.report.terminal import print_summary
    from riskbench.report.write import write_report
    from riskbench.study.evaluate import evaluate

    always = dict.fromkeys([out / "report.html", out / "results.csv"])
    require_replaceable(always, [study, *data], force=force, report=out)
    with working("Evaluating"):
        results = evaluate(study, data)
    with working("Writing the report"):
        report = write_report(results, out, force=force)
    print_summary(results)
    click.echo(f"Report: {report}")
