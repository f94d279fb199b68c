"""Short ways to load a cohort in a test."""

import io

import numpy as np
import pandas as pd
import pytest

from riskbench import Categories, DataSettings, Input, InputError
from riskbench.config.structure import structure
from riskbench.config.tree import tree_of
from riskbench.data.load import load_cohort

AGE = Input(type="number", unknown="refuse", range=(0, 125))
NUMBER = Input(type="number", unknown="average")
COUNT = Input(type="count", unknown="average", range=(0, 20))
YES_NO = Input(type="yes_no", unknown="average")
DENSITY = Input(type="category", unknown="average", levels=("a", "b", "c", "d"))
MHT = Input(type="category", unknown="average", levels=("none", "estrogen", "other"))

TIMES = {"time": "time", "status": "status", "event": [1], "competing": [2], "censored": [0]}


def settings(**keys):
    return structure(tree_of(keys), DataSettings)


def load(data, needs=None, *, columns=(), risks=None, keep_excluded=False, **keys):
    """`data` is a path, a DataFrame, columns by name, or the text of a CSV file."""
    if isinstance(data, str):
        data = pd.read_csv(io.StringIO(data), dtype="str", keep_default_na=False, na_values=[""])
    elif isinstance(data, dict):
        data = pd.DataFrame(data)
    return load_cohort(
        settings(**keys),
        {"m": needs or {}},
        data=data,
        columns=columns,
        risks=risks,
        keep_excluded=keep_excluded,
    )


def error(*arguments, **keys):
    with pytest.raises(InputError) as raised:
        load(*arguments, **keys)
    return str(raised.value)


def listed(column):
    """Values, with None for unknown."""
    if isinstance(column, Categories):
        return column.labels(None).tolist()
    return [None if np.isnan(value) else value for value in column.tolist()]


BIRADS = {"column": "birads", "codes": {1: "a", 2: "b", 3: "c", 4: "d"}, "missing": [9]}
