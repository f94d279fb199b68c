"""What the plain engines make of a spec's inputs, once they know which the numbers read."""

from collections.abc import Iterable

from attrs import evolve

from riskbench.spec.expression import Expression
from riskbench.spec.schema import Input, Spec

_ALLELES = (0.0, 2.0)
_SNP = Input(type="number", unknown="average", unit="alleles", range=_ALLELES)


def with_snps(spec: Spec, snps: Iterable[str]) -> Spec:
    """A SNP needs no declaration, and whatever is declared, it has at most two copies."""
    inputs = dict(spec.inputs)
    for name in snps:
        declared = inputs.get(name, _SNP)
        low, high = declared.range or _ALLELES
        if declared.type not in ("number", "count") or low < _ALLELES[0] or high > _ALLELES[1]:
            raise spec.place.at("inputs", name).error(
                f"the term for {name} has a `frequency`, so this must be a number of alleles, from 0 to 2"
            )
        inputs[name] = evolve(declared, range=(low, high))
    return evolve(spec, inputs=inputs)


def without_unread(spec: Spec, read: set[str]) -> tuple[Spec, tuple[str, ...]]:
    """The spec, asking for no input that neither its numbers nor its rules read; and those inputs."""
    for name, declared in spec.inputs.items():
        if name in read and declared.unknown == "in_scope":
            raise spec.place.at("inputs", name, "unknown").error(
                f"`in_scope` is for an input that only `scope` reads, but the numbers read {name}; "
                "choose refuse, average or rule"
            )
    rules = [*spec.scope.values(), *(each.applies for each in spec.inputs.values() if each.applies)]
    read = read | {name for rule in rules for name in rule.names}
    never = Expression("no")
    unread = {
        name: evolve(declared, optional=True, applies=never, rule="not used")
        for name, declared in spec.inputs.items()
        if name not in read
    }
    return evolve(spec, inputs={**spec.inputs, **unread}), tuple(unread)
