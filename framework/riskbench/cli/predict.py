"""`riskbench predict`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from riskbench.cli.options import EXISTING, FILE, as_pairs, force_option, parallel_options
from riskbench.progress import working

if TYPE_CHECKING:
    from riskbench.spec.schema import Kind


@click.command()
@click.argument("model")
@click.argument("data", nargs=-1, required=True, type=EXISTING)
@click.option("--out", type=FILE, metavar="FILE.csv", help="Where to write. Default: the terminal.")
@click.option("--horizon", "horizons", multiple=True, metavar="YEARS|COLUMN", help="Repeatable. Default: 5.")
@click.option("--from-age", type=click.FloatRange(0, 125), help="Start everyone's risk at this age.")
@click.option("--to-age", type=click.FloatRange(0, 125), help="Give the risk up to this age.")
@click.option("--map", "mapping", type=EXISTING, metavar="FILE", help="The data's own names and codes.")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=as_pairs,
    help="One of the model's options.",
)
@click.option("--kind", type=click.Choice(["absolute", "net"]), help="Default: the published kind.")
@click.option("--explain", is_flag=True, help="Show one person's prediction term by term.")
@click.option("--id", "person", metavar="ID", help="The person to explain. Default: the first who is scored.")
@force_option
@parallel_options
def predict(
    model: str,
    data: tuple[Path, ...],
    out: Path | None,
    horizons: tuple[str, ...],
    from_age: float | None,
    to_age: float | None,
    mapping: Path | None,
    settings: dict[str, str],
    kind: Kind | None,
    explain: bool,
    person: str | None,
    force: bool,
) -> None:
    """Score each row of DATA with MODEL, a name or a .yaml file."""
    from riskbench.engines.loading import load_model
    from riskbench.output.spreadsheet import csv_text
    from riskbench.output.writing import require_replaceable, write_files
    from riskbench.predicting import is_predictions_csv, predictions

    if out and out.suffix.lower() in (".xlsx", ".xls", ".parquet", ".dta", ".sav", ".tsv", ".gz"):
        raise click.BadParameter(f"the table is written as CSV, not {out.suffix}", param_hint="--out")
    if person is not None and not explain:
        raise click.UsageError("--id goes with --explain")
    built = load_model(model, settings)
    inputs = [*data, *built.files(), *([mapping] if mapping else [])]
    if out:
        require_replaceable({out: None}, inputs, force=force, recognise=is_predictions_csv)
    with working("Scoring"):
        found = predictions(built, data, horizons, from_age, to_age, mapping, kind, explain)
    if explain:
        from riskbench.report.explanation import print_explanation

        print_explanation(built, found, person)
    if out:
        inputs += found.sources
        write_files({out: csv_text(found.frame)}, inputs, force=force, recognise=is_predictions_csv)
    elif not explain:
        # As bytes, so that a pipe gets the same UTF-8 as a file, whatever its own encoding.
        click.echo(csv_text(found.frame).encode(), nl=False)

    rows = len(found.frame)
    scored = f"{built.spec.name} scored {found.scored:,} of {rows:,} rows"
    lines = [f"{scored}; wrote {out}" if out else scored]
    lines += [f"  {count:,} not scored: {reason}" for reason, count in found.reasons.items()]
    lines += [f"  {count:,} noted: {note}" for note, count in found.notes.items()]
    click.echo("\n".join([*lines, *filter(None, [built.spec.caveat])]), err=out is None)
