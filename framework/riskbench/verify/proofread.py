"""A spec's numbers printed back as tables, digit for digit, to hold beside the paper."""

from collections.abc import Iterator

from riskbench.config.tree import Place
from riskbench.report.console import print_table, print_text
from riskbench.spec.schema import Spec
from riskbench.spec.tables import tables_under

_ABOUT = ("source", "status")
_EFFECTS = ("effect", "levels", "bands")
_CODING = "coded as"
_PLAIN = "estimate"
_LINE = 70
MOST_ROWS = 200


def print_numbers(spec: Spec) -> None:
    print_text(f"{spec.name}: {spec.citation}", bold=True)
    for block in _blocks(spec.place.at("numbers")):
        about = [text for key in _ABOUT if isinstance(text := block.at(key).node.value, str)]
        title = block.key.removeprefix("numbers.") + (f": {about[0]} ({about[1]})" if len(about) == 2 else "")
        print_table(title, ("", "as typed"), list(_rows(block, 0)))
        if terms := [row for term in block.at("terms").children() for row in _term_rows(term)]:
            named = dict.fromkeys(name for _, cells in terms for name in cells)
            strata = [name for name in named if name not in (_PLAIN, _CODING)] or [_PLAIN]
            rows = [
                (label, *(cells.get(name, cells.get(_PLAIN, "")) for name in strata), cells.get(_CODING, ""))
                for label, cells in terms
            ]
            print_table("", ("term", *strata, _CODING), rows)
        if isinstance(inline := block.at("table").node.plain(), list):
            print_table("", inline[0], [[cell or "" for cell in row] for row in inline[1:]])
    for table in {table.path: table for table in tables_under(spec.place.at("numbers"))}.values():
        cut = f" (the first {MOST_ROWS} rows)" if len(table) > MOST_ROWS else ""
        cells = zip(*(column[:MOST_ROWS] for column in table.columns.values()), strict=True)
        print_table(table.path.name + cut, table.names, list(cells))


def _blocks(place: Place) -> Iterator[Place]:
    """The whole, and each part that has a source of its own."""
    if len(place.keys) == 1 or _is_sourced(place):
        yield place
    for child in place.children():
        yield from _blocks(child)


def _is_sourced(place: Place) -> bool:
    return all(place.node.child(key) for key in _ABOUT)


def _rows(place: Place, depth: int) -> Iterator[tuple[str, str]]:
    """What has no table of its own, as an outline."""
    for child in place.children():
        key, value = child.keys[-1], child.node.plain()
        tabled = depth == 0 and (key == "terms" or (key == "table" and isinstance(value, list)))
        if key in _ABOUT or _is_sourced(child) or tabled:
            continue
        label = "· " * depth + (str(key + 1) if isinstance(key, int) else key)
        is_flat = not any(inner.children() for inner in child.children())
        if is_flat and (not isinstance(value, dict) or len(_text(value)) < _LINE):
            yield label, _text(value)
        elif inner := list(_rows(child, depth + 1)):
            yield from [(label, ""), *inner]


def _term_rows(term: Place) -> Iterator[tuple[str, dict[str, str]]]:
    """A row for the term and one below it for each level, with a cell for each stratum."""
    name, written = str(term.keys[-1]), term.node.plain()
    if not isinstance(written, dict):
        written = {"effect": written}
    coding = _text({key: value for key, value in written.items() if key not in _EFFECTS})
    yield name, _cells(written.get("effect")) | ({_CODING: coding} if coding else {})
    for level, effect in (written.get("levels") or written.get("bands") or {}).items():
        yield f"· {level}", _cells(effect)


def _cells(effect: object) -> dict[str, str]:
    by_stratum = effect if isinstance(effect, dict) else {_PLAIN: effect} if effect else {}
    return {stratum: _text(value) for stratum, value in by_stratum.items()}


def _text(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_text(item)}" for key, item in value.items())
    return ", ".join(map(_text, value)) if isinstance(value, list) else str(value or "")
