"""`riskbench fit`."""

from pathlib import Path

import click

from riskbench.cli.options import EXISTING, FILE, FOLDER, force_option, parallel_options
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
@force_option
@parallel_options
def fit(file: Path, out: Path, data: tuple[Path, ...], tables: Path | None, force: bool) -> None:
    """Fit or update a model, and write its spec."""
    from riskbench.fit.result import default_folder, require_yaml
    from riskbench.fit.run import fit_model
    from riskbench.output.writing import require_replaceable, require_writable
    from riskbench.report.console import print_table, print_text
    from riskbench.report.terminal import print_summary

    # An existing spec of this name may be identical to the new one, which is known only after the fit.
    first_line = f"name: {out.stem}\n".encode()
    require_replaceable(
        {out: None}, [file, *data], force=force, recognise=lambda old: old.startswith(first_line)
    )
    require_writable(tables or default_folder(out))
    with working("Fitting"):
        fitted = fit_model(file, data, name=require_yaml(out).stem)
        folder = fitted.write(out, tables, force=force)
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
