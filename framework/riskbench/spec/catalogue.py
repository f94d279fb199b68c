"""Finds specs by name or path, and resolves `extends`. It imports no numpy, so listing models is quick."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from riskbench import registry
from riskbench.config.tree import Node, Place, read_yaml
from riskbench.errors import InputError, choices

FOLDERS_VARIABLE = "RISKBENCH_SPECS"
MAX_ANCESTORS = 20
_SUFFIXES = (".yaml", ".yml")
NOT_INHERITED = ("name", "title", "examples", "fitted")


def catalogue(folders: Sequence[Path] = (), *, strict: bool = False) -> dict[str, Path]:
    """The file of each model, from plugins, from `RISKBENCH_SPECS` and from the given folders.

    A file that is not YAML is named and left out, unless `strict`.
    """
    own = [Path(name) for name in os.environ.get(FOLDERS_VARIABLE, "").split(os.pathsep) if name]
    found: dict[str, Path] = {}
    for path in _spec_files([*registry.spec_paths(), *own, *folders]):
        try:
            name = _name_in(path, path.stat().st_mtime_ns)
        except InputError as error:
            if strict:
                raise
            registry.log.warning("A spec was left out: %s", error)
            continue
        if name and not found.setdefault(name, path).samefile(path):
            raise InputError(f"two models are named {name!r}: {found[name]} and {path}; rename one")
    return dict(sorted(found.items()))


def locate(model: str | Path, folders: Sequence[Path] = (), place: Place | None = None) -> Path:
    """The file of a model, given its name or its path relative to the file at `place`."""
    if Path(model).suffix.lower() in _SUFFIXES:
        path = (place or Place()).path(str(model))
        if path.is_file():
            return path
        message = f"there is no file {path}"
    else:
        known = catalogue(folders)
        if str(model) in known:
            return known[str(model)]
        message = f"there is no model named {str(model)!r}; {choices(str(model), known)}; or a .yaml file"
    raise place.error(message) if place else InputError(message)


def resolved_tree(spec: Path | Node, folders: Sequence[Path] = ()) -> Node:
    """A spec's tree, laid over those of its ancestors."""
    lineage = [spec if isinstance(spec, Node) else read_yaml(spec)]
    while (parent := lineage[-1].child("extends")) and isinstance(parent.value, str):
        place = Place(parent, ("extends",))
        if len(lineage) > MAX_ANCESTORS:
            raise place.error(f"specs extend each other in a circle, or more than {MAX_ANCESTORS} deep")
        lineage.append(read_yaml(locate(parent.value, folders, place)))
    tree = lineage.pop()
    for child in reversed(lineage):
        tree = tree.without(*NOT_INHERITED).overlaid(child)
    return tree


def _spec_files(paths: Iterable[Path]) -> Iterable[Path]:
    for path in paths:
        if path.is_dir():
            yield from sorted(file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES)
        elif path.is_file():
            yield path
        else:
            raise InputError(f"{path}: there is no such folder of specs")


@cache
def _name_in(path: Path, modified: int) -> str | None:
    """None for YAML that is no spec, such as a study kept in the same folder."""
    tree = read_yaml(path)
    name = tree.child("name")
    is_spec = tree.child("engine") or tree.child("extends")
    return name.value if is_spec and name and isinstance(name.value, str) else None
