"""A model's card: its inputs, scope and sources, and how far it is verified."""

from collections.abc import Iterator
from typing import Any

from riskbench.config.tree import Place
from riskbench.model import Model
from riskbench.report.console import print_table, print_text
from riskbench.spec.schema import Input, Spec

_KINDS = {
    "absolute": "absolute risk (competing events allowed for)",
    "net": "net risk (competing events not allowed for)",
    "probability": "a probability",
    "score": "a relative score",
}


def print_card(model: Model[Any]) -> None:
    spec = model.spec
    print_text(f"{spec.name}: {spec.title}", bold=True)
    kinds = [_KINDS[kind] for kind in sorted(model.kinds, key=lambda kind: kind != spec.kind)]
    print_text(f"Predicts {spec.outcome.replace('_', ' ')}, as {' or '.join(kinds)}.")
    if model.published_horizons is not None:
        print_text(f"It {model.horizon_limits()}.")
    print_text(spec.citation)
    if spec.caveat:
        print_text(f"\n{spec.caveat}", bold=True)
    print_table(
        "Inputs",
        ("name", "values", "if unknown"),
        [(name, _values(declared), declared.handling) for name, declared in spec.inputs.items()],
    )
    print_table("Scope", ("who", "rule"), [(meaning, rule.text) for meaning, rule in spec.scope.items()])
    print_table(
        "Options",
        ("name", "default", "choices", "meaning"),
        [
            (name, item.default, ", ".join(item.choices), item.description)
            for name, item in spec.options.items()
        ],
    )
    print_table("Sources", ("numbers", "status", "source"), list(_sources(spec.place.at("numbers"))))
    print_text("\nVerification", bold=True)
    for paragraph in _verification(spec):
        print_text(paragraph + "\n")


def _values(declared: Input) -> str:
    if declared.type == "category":
        values = ", ".join(declared.levels)
    elif declared.type == "yes_no":
        values = "yes, no"
    else:
        limits = "{:g} to {:g}".format(*declared.range) if declared.range else f"a {declared.type}"
        values = f"{limits} {declared.unit}".strip()
    return f"{values} ({declared.description})" if declared.description else values


def _sources(place: Place) -> Iterator[tuple[str, str, str]]:
    source, status = place.at("source").node.value, place.at("status").node.value
    if isinstance(source, str) and isinstance(status, str):
        yield place.key.removeprefix("numbers."), status, source
    for child in place.children():
        yield from _sources(child)


def _verification(spec: Spec) -> Iterator[str]:
    yield (
        "{outside:,} examples from outside, and {snapshot:,} snapshots of its own output".format(
            **spec.example_counts()
        )
        + ", which `riskbench check` runs."
    )
    if fitted := spec.fitted:
        parent = f" from {fitted.parent}" if fitted.parent else ""
        yield f"Fitted{parent} by the method {fitted.method}, to data with SHA-256 {fitted.data_sha256}."
    yield from spec.notes
