"""`riskbench check`."""

from __future__ import annotations

import textwrap
from collections import Counter
from typing import TYPE_CHECKING

import click

from riskbench.errors import InputError

if TYPE_CHECKING:
    from riskbench.verify.check import Verdict

MOST_SHOWN = 20


@click.command()
@click.argument("models", nargs=-1, metavar="MODEL...")
@click.option("--all", "everything", is_flag=True, help="Check every registered model.")
@click.option("--table", is_flag=True, help="Print the numbers back as tables, for proofreading, and stop.")
@click.option("--quick", is_flag=True, help="Skip the search for numbers that no example reaches.")
def check(models: tuple[str, ...], everything: bool, table: bool, quick: bool) -> None:
    """Check that a spec was typed right.

    Lints MODEL (a name or a .yaml file), runs its examples and the conformance suite, then changes each
    number by a tenth to find those that no example reaches.
    """
    from riskbench.engines.loading import load_model
    from riskbench.spec.catalogue import catalogue
    from riskbench.verify.check import check_spec
    from riskbench.verify.proofread import print_numbers

    if everything == bool(models):
        raise click.UsageError("name a model, or give --all")
    failed = []
    for model in models or catalogue(strict=True):
        try:
            if table:
                print_numbers(load_model(model).spec)
                continue
            verdict = check_spec(model, coverage=not quick)
            if verdict.failures:
                more = len(verdict.failures) - MOST_SHOWN
                raise InputError(*verdict.failures[:MOST_SHOWN], *([f"and {more} more"] if more > 0 else []))
            _print_passed(verdict, list_numbers=not everything)
        except InputError as error:
            click.echo(f"{model}: FAILED\n" + "\n".join(f"  {problem}" for problem in error.args))
            failed.append(model)
    if failed:
        raise click.ClickException(f"{', '.join(failed)} did not pass")


def _print_passed(verdict: Verdict, *, list_numbers: bool) -> None:
    from riskbench.verify.mutation import WHOLE_COLUMN, uncovered

    click.echo(f"{verdict.name}: passed lint, examples and conformance")
    click.echo(
        "  examples: {outside} from outside, {snapshot} snapshots of its own output".format(
            **verdict.examples
        )
    )
    for name in verdict.unread:
        click.echo(f"  warning: nothing reads the input {name}; add its term, or remove it")
    if not verdict.coverage:
        return
    counts = Counter(verdict.coverage.values())
    click.echo(
        f"  numbers: {counts['outside']} reached by outside examples, {counts['snapshot']} by snapshots "
        f"alone, {counts['nothing']} not reached"
    )
    if columns := sum(
        address[-1] == WHOLE_COLUMN and by != "nothing" for address, by in verdict.coverage.items()
    ):
        click.echo(f"  reached only as a whole, not cell by cell: {columns} column(s) of large tables")
    if list_numbers and counts["nothing"]:
        click.echo("  not reached, so to be proofread:")
        for line in uncovered(verdict.coverage):
            click.echo(textwrap.fill(line, 110, initial_indent=" " * 4, subsequent_indent=" " * 8))
