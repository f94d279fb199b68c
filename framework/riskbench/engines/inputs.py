"""Completes a spec's inputs for the built-in engines: adds its SNPs, and marks those that nothing reads."""

from collections.abc import Iterable

from attrs import evolve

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


def without_unread(spec: Spec, read: set[str], chosen: set[str]) -> tuple[Spec, tuple[str, ...]]:
    """The spec, asking only for what its rules and chosen options read; and the inputs that nothing reads.

    `read` is what the numbers read under any options, and `chosen` under these.
    """
    spec = spec.reading_only(spec.inputs)
    for name, declared in spec.inputs.items():
        if name in read and declared.unknown == "in_scope":
            raise spec.place.at("inputs", name, "unknown").error(
                f"`in_scope` is for an input that only `scope` reads, but the numbers read {name}; "
                "choose refuse, average or rule"
            )

    def with_rules(names: set[str]) -> set[str]:
        names = names.union(*(rule.names for rule in spec.scope.values()))
        conditions = [each.applies for name, each in spec.inputs.items() if name in names and each.applies]
        return names.union(*(rule.names for rule in conditions))

    read = with_rules(read)
    return spec.reading_only(with_rules(chosen)), tuple(name for name in spec.inputs if name not in read)
