"""From a name or a path to a spec, and from a spec to a model."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from riskbench import registry
from riskbench.errors import Problems, choices
from riskbench.model import Model
from riskbench.spec.catalogue import locate, resolved_tree
from riskbench.spec.schema import VOCABULARY, Spec
from riskbench.spec.structure import structure
from riskbench.spec.tables import MAX_TABLE_BYTES, located, tables_under
from riskbench.spec.tree import Node, Place, read_yaml


def load_spec(model: str | Path, folders: Sequence[Path] = ()) -> Spec:
    """Read a spec, given its registered name or its path."""
    return spec_of(resolved_tree(locate(model, folders), folders))


def load_model(
    model: str | Path | Spec, options: Mapping[str, object] | None = None, folders: Sequence[Path] = ()
) -> Model[Any]:
    """Build a model, given its registered name, the path of its spec, or the spec."""
    spec = model if isinstance(model, Spec) else load_spec(model, folders)
    engine = registry.pick(registry.engines(), spec.engine, "engine", spec.place.at("engine"))
    numbers = structure(spec.place.at("numbers"), engine.numbers_type)
    return engine(spec, numbers, _chosen_options(spec, options or {}))


def as_model(
    model: str | Path | Spec | Model[Any], options: Mapping[str, object] | None = None
) -> Model[Any]:
    """A model from any of the ways to name one."""
    if not isinstance(model, Model):
        return load_model(model, options)
    return load_model(model.spec, {**model.options, **options}) if options else model


def spec_of(tree: Node) -> Spec:
    """Type a resolved tree, reporting the faults of the engine's block together with the rest."""
    tree = _with_vocabulary(tree)
    size = sum(table.path.stat().st_size for table in tables_under(Place(tree)))
    Place(tree).at_most(MAX_TABLE_BYTES, size, "bytes in tables, counting each whenever it is named")
    problems = Problems()
    with problems.gathering():
        return structure(tree, Spec)
    named = tree.child("engine")
    if named and isinstance(named.value, str) and tree.child("numbers"):
        with problems.gathering():
            engine = registry.pick(registry.engines(), named.value, "engine", Place(tree).at("engine"))
            structure(Place(tree).at("numbers"), engine.numbers_type)
    problems.raise_any()
    raise AssertionError("a spec that failed has problems")


@cache
def vocabulary() -> Node:
    return read_yaml(VOCABULARY)


def _with_vocabulary(tree: Node) -> Node:
    inputs = tree.child("inputs")
    if not (isinstance(tree.value, dict) and inputs and isinstance(inputs.value, dict)):
        return tree
    completed = {
        name: shared.overlaid(node)
        if (shared := vocabulary().child(name)) and not node.child("type")
        else node
        for name, node in inputs.value.items()
    }
    return evolve(tree, value={**tree.value, "inputs": evolve(inputs, value=completed)})


def _chosen_options(spec: Spec, given: Mapping[str, object]) -> dict[str, str]:
    problems = Problems()
    chosen = {
        name: located(option.default, spec.place.at("options", name, "default"))
        for name, option in spec.options.items()
    }
    for name, value in given.items():
        if name not in spec.options:
            problems.add(spec.name, f"there is no option {name!r}; {choices(name, spec.options)}")
            continue
        allowed = {choice.casefold(): choice for choice in spec.options[name].choices}
        if allowed and str(value).casefold() not in allowed:
            problems.add(
                f"{spec.name}, option {name}", f"found {value!r}; {choices(str(value), allowed.values())}"
            )
        chosen[name] = allowed.get(str(value).casefold(), str(value))
    problems.raise_any()
    return chosen
