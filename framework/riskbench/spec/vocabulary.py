"""Inputs that several models share. A spec that names one without a `type` gets its declaration."""

from functools import cache
from pathlib import Path

from attrs import evolve

from riskbench import registry
from riskbench.config.structure import structure
from riskbench.config.tree import Node, Place, read_yaml
from riskbench.errors import InputError

CORE_VOCABULARY = Path(__file__).with_name("vocabulary.yaml")


def vocabulary_files() -> list[Path]:
    return [CORE_VOCABULARY, *registry.vocabulary_paths()]


def shared_input(name: str) -> Node | None:
    """The declaration of an input, if the core or a plugin has one. Plugins may repeat it, but not differ."""
    if name not in _declarations():
        return None
    first, *others = _declarations()[name]
    for other in others:
        if other.plain() != first.plain():
            raise InputError(
                f"the input {name} is declared in two ways, at {Place(first)} and at {Place(other)}; "
                "give it a `type` in the spec"
            )
    return first


def with_vocabulary(spec: Node) -> Node:
    """A spec's tree with the shared declarations beneath its own."""
    inputs = spec.child("inputs")
    if not (isinstance(spec.value, dict) and inputs and isinstance(inputs.value, dict)):
        return spec
    completed = {
        name: shared.overlaid(node) if not node.child("type") and (shared := shared_input(name)) else node
        for name, node in inputs.value.items()
    }
    return evolve(spec, value={**spec.value, "inputs": evolve(inputs, value=completed)})


@cache
def _declarations() -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for path in vocabulary_files():
        try:
            declared = structure(read_yaml(path), dict[str, Node])
            for name, node in declared.items():
                structure(Place(node, (name,)), dict[str, Node])
        except InputError as error:
            registry.log.warning("A vocabulary was left out: %s", error)
            continue
        for name, node in declared.items():
            found.setdefault(name, []).append(node)
    return found
