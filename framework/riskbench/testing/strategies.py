"""Hypothesis strategies for people who fit a spec, and for cohorts with follow-up."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from riskbench.columns import Categories
from riskbench.dataset import Dataset
from riskbench.engines.loading import as_model
from riskbench.model import Model
from riskbench.spec.schema import Input, Spec
from riskbench.testing.sampling import as_columns, bounds, random_people, with_attachments

_SEEDS = st.integers(0, 2**32 - 1)


def people(
    model: str | Path | Spec | Model[Any], *, min_size: int = 1, max_size: int = 20
) -> st.SearchStrategy[Dataset]:
    """Draw people who are mostly in a model's scope, with some cells at an extreme or unknown.

    Args:
        model: A model, a spec, a spec's path or a registered name.
        min_size: The fewest people.
        max_size: The most people.

    Returns:
        A Hypothesis strategy of datasets for `Model.predict`.
    """
    built = as_model(model)
    inputs = built.spec.inputs

    @st.composite
    def datasets(draw: st.DrawFn) -> Dataset:
        size, seed = draw(st.integers(min_size, max_size)), draw(_SEEDS)
        values = {
            name: column.lookup(range(len(column.levels))) if isinstance(column, Categories) else column
            for name, column in random_people(built, size, seed).columns.items()
        }
        cells = (
            st.tuples(st.sampled_from(list(inputs)), st.integers(0, size - 1)) if size and inputs else None
        )
        for name, row in draw(st.lists(cells, max_size=2 * size)) if cells is not None else ():
            values[name][row] = draw(_values(inputs[name]))
        return with_attachments(built, Dataset(size, as_columns(built.spec, values)), seed)

    return datasets()


@st.composite
def cohorts(
    draw: st.DrawFn,
    outcome: Literal["binary", "censored", "competing"] = "competing",
    *,
    min_size: int = 4,
    max_size: int = 40,
) -> pd.DataFrame:
    """Draw small cohorts with two models' risks, and with many ties.

    Status 1 is the event and 2 a competing one. At the horizon 5 there is always a case and a control.

    Args:
        outcome: `binary`, `censored` or `competing`.
        min_size: The fewest people.
        max_size: The most people.

    Returns:
        A Hypothesis strategy of DataFrames with `status`, `risk_a`, `risk_b`, `weight`, `cluster` and, unless
        the outcome is binary, `time`.
    """
    size = draw(st.integers(max(min_size, 2), max_size))

    def column(elements: st.SearchStrategy[Any]) -> list[Any]:
        return draw(st.lists(elements, min_size=size, max_size=size))

    risks = st.sampled_from([0.1, 0.25, 0.5]) | st.floats(0.001, 0.999)
    frame = pd.DataFrame(
        {
            "status": [1, 0, *column(st.integers(0, 2 if outcome == "competing" else 1))[2:]],
            "time": [1.0, 8.0, *column(st.integers(1, 8).map(float) | st.floats(0.01, 8))[2:]],
            "risk_a": column(risks),
            "risk_b": column(risks),
            "weight": column(st.integers(1, 4).map(float)),
            "cluster": column(st.integers(0, size // 2)),
        }
    )
    return frame.drop(columns="time") if outcome == "binary" else frame


def _values(declared: Input) -> st.SearchStrategy[float]:
    low, high = bounds(declared)
    known = st.floats(low, high) if declared.type == "number" else st.integers(int(np.ceil(low)), int(high))
    return known.map(float) | st.just(np.nan)
