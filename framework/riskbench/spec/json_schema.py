"""A JSON Schema for editors, derived from the same types that read specs."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs

from riskbench import registry
from riskbench.config.structure import is_union, keys_of, shapes
from riskbench.config.tree import Node, Place
from riskbench.spec.schema import Spec

# An editor's YAML parser infers the type of an unquoted value, and a number may be text such as −0.5.
_ONE_VALUE = {"type": ["string", "number", "boolean"]}
_NUMBER = {"type": ["number", "string"], "pattern": "^[-+−–0-9.eE ]+$"}
_SHAPES: dict[type, object] = {str: _ONE_VALUE, list: {"type": "array"}, dict: {"type": "object"}}


def spec_schema() -> str:
    """The schema of a spec, with the `numbers` of every installed engine."""
    definitions: dict[str, Any] = {}
    engines = [
        {
            "if": {"properties": {"engine": {"const": name}}, "required": ["engine"]},
            "then": {"properties": {"numbers": _schema(engine.numbers_type, definitions)}},
        }
        for name, engine in sorted(registry.engines().items())
    ]
    whole = _record(Spec, definitions)
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "riskbench spec",
        "type": "object",
        "propertyNames": {"enum": list(keys_of(Spec))},
        # A spec that extends another holds only what differs.
        "if": {"required": ["extends"]},
        "then": {"required": ["name", "title"]},
        "else": {"allOf": [whole, *engines]},
        "definitions": definitions,
    }
    # The vocabulary supplies the type of its inputs.
    definitions["Input"]["required"].remove("type")
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _schema(target: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    origin, members = get_origin(target), get_args(target)
    if target in (Node, Place):
        return {}
    if is_union(target):
        return {"anyOf": [_schema(member, definitions) for member in members]}
    if origin is Literal:
        return {"enum": list(members)}
    if origin is tuple and ... in members:
        item = _schema(members[0], definitions)
        return {"anyOf": [{"type": "array", "items": item}, item]}
    if origin is tuple:
        return {"type": "array", "items": [_schema(member, definitions) for member in members]}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": _schema(members[1], definitions)}
    if hasattr(target, "from_place"):
        return {"anyOf": [_SHAPES[shape] for shape in shapes(target)]}
    if attrs.has(target):
        name = (
            target.__name__
            if target.__module__.startswith("riskbench.")
            else f"{target.__module__}.{target.__name__}"
        )
        if name not in definitions:
            definitions[name] = {}
            definitions[name] = _record(target, definitions)
        reference = {"$ref": f"#/definitions/{name}"}
        return {"anyOf": [reference, _ONE_VALUE]} if hasattr(target, "from_text") else reference
    simple: dict[Any, dict[str, Any]] = {
        type(None): {"type": "null"},
        float: _NUMBER,
        int: _NUMBER,
        bool: {"enum": [True, False, "yes", "no"]},
        Path: {"type": "string"},
        str: _ONE_VALUE,
    }
    return simple[target]


def _record(target: type, definitions: dict[str, Any]) -> dict[str, Any]:
    keys = keys_of(target)
    return {
        "description": (target.__doc__ or target.__name__).splitlines()[0],
        "type": "object",
        "properties": {key: _schema(hint, definitions) for key, (_, hint) in keys.items()},
        "required": [key for key, (field, _) in keys.items() if field.default is attrs.NOTHING],
        "additionalProperties": False,
    }
