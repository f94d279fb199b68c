"""`riskbench models`."""

import shutil
import sys
import textwrap

import click

from riskbench.errors import InputError
from riskbench.spec.catalogue import catalogue, resolved_tree


@click.command()
@click.argument("model", required=False)
def models(model: str | None) -> None:
    """List the models, or show one model's card."""
    if model is not None:
        from riskbench.engines.loading import load_model
        from riskbench.report.card import print_card

        print_card(load_model(model))
        return
    keys = ("name", "outcome", "kind", "title")
    trees = []
    for path in catalogue().values():
        try:
            trees.append(resolved_tree(path))
        except InputError as error:
            click.echo(f"A spec was left out: {error}", err=True)
    rows = [keys, *([str(node.value) if (node := tree.child(key)) else "" for key in keys] for tree in trees)]
    widths = [max(len(row[column]) for row in rows) + 2 for column in range(len(keys) - 1)]
    for *cells, title in rows:
        start = "".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        width = (
            max(shutil.get_terminal_size().columns, len(start) + 30) if sys.stdout.isatty() else sys.maxsize
        )
        click.echo(textwrap.fill(title, width, initial_indent=start, subsequent_indent=" " * len(start)))
