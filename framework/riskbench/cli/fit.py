"""`riskbench fit`."""

from pathlib import Path

import click

from riskbench.cli.options import EXISTING, FILE, FOLDER, parallel_options
from riskbench.progress import working

MOST_ROWS = 100


@click.command()
@click.argument("file", type=EXISTING, metavar="FIT.yaml")
@click.option("--out", type=FILE, required=True, metavar="SPEC.yaml", help="The spec to write.")
@click.option(
    "--data", type=EXISTING, multiple=True, metavar="FILE", help="Use this in place of the fit's data."
)
@click.option(
    "--tables", type=FOLDER, metavar="DIR", help="For the tables and validation. Default: SPEC-fit."
)
@parallel_options
def fit(file: Path, out: Path, data: tuple[Path, ...], tables: Path | None) -> None:
    """Fit or update a model, and write its spec."""
    from riskbench.files import refuse_overwriting
    from riskbench.fit.result import require_yaml
    from riskbench.fit.run import fit_model
    from riskbench.report.console import print_table, print_text
    from riskbench.report.terminal import print_summary

    refuse_overwriting([out], [file, *data])
    with working("Fitting"):
        fitted = fit_model(file, data, name=require_yaml(out).stem)
        folder = fitted.write(out, tables)
    for name, table in fitted.tables.items():
        if len(table) > MOST_ROWS:
            print_text(f"\n{name}: {len(table):,} rows, in {folder / name}.csv")
        else:
            rows = [[_cell(value) for value in row] for row in table.itertuples(index=False)]
            print_table(name, [str(column) for column in table.columns], rows)
    if fitted.validation:
        click.echo()
        print_summary(fitted.validation)
        click.echo(f"Validation: {folder / 'validation' / 'report.html'}")
    click.echo(f"Tables: {folder}\nSpec: {out}")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
