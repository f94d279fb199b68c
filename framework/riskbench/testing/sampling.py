"""Made-up people for any spec, drawn from its declared inputs."""

from contextlib import suppress
from typing import Any

import numpy as np

from riskbench.columns import Categories, Column, FloatArray
from riskbench.config.printed import numbers_in, parse_number
from riskbench.dataset import Dataset
from riskbench.model import Model
from riskbench.spec.schema import Input, Spec

_REDRAWS = 60


def bounds(declared: Input) -> tuple[float, float]:
    """The range from which values are drawn."""
    if declared.type == "category":
        return 0, len(declared.levels) - 1
    return declared.range or {"yes_no": (0, 1), "count": (0, 5), "number": (0, 10)}[declared.type]


def random_people(model: Model[Any], size: int, seed: int, unknown: float = 0.1) -> Dataset:
    """Make up people from a model's declared inputs, most of them in its scope.

    Args:
        model: The model.
        size: How many people.
        seed: For the random draws.
        unknown: The share of unknown cells. A required input has a fifth of that.

    Returns:
        A dataset for `Model.predict`.
    """
    random = np.random.default_rng(seed)
    spec = model.spec
    values = {name: _draw(declared, size, unknown, random) for name, declared in spec.inputs.items()}
    known_values = _known_values(spec)
    for name, known in known_values.items():
        if not spec.inputs[name].range:
            rows = ~np.isnan(values[name])
            values[name][rows] = _draw_near(known, spec.inputs[name], int(rows.sum()), random)
    outsiders = random.random(size) < 0.05
    for attempt in range(_REDRAWS):
        broken = False
        for rule in spec.scope.values():
            rows = (rule.numbers(as_columns(spec, values), size) == 0) & ~outsiders
            for name in rule.names if rows.any() else ():
                broken = True
                redrawn = rows & (random.random(size) < 0.5)
                declared, count = spec.inputs[name], int(redrawn.sum())
                values[name][redrawn] = (
                    _draw_near(known_values[name], declared, count, random)
                    if name in known_values and attempt % 2
                    else _draw(declared, count, 0 if name in known_values else unknown, random)
                )
        if not broken:
            break
    return with_attachments(model, Dataset(size, as_columns(spec, values)), seed)


def with_attachments(model: Model[Any], data: Dataset, seed: int | None) -> Dataset:
    return Dataset(len(data), data.columns, model.sample_attachments(data, seed))


def as_columns(spec: Spec, values: dict[str, Any]) -> dict[str, Column]:
    """Columns from arrays of floats, in which a category is the index of its level."""
    return {
        name: Categories(np.nan_to_num(values[name], nan=-1).astype(np.int32), declared.levels)
        if declared.type == "category"
        else values[name]
        for name, declared in spec.inputs.items()
    }


def _draw(declared: Input, size: int, unknown: float, random: np.random.Generator) -> Any:
    low, high = bounds(declared)
    if declared.type == "number":
        values = random.uniform(low, high, size)
        values = np.where(random.random(size) < 0.5, np.clip(np.round(values), low, high), values)
    elif declared.type == "count":
        # Small counts are the ones that models tell apart.
        values = np.minimum(np.ceil(low) + random.geometric(0.45, size) - 1.0, np.floor(high))
    else:
        values = random.integers(int(low), int(high) + 1, size).astype(np.float64)
    share = unknown / 5 if declared.unknown == "refuse" else unknown
    return np.where(random.random(size) < share, np.nan, values)


def _known_values(spec: Spec) -> dict[str, FloatArray]:
    """For each numeric input: its values in the examples, and the numbers in the rules of scope on it."""
    found: dict[str, set[float]] = {
        name: set() for name, declared in spec.inputs.items() if declared.type in ("number", "count")
    }
    for rule in spec.scope.values():
        for name in found.keys() & rule.names:
            signs = (1, -1) if "-" in rule.text or "−" in rule.text else (1,)
            found[name].update(sign * float(number[0]) for number in numbers_in(rule.text) for sign in signs)
    for example in spec.examples:
        columns = example.table.columns.items() if example.table else ()
        for name, cell in {
            *example.inputs.items(),
            *((name, cell) for name, cells in columns for cell in cells),
        }:
            with suppress(KeyError, ValueError):
                found[name].add(parse_number(cell))
    return {name: np.array(sorted(known)) for name, known in found.items() if known}


def _draw_near(known: FloatArray, declared: Input, size: int, random: np.random.Generator) -> FloatArray:
    """Between two neighbouring known values, or a little beyond them all."""
    edges = np.array([known[0] - abs(known[0]) / 2, *known, known[-1] + max(abs(known[-1]) / 2, 1)])
    gaps = random.integers(len(edges) - 1, size=size)
    values = random.uniform(edges[gaps], edges[gaps + 1])
    low, high = declared.range or (0 if declared.type == "count" else -np.inf, np.inf)
    if declared.type == "count":
        return np.clip(np.round(values), np.ceil(low), np.floor(high))
    return np.clip(np.where(random.random(size) < 0.5, np.round(values), values), low, high)
