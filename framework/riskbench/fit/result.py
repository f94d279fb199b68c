"""What a fit made, and the files that it is saved in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from attrs import frozen

from riskbench.config.tree import Node, Place, tree_of
from riskbench.engines.loading import load_model
from riskbench.errors import InputError
from riskbench.fit.spec_writer import spec_text
from riskbench.model import Model
from riskbench.output.spreadsheet import csv_text
from riskbench.output.writing import write_files
from riskbench.report.write import report_files
from riskbench.spec.catalogue import resolved_tree
from riskbench.spec.loading import spec_of
from riskbench.spec.schema import Spec
from riskbench.spec.tables import tables_under
from riskbench.study.results import Results


@frozen(eq=False)
class FittedModel:
    """What `fit_model` returns: a spec, with the tables and validation behind it."""

    tree: Node
    """The spec as it will be written. Its type is internal; use `spec` or `write`."""
    tables: Mapping[str, pd.DataFrame]
    """The method's tables by name, such as `coefficients`."""
    validation: Results | None
    """The results of internal validation, if the fit file asked for it."""
    sources: tuple[Path, ...]
    """The files that were read, which are never written over."""

    @property
    def spec(self) -> Spec:
        """The fitted spec."""
        return spec_of(resolved_tree(self.tree))

    @property
    def model(self) -> Model[Any]:
        """The fitted model, ready for `predict`."""
        return load_model(self.spec)

    def write(self, path: str | Path, folder: str | Path | None = None, *, force: bool = False) -> Path:
        """Write the spec, its tables and any report of validation.

        Args:
            path: The spec's file, which ends in .yaml.
            folder: For the tables and the report. Default: NAME-fit, beside the spec.
            force: Whether to replace a file that riskbench did not write, or that has been edited since.

        Returns:
            That folder.

        Raises:
            InputError: If a file would be replaced that may not be.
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
            inputs += self.validation.input_files
        write_files(contents, inputs, force=force, report=report)
        return folder


def default_folder(spec: Path) -> Path:
    return spec.with_name(f"{spec.stem}-fit")


def require_yaml(path: Path) -> Path:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{path}: a spec's name must end in .yaml")
    return path


def _with_own_tables(tree: Node, path: Path) -> tuple[Node, dict[Path, Path]]:
    """The tree with each CSV file that it names replaced by a copy beside the spec, and those copies."""
    copies: dict[Path, Path] = {}
    for table in tables_under(Place(tree)):
        keys, original = table.place.keys, table.path
        name = f"{path.stem}-{len(copies) + 1}-{original.name}"
        tree = tree.replaced(keys, tree_of(copies.setdefault(original, path.with_name(name)).name))
    return tree, copies
