"""One person's prediction, term by term."""

from typing import Any

import numpy as np

from riskbench.columns import Categories
from riskbench.errors import InputError
from riskbench.model import Model
from riskbench.predicting import TERM_PREFIX, Predictions
from riskbench.report.console import print_table, print_text


def print_explanation(model: Model[Any], found: Predictions, person: str | None) -> None:
    frame = found.frame
    rows = np.flatnonzero(frame["reason"] == "" if person is None else frame["id"] == person)
    if person is not None and len(rows) != 1:
        raise InputError(f"found {len(rows)} rows with the id {person!r}, expected one")
    row = frame.iloc[rows[0] if len(rows) else 0]
    print_text(f"{model.spec.name}, id {row['id']}", bold=True)
    inputs = [
        (name, column.labels("unknown")[0] if isinstance(column, Categories) else _number(column[0], "g"))
        for name, column in found.people[np.array([row.name])].columns.items()
    ]
    print_table("Inputs", ("name", "value"), inputs)
    terms = {
        str(name).removeprefix(TERM_PREFIX): value
        for name, value in row.items()
        if str(name).startswith(TERM_PREFIX)
    }
    if not row["reason"]:
        parts = [*terms.items(), ("all together", sum(terms.values()))]
        cells = [(name, f"{value:+.4f}", f"{np.exp(value):.4g}") for name, value in parts]
        print_table("Terms", ("term", "log scale", "ratio"), cells)
    outputs = [
        (str(name), value if isinstance(value, str) else _number(value, ".6g"))
        for name, value in row.items()
        if name not in found.id_columns and not str(name).startswith(TERM_PREFIX) and value != ""
    ]
    print_table("Prediction", ("name", "value"), outputs)
    print_text("")


def _number(value: float, form: str) -> str:
    return "unknown" if np.isnan(value) else format(value, form)
