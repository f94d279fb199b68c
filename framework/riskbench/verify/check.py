"""`riskbench check`: lint, examples, conformance, and the examples' coverage of the parameters."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from attrs import frozen

from riskbench.engines.loading import load_model
from riskbench.errors import InputError, Problems
from riskbench.spec.schema import Spec
from riskbench.spec.tables import tables_under
from riskbench.testing.checks import ConformanceError
from riskbench.testing.models import check_model
from riskbench.verify.examples import prepare, variants
from riskbench.verify.mutation import Address, Coverage, coverage_of, estimate_in


@frozen
class Verdict:
    name: str
    failures: tuple[str, ...]
    examples: Mapping[str, int]
    """How many cases ran, by origin."""
    coverage: Mapping[Address, Coverage]
    """For each parameter, the kind of example that detects its mutation."""
    unread: tuple[str, ...]
    """Declared inputs that play no part."""


def check_spec(model: str | Path | Spec, *, coverage: bool = True) -> Verdict:
    """Check a spec. One that cannot be read at all raises `InputError`."""
    built = load_model(model)
    spec, problems = built.spec, Problems()
    problems.found.extend(_outside_their_intervals(spec))
    variant = variants(spec)
    cases = []
    for example in spec.examples:
        with problems.gathering():
            try:
                chosen = variant(example.options)
            except InputError as error:
                raise example.place.at("options").error(str(error)) from None
            cases.append(prepare(example, chosen))
            problems.found.extend(cases[-1].failures(chosen))
    other_choices = [
        {name: choice}
        for name, option in spec.options.items()
        for choice in option.choices
        if choice != option.default
    ]
    for options in [{}, *other_choices]:
        with problems.gathering():
            try:
                check_model(variant(options))
            except ConformanceError as error:
                under = "".join(f" with {name}={choice}" for name, choice in options.items())
                problems.found.extend(f"{name}{under}: {reason}" for name, reason in error.failures.items())
                break
    return Verdict(
        name=spec.name,
        failures=tuple(problems.found),
        examples=spec.example_counts(),
        coverage=coverage_of(spec, cases) if coverage and not problems.found else {},
        unread=built.unread,
    )


def _outside_their_intervals(spec: Spec) -> Iterator[str]:
    numbers = spec.place.at("numbers")
    cells = (
        (table.place_of(row), cell)
        for table in tables_under(numbers)
        for column in table.columns.values()
        for row, cell in enumerate(column)
        if cell.endswith((")", "]"))
    )
    for place, text in chain(numbers.leaves(), cells):
        estimate = estimate_in(text)
        if estimate is None or estimate.lower is None or estimate.upper is None:
            continue
        if not estimate.lower <= estimate.value <= estimate.upper:
            yield f"{place}: in {text}, the estimate is outside its interval; compare with the paper"
