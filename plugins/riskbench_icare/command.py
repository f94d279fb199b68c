"""`riskbench import icare`."""

from pathlib import Path
from typing import Any

import click

from riskbench.toolkit import OutPath, force_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group("import")
def import_() -> None:
    """Turn another program's model into a spec."""


@import_.command()
@click.option("--formula", type=_FILE, help="The covariate formula. It is parsed, and never run.")
@click.option("--log-odds-ratios", type=_FILE, help="JSON with a coefficient for each design column.")
@click.option("--reference", type=_FILE, help="CSV of the reference population.")
@click.option("--incidence", type=_FILE, required=True, help="CSV of the disease's rates.")
@click.option("--competing", type=_FILE, help="CSV of competing death rates. Without it, risks are net.")
@click.option("--snps", type=_FILE, help="CSV with snp_name, snp_odds_ratio and snp_freq.")
@click.option("--weight", metavar="COLUMN", help="The reference population's sampling weights.")
@click.option("--family-history", metavar="COLUMN", help="The 0 or 1 covariate that the SNPs partly explain.")
@click.option("--seed", type=click.IntRange(0), default=0, help="For the reference population's genotypes.")
@click.option("--outcome", required=True, help="The disease, such as breast_cancer.")
@click.option("--citation", default="Not given", help="The model's paper.")
@click.option(
    "--out",
    type=OutPath(dir_okay=False),
    required=True,
    help="The spec to write, such as bpc3.yaml. Its tables go beside it.",
)
@force_option
def icare(out: Path, force: bool, **given: Any) -> None:
    """Write a spec from the files of a py-icare model."""
    from riskbench_icare.importer import Sources, import_model

    for message in import_model(Sources(**given), out, force=force):
        click.echo(message)
