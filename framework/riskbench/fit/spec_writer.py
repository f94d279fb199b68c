"""Writes a spec's tree as YAML that reads like one typed by hand."""

from typing import Any

import yaml

from riskbench.config.structure import keys_of
from riskbench.config.tree import Node
from riskbench.spec.schema import Spec

_WIDTH, _ONE_LINE = 110, 90


def spec_text(tree: Node) -> str:
    """YAML with the keys in their usual order, and a blank line before each block."""
    parts = [
        yaml.serialize(
            _node({key: node.plain()}, top=True), Dumper=yaml.BaseDumper, width=_WIDTH, allow_unicode=True
        )
        for key in keys_of(Spec)
        if (node := tree.child(key))
    ]
    return "".join(f"\n{part}" if part.split("\n")[0].endswith(":") else part for part in parts)


def _node(value: Any, *, top: bool = False) -> yaml.Node:
    """Every value is text to a spec, so only what would read as nothing needs quotes."""
    tags = yaml.resolver.BaseResolver
    if not isinstance(value, dict | list):
        style = '"' if value is not None and value.lower() in ("", "~", "null") else None
        return yaml.ScalarNode(tags.DEFAULT_SCALAR_TAG, "null" if value is None else value, style=style)
    items = list(value.values() if isinstance(value, dict) else value)
    flat = not top and not any(isinstance(item, dict | list) for item in items)
    if isinstance(value, list):
        inline = flat and (len(str(value)) < _ONE_LINE or not any(" " in str(item) for item in items))
        return yaml.SequenceNode(tags.DEFAULT_SEQUENCE_TAG, [*map(_node, value)], flow_style=inline)
    pairs = [(_node(key), _node(item)) for key, item in value.items()]
    inline = flat and not any(" (" in str(item) for item in items) and len(str(value)) < _ONE_LINE
    return yaml.MappingNode(tags.DEFAULT_MAPPING_TAG, pairs, flow_style=inline)
