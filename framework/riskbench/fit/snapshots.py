"""Snapshot examples for a fitted spec. The people are made up: each input is drawn independently."""

from typing import Any

import numpy as np

from riskbench.columns import Categories, Column, is_unknown
from riskbench.dataset import Dataset
from riskbench.errors import InputError
from riskbench.model import Model
from riskbench.spec.schema import Input
from riskbench.study.limits import DEFAULT_FEWEST

EXAMPLES, CANDIDATES = 6, 300


def snapshots(model: Model[Any], cohort: Dataset, horizon: float) -> list[dict[str, Any]]:
    random, inputs = np.random.default_rng(1), model.spec.inputs
    columns = {name: _made_up(inputs[name], cohort.columns[name], random) for name in inputs}
    people = Dataset(CANDIDATES, columns)
    prediction = model.predict(
        Dataset(CANDIDATES, columns, model.sample_attachments(people, None)), [horizon]
    )
    scored = np.flatnonzero(np.isfinite(prediction.values[0]))
    if not scored.size:
        raise InputError(f"the fitted spec scores nobody: {'; '.join(prediction.reasons.counts())}")
    _, first = np.unique(prediction.values[0, scored], return_index=True)
    return [
        {
            "source": "This model, for a made-up person",
            "origin": "snapshot",
            "inputs": {
                name: _text(inputs[name], column, row)
                for name, column in columns.items()
                if not is_unknown(column)[row]
            },
            **({"horizon": f"{horizon:.10g}"} if prediction.horizons else {}),
            "expect": f"{prediction.values[0, row]:#.6g}",
        }
        for row in np.sort(scored[first])[:EXAMPLES]
    ]


def _made_up(declared: Input, column: Column, random: np.random.Generator) -> Column:
    """Any level, or a rounded number from the middle of the cohort's range."""
    unknown = is_unknown(column)
    # Drawing from an input that only a few people have would disclose their values.
    if unknown.all() or (
        unknown.any() and np.count_nonzero(~unknown) < DEFAULT_FEWEST and declared.unknown != "refuse"
    ):
        return declared.unknown_column(CANDIDATES)
    empty = random.random(CANDIDATES) < min(unknown.mean(), 0.5)
    if isinstance(column, Categories):
        return Categories(
            np.where(empty, -1, random.integers(len(column.levels), size=CANDIDATES)), column.levels
        )
    known = column[~unknown]
    low, high = np.quantile(known, [0.05, 0.95]) if declared.type != "yes_no" else (0, 1)
    values = random.uniform(low, high, CANDIDATES)
    values = (
        np.round(values) if np.all(known % 1 == 0) else np.array([float(f"{each:.3g}") for each in values])
    )
    return np.where(empty, np.nan, values.clip(*declared.range or (-np.inf, np.inf)))


def _text(declared: Input, column: Column, row: int) -> str:
    if isinstance(column, Categories):
        return str(column.labels()[row])
    return ("no", "yes")[int(column[row])] if declared.type == "yes_no" else f"{column[row] + 0:.15g}"
