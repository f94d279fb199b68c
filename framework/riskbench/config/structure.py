"""Converts a YAML tree to typed records, by the declared type of each field, reporting every fault.

Understood: str, float, int, bool, Path, Literal, tuples, Mapping, unions, Node and attrs classes.
- A class with a `from_text(text)` classmethod may be written as one value; with `from_place(place)` it
  reads its own node.
- A field of type `Place` is filled with where the record stands.
- A record checks itself by raising `ValueError`, or `place.error(...)`, in `__attrs_post_init__`.
- One value stands for a list of one. A union takes the first member of the value's shape.
- A key that is a Python keyword belongs to the field of that name with a trailing underscore.
"""

import types
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import attrs

from riskbench.config.printed import TRUTH, parse_number
from riskbench.config.tree import MOST_PROBLEMS, Node, Place
from riskbench.errors import InputError, Problems, choices

T = TypeVar("T")

_SHAPE_NAMES: dict[type, str] = {str: "one value", list: "a list", dict: "keys with values"}


def structure(source: Node | Place, target: type[T]) -> T:
    """Read a tree, or the part of one at a place, as `target`."""
    converted: T = _convert(source if isinstance(source, Place) else Place(source), target)
    return converted


@cache
def keys_of(record: type) -> dict[str, tuple["attrs.Attribute[Any]", Any]]:
    """The keys that a record is written with, each with its field and type."""
    hints = get_type_hints(record)
    return {
        field.name.removesuffix("_"): (field, hints[field.name])
        for field in attrs.fields(record)
        if field.init and hints[field.name] is not Place
    }


def is_union(target: Any) -> bool:
    return get_origin(target) in (Union, types.UnionType)


def _convert(place: Place, target: Any) -> Any:
    value = place.node.value
    if target is Node:
        return place.node
    if target is Place:
        return place
    if is_union(target):
        if value is None and type(None) in get_args(target):
            return None
        members = [member for member in get_args(target) if member is not type(None)]
        target = next((member for member in members if type(value) in shapes(member)), members[0])
    origin = get_origin(target)
    if origin is tuple and isinstance(value, str | dict) and ... in get_args(target):
        return (_convert(place, get_args(target)[0]),)
    if type(value) not in shapes(target):
        found = "nothing" if value is None else repr(value[:60]) if isinstance(value, str) else None
        expected = " or ".join(_SHAPE_NAMES[shape] for shape in shapes(target))
        if shapes(target) == (dict,) and attrs.has(target):
            expected += f" ({', '.join(keys_of(target))})"
        raise place.error(f"found {found or _SHAPE_NAMES[type(value)]}, expected {expected}")
    try:
        if hasattr(target, "from_place"):
            return target.from_place(place)
        if isinstance(value, str):
            return _scalar(place, value, target)
        if isinstance(value, list):
            return _sequence(place, len(value), get_args(target))
        assert isinstance(value, dict)
        return (
            _mapping(place, value, *get_args(target)) if origin else _record(place.node, place.keys, target)
        )
    except InputError:
        raise
    except ValueError as error:
        raise place.error(str(error)) from None


@cache
def shapes(target: Any) -> tuple[type, ...]:
    origin = get_origin(target)
    if origin is tuple:
        return (list,)
    if origin in (dict, Mapping):
        return (dict,)
    if hasattr(target, "from_place"):
        return tuple(getattr(target, "shapes", (str,)))
    if attrs.has(target):
        return (dict, str) if hasattr(target, "from_text") else (dict,)
    return (str,)


def _scalar(place: Place, text: str, target: Any) -> Any:
    if hasattr(target, "from_text"):
        record = target.from_text(text)
        return attrs.evolve(record, **dict.fromkeys(_place_fields(target), place))
    if target is float:
        return parse_number(text)
    if target is int:
        if not (number := parse_number(text)).is_integer():
            raise ValueError(f"found {text!r}, expected a whole number")
        return int(number)
    if target is Path:
        return place.path(text)
    if target is str:
        return text
    allowed = TRUTH if target is bool else {str(name).lower(): name for name in get_args(target)}
    assert target is bool or get_origin(target) is Literal, f"{target} cannot be read from YAML"
    if text.strip().lower() not in allowed:
        raise ValueError(f"found {text[:60]!r}; {choices(text, allowed)}")
    return allowed[text.strip().lower()]


def _sequence(place: Place, size: int, members: tuple[Any, ...]) -> tuple[Any, ...]:
    if ... in members:
        members = members[:1] * size
    if size != len(members):
        raise ValueError(f"found {size} values, expected {len(members)}")
    problems, items = Problems(MOST_PROBLEMS), []
    for index, member in enumerate(members):
        with problems.gathering():
            items.append(_convert(place.at(index), member))
    problems.raise_any()
    return tuple(items)


def _mapping(place: Place, nodes: dict[str, Node], key_type: Any, value_type: Any) -> dict[Any, Any]:
    problems, entries = Problems(MOST_PROBLEMS), {}
    for text, node in nodes.items():
        with problems.gathering():
            key = _convert(Place(attrs.evolve(node, value=text), (*place.keys, text)), key_type)
            if key in entries:
                raise place.at(text).error(f"{text!r} is given twice; keep one")
            entries[key] = _convert(place.at(text), value_type)
    problems.raise_any()
    return entries


@lru_cache(maxsize=1024)  # `check` reads hundreds of copies of a tree, which share nearly every node
def _record(whole: Node, path: tuple[str | int, ...], target: Any) -> Any:
    place, nodes = Place(whole, path), whole.value
    assert isinstance(nodes, dict)
    problems, keys = Problems(MOST_PROBLEMS), keys_of(target)
    values: dict[str, Any] = dict.fromkeys(_place_fields(target), place)
    for key, node in nodes.items():
        if key not in keys:
            problems.add(place.at(key), f"unknown key; {choices(key, keys)}")
            continue
        field, hint = keys[key]
        if node.value is not None or field.default is attrs.NOTHING:
            with problems.gathering():
                values[field.alias] = _convert(place.at(key), hint)
    for key, (field, _) in keys.items():
        if key not in nodes and field.default is attrs.NOTHING:
            problems.add(place, f"the key {key!r} is missing")
    problems.raise_any()
    return target(**values)


@cache
def _place_fields(record: type) -> tuple[str, ...]:
    return tuple(name for name, hint in get_type_hints(record).items() if hint is Place)
