"""YAML as a tree of text that remembers its lines. Nothing is converted until a type asks for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any, TypeAlias

import yaml
from attrs import evolve, field, frozen

from riskbench.errors import InputError, Problems

MAX_BYTES = 2_000_000
MAX_DEPTH = 30
MAX_NODES = 300_000  # counting each alias at its full size
MOST_PROBLEMS = 50

_CHARACTERS_PER_VALUE = 10  # long text counts as many values, or aliases could multiply it
_NULLS = ("", "~", "null", "Null", "NULL")

Value: TypeAlias = "str | list[Node] | dict[str, Node] | None"


@frozen(eq=False)
class Node:
    value: Value
    file: Path | None = None
    line: int | None = None

    def plain(self) -> Any:
        """The tree as dicts, lists and text."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def child(self, key: str | int) -> Node | None:
        if isinstance(self.value, dict):
            return self.value.get(str(key))
        if isinstance(self.value, list) and isinstance(key, int) and key < len(self.value):
            return self.value[key]
        return None

    def without(self, *keys: str) -> Node:
        if not isinstance(self.value, dict):
            return self
        return evolve(self, value={key: node for key, node in self.value.items() if key not in keys})

    def replaced(self, keys: Sequence[str | int], node: Node) -> Node:
        """This tree with another node at the end of `keys`."""
        if not keys:
            return node
        items: Any = copy(self.value)
        items[keys[0]] = items[keys[0]].replaced(keys[1:], node)
        return evolve(self, value=items)

    def overlaid(self, changes: Node) -> Node:
        """Merge mappings key by key. Anything else is replaced, and a null removes its key."""
        if not (isinstance(self.value, dict) and isinstance(changes.value, dict)):
            return changes
        merged = dict(self.value)
        for key, node in changes.value.items():
            if key in merged and node.value is None:
                del merged[key]
            else:
                merged[key] = merged[key].overlaid(node) if key in merged else node
        return evolve(changes, value=merged)


@frozen(eq=False)
class Place:
    """The location of a value. It prints as file, line and key, to open an error message."""

    node: Node = field(default=Node(None), repr=False)
    keys: tuple[str | int, ...] = ()

    def at(self, *keys: str | int) -> Place:
        """The place of a value inside this one; the nearest line, if that value is absent."""
        node = self.node
        for key in keys:
            node = node.child(key) or evolve(node, value=None)
        return Place(node, self.keys + keys)

    def children(self) -> list[Place]:
        value = self.node.value
        keys = (
            list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        )
        return [self.at(key) for key in keys]

    def leaves(self) -> Iterator[tuple[Place, str]]:
        """Every single value at or below this place."""
        if isinstance(self.node.value, str):
            yield self, self.node.value
        for child in self.children():
            yield from child.leaves()

    def error(self, message: str) -> InputError:
        return InputError(f"{self}: {message}")

    def at_most(self, most: int, count: int, what: str) -> None:
        """Raise `InputError` if the count is above the limit."""
        if count > most:
            raise self.error(f"found {count:,} {what}, but there may be at most {most:,}")

    def path(self, name: str) -> Path:
        """The path of a file that is named here, taken relative to this YAML file."""
        written = Path(name).expanduser() if name.startswith(("~/", "~\\")) else Path(name)
        return (self.node.file.parent if self.node.file else Path()) / written

    @property
    def key(self) -> str:
        parts = (f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.keys)
        return "".join(parts).removeprefix(".")

    def __str__(self) -> str:
        parts = (self.node.file, self.node.line and f"line {self.node.line}", self.key)
        return ", ".join(str(part) for part in parts if part) or "the settings"


def read_yaml(path: Path) -> Node:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a YAML file may hold at most {MAX_BYTES:,} bytes")
    return parse_yaml(path.read_bytes(), path)


def parse_yaml(source: str | bytes, file: Path | None = None) -> Node:
    try:
        return _Composer(yaml.parse(source, Loader=yaml.CBaseLoader), file).document()
    except yaml.MarkedYAMLError as error:
        _refuse_no_break_space(source, file)
        mark = error.problem_mark
        where = Place(Node(None, file, mark.line + 1 if mark else None))
        began = error.context_mark
        context = f" ({error.context}, from line {began.line + 1})" if began else ""
        raise where.error(
            f"this is not valid YAML: {error.problem}{context}. "
            "Indent with spaces, and quote text that holds ': ' or starts with a symbol"
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{file}: this is not UTF-8 or UTF-16 text; save it as UTF-8") from None


def _refuse_no_break_space(source: str | bytes, file: Path | None) -> None:
    """Text pasted from a web page has them. The parser would point to the wrong line."""
    text = source if isinstance(source, str) else source.decode(errors="replace")
    for line, written in enumerate(text.splitlines(), 1):
        if re.search(r"(^ *-?|:)\xa0", written):
            raise Place(Node(None, file, line)).error(
                "this is not valid YAML: found a no-break space; type an ordinary space in its place"
            )


def tree_of(value: object) -> Node:
    """The tree of Python values, so that a mapping is read by the same rules as a file."""
    if isinstance(value, Node):
        return value
    if isinstance(value, Mapping):
        return Node({str(key): tree_of(item) for key, item in value.items()})
    if hasattr(value, "tolist"):
        return tree_of(value.tolist())
    if isinstance(value, list | tuple | range):
        return Node([tree_of(item) for item in value])
    return Node(None if value is None else str(value))


def _is_cut_at_a_comma(event: Any, following: Any) -> bool:
    """Whether unquoted text has a bracket left open, or stands as a key with no colon."""
    if not isinstance(event, yaml.ScalarEvent) or event.style or not event.value:
        return False
    touching = event.end_mark and event.end_mark.index == following.start_mark.index
    return bool(touching or event.value.count("(") > event.value.count(")"))


class _Composer:
    """Builds nodes from parser events, within the limits. Tags are refused, so nothing is constructed."""

    def __init__(self, events: Iterator[Any], file: Path | None) -> None:
        self.events = events
        self.file = file
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.size = 0
        self.deepest = 0
        self.problems = Problems(MOST_PROBLEMS)

    def document(self) -> Node:
        documents = [
            self.node(next(self.events), 0)
            for event in self.events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        documents = [node for node in documents if node.value is not None]
        if len(documents) != 1:
            raise InputError(f"{self.file}: expected one YAML document, found {len(documents) or 'none'}")
        self.problems.raise_any()
        return documents[0]

    def node(self, event: Any, depth: int) -> Node:
        here = Node(None, self.file, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise Place(here).error(f"*{event.anchor} refers to no finished &{event.anchor} above it")
            node, size, height = self.anchors[event.anchor]
            self.grow(size, depth + height, here)
            return node
        if event.tag:
            raise Place(here).error(f"the tag {event.tag} is not allowed; write plain values")
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        self.grow(1 + len(getattr(event, "value", "")) // _CHARACTERS_PER_VALUE, depth, here)
        node = Node(self.value(event, depth + 1), self.file, here.line)
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - size_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return node

    def grow(self, size: int, depth: int, here: Node) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise Place(here).error(f"values may be nested at most {MAX_DEPTH} deep")
        if self.size > MAX_NODES:
            raise Place(here).error(f"a file may hold at most {MAX_NODES:,} values, with aliases expanded")

    def value(self, event: Any, depth: int) -> Value:
        if isinstance(event, yaml.ScalarEvent):
            return None if not event.style and event.value in _NULLS else str(event.value)
        items, previous = [], event
        while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
            items.append(self.node(inner, depth))
            if event.flow_style and _is_cut_at_a_comma(previous, inner):
                message = f"found {previous.value[:60]!r}, but inside {{...}} or [...] a comma ends a value"
                self.problems.add(Place(items[-1]), f"{message}; put quotes around the whole value")
            previous = inner
        return items if isinstance(event, yaml.SequenceStartEvent) else self.mapping(items)

    def mapping(self, items: list[Node]) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, node in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.value, str):
                self.problems.add(Place(key), "a key must be text; quote it")
            elif key.value == "<<" and isinstance(node.value, dict):
                merged |= node.value
            elif key.value in entries:
                first = entries[key.value].line
                self.problems.add(Place(key), f"{key.value!r} is also on line {first}; keep one")
            else:
                entries[key.value] = Node(node.value, self.file, key.line)
        return merged | entries
