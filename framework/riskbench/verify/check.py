"""`riskbench check`: lint, examples, conformance, and which numbers the examples reach."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from attrs import evolve, frozen

from riskbench.errors import InputError, Problems
from riskbench.model import Model
from riskbench.parallel import tracked
from riskbench.spec.loading import load_model
from riskbench.spec.schema import Spec
from riskbench.spec.tree import Place
from riskbench.testing.checks import ConformanceError
from riskbench.testing.models import check_model
from riskbench.verify.examples import Cases, prepare
from riskbench.verify.slips import estimate_in, slips


@frozen
class Verdict:
    name: str
    failures: tuple[str, ...]
    examples: Mapping[str, int]
    """How many cases ran, by origin."""
    reach: Mapping[str, str]
    """For each number, what notices a slip in it: `outside`, `snapshot`, `loader` or `nothing`."""


def check_spec(model: str | Path | Spec, *, reach: bool = True) -> Verdict:
    """Check a spec. One that cannot be read at all raises `InputError`."""
    built = load_model(model)
    spec, problems = built.spec, Problems()
    problems.found.extend(_outside_their_intervals(spec))
    variant = _variants(spec)
    cases = []
    for example in spec.examples:
        with problems.gathering():
            cases.append(prepare(example, variant(example.options)))
            problems.found.extend(cases[-1].misses(variant(example.options)))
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
                chosen = "".join(f" with {name}={choice}" for name, choice in options.items())
                problems.found.extend(f"{name}{chosen}: {reason}" for name, reason in error.failures.items())
                break
    return Verdict(
        name=spec.name,
        failures=tuple(problems.found),
        examples=spec.example_counts(),
        reach=_reach(spec, cases) if reach and not problems.found else {},
    )


def _outside_their_intervals(spec: Spec) -> Iterator[str]:
    for place, text in spec.place.at("numbers").leaves():
        estimate = estimate_in(text)
        if estimate is None or estimate.lower is None or estimate.upper is None:
            continue
        if not estimate.lower <= estimate.value <= estimate.upper:
            yield f"{place}: in {text}, the estimate is outside its interval; compare with the paper"


def _variants(spec: Spec) -> Callable[[Mapping[str, str]], Model[Any]]:
    """The spec's model under given options, each built once."""
    built: dict[tuple[tuple[str, str], ...], Model[Any]] = {}

    def variant(options: Mapping[str, str]) -> Model[Any]:
        key = tuple(sorted(options.items()))
        if key not in built:
            built[key] = load_model(spec, options)
        return built[key]

    return variant


def _reach(spec: Spec, cases: Sequence[Cases]) -> dict[str, str]:
    outside_first = sorted(cases, key=lambda case: case.example.origin != "outside")
    reach: dict[str, str] = {}
    with TemporaryDirectory() as scratch, np.errstate(all="ignore"):
        for slip in tracked(slips(spec.place, Path(scratch)), None, f"Changing each number of {spec.name}"):
            variant = _variants(evolve(spec, place=Place(slip.tree)))
            try:
                variant({})
                noticing = (case for case in outside_first if case.misses(variant(case.example.options)))
                reach[slip.where] = next((case.example.origin for case in noticing), "nothing")
            except InputError:
                reach[slip.where] = "loader"
    return reach
