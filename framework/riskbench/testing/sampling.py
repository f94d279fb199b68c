"""Made-up people for any spec, drawn from its declared inputs."""

from typing import Any

import numpy as np

from riskbench.columns import Categories, Column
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
    """People of whom most are in the model's scope, with that share of unknown cells."""
    random = np.random.default_rng(seed)
    spec = model.spec
    values = {name: _draw(declared, size, unknown, random) for name, declared in spec.inputs.items()}
    outsiders = random.random(size) < 0.05
    for _ in range(_REDRAWS):
        broken = False
        for rule in spec.scope.values():
            rows = (rule.numbers(as_columns(spec, values), size) == 0) & ~outsiders
            for name in rule.names if rows.any() else ():
                broken = True
                redrawn = rows & (random.random(size) < 0.5)
                values[name][redrawn] = _draw(spec.inputs[name], int(redrawn.sum()), unknown, random)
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
