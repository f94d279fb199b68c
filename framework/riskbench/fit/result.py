"""What a fit made, and the files that it is saved in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from attrs import frozen

from riskbench.errors import InputError
from riskbench.files import write_files
from riskbench.model import Model
from riskbench.report.writing import input_files, report_files
from riskbench.spec.catalogue import resolved_tree
from riskbench.spec.loading import load_model, spec_of
from riskbench.spec.schema import Spec
from riskbench.spec.structure import keys_of
from riskbench.spec.tree import Node, Place, tree_of
from riskbench.spreadsheet import csv_text
from riskbench.study.results import Results

_WIDTH, _ONE_LINE = 110, 90


@frozen(eq=False)
class FittedModel:
    tree: Node
    """The spec as it is written."""
    tables: Mapping[str, pd.DataFrame]
    validation: Results | None
    sources: tuple[Path, ...]
    """The files that were read, which are never written over."""

    @property
    def spec(self) -> Spec:
        return spec_of(resolved_tree(self.tree))

    @property
    def model(self) -> Model[Any]:
        return load_model(self.spec)

    def write(self, path: str | Path, folder: str | Path | None = None, *, force: bool = False) -> Path:
        """Write the spec, and the tables and any report to `folder`, which is returned. Default: NAME-fit.

        A file that riskbench did not write, or that has been edited since, is replaced only with `force`.
        """
        path = require_yaml(Path(path))
        folder = Path(folder or default_folder(path))
        tree, copies = _with_own_tables(self.tree, path)
        contents: dict[Path, str | bytes] = {
            **{folder / f"{name}.csv": csv_text(table) for name, table in self.tables.items()},
            **{copy: original.read_bytes() for original, copy in copies.items()},
            path: spec_text(tree),
        }
        inputs, report = [*self.sources, *copies], None
        if self.validation:
            report = folder / "validation"
            contents |= report_files(self.validation, report)
            inputs += input_files(self.validation)
        write_files(contents, inputs, force=force, report=report)
        return folder


def default_folder(spec: Path) -> Path:
    return spec.with_name(f"{spec.stem}-fit")


def require_yaml(path: Path) -> Path:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{path}: a spec's name must end in .yaml")
    return path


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


def table_files(block: Place) -> dict[tuple[str | int, ...], Path]:
    """The CSV files that a block names, by their keys. A `source` may name one, and is only text."""
    return {
        place.keys: path
        for place, text in block.leaves()
        if text.lower().endswith(".csv")
        and place.keys[-1] != "source"
        and (path := place.path(text)).is_file()
    }


def _with_own_tables(tree: Node, path: Path) -> tuple[Node, dict[Path, Path]]:
    """The tree with each CSV file that it names replaced by a copy beside the spec, and those copies."""
    copies: dict[Path, Path] = {}
    for keys, original in table_files(Place(tree)).items():
        name = f"{path.stem}-{len(copies) + 1}-{original.name}"
        tree = tree.replaced(keys, tree_of(copies.setdefault(original, path.with_name(name)).name))
    return tree, copies
