"""From a name or a path to a spec."""

from collections.abc import Sequence
from pathlib import Path

from riskbench import registry
from riskbench.config.structure import structure
from riskbench.config.tree import Node, Place
from riskbench.errors import Problems
from riskbench.spec.catalogue import locate, resolved_tree
from riskbench.spec.schema import Spec
from riskbench.spec.tables import MAX_TABLE_BYTES, tables_under
from riskbench.spec.vocabulary import with_vocabulary


def load_spec(model: str | Path, folders: Sequence[Path] = ()) -> Spec:
    """Read a spec, given its registered name or its path."""
    return spec_of(resolved_tree(locate(model, folders), folders))


def spec_of(tree: Node) -> Spec:
    """Type a resolved tree, reporting the faults of the engine's block together with the rest."""
    tree = with_vocabulary(tree)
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
