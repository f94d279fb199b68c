"""A spec's numbers printed back as tables, digit for digit, to hold beside the paper."""

from collections.abc import Iterator

from riskbench.report.console import print_table, print_text
from riskbench.spec.schema import Spec
from riskbench.spec.tables import TableFile
from riskbench.spec.tree import Place

_ABOUT = ("source", "status")
MOST_ROWS = 200


def print_numbers(spec: Spec) -> None:
    print_text(f"{spec.name}: {spec.citation}", bold=True)
    for block in _blocks(spec.place.at("numbers")):
        about = [text for key in _ABOUT if isinstance(text := block.at(key).node.value, str)]
        title = block.key.removeprefix("numbers.") + (f": {about[0]} ({about[1]})" if len(about) == 2 else "")
        print_table(title, ("", "as typed"), list(_rows(block, 0)))
    for place, text in spec.place.at("numbers").leaves():
        if text.lower().endswith(".csv"):
            table = TableFile.from_place(place)
            rows = list(zip(*map(table.text, table.names), strict=True))
            cut = f" (the first {MOST_ROWS} of {len(rows):,} rows)" if len(rows) > MOST_ROWS else ""
            print_table(text + cut, table.names, rows[:MOST_ROWS])


def _blocks(place: Place) -> Iterator[Place]:
    """The whole, and each part that has a source of its own."""
    if len(place.keys) == 1 or _is_sourced(place):
        yield place
    for child in place.children():
        yield from _blocks(child)


def _is_sourced(place: Place) -> bool:
    return all(place.node.child(key) for key in _ABOUT)


def _rows(place: Place, depth: int) -> Iterator[tuple[str, str]]:
    """A heading for each factor with its levels indented below, as papers set them."""
    for child in place.children():
        key, value = child.keys[-1], child.node.plain()
        if key in _ABOUT or _is_sourced(child):
            continue
        label = "· " * depth + (str(key + 1) if isinstance(key, int) else key)
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield label, " | ".join(value)
        elif isinstance(value, str):
            yield label, value
        elif inner := list(_rows(child, depth + 1)):
            yield from [(label, ""), *inner]
