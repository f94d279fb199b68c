"""Checks cells against what a model declares of an input, or against what a risk can be."""

import re

import numpy as np
from attrs import evolve

from riskbench.columns import Categories, Column, FloatArray
from riskbench.data.cells import Cells
from riskbench.data.faults import Faults
from riskbench.frames import TEXT
from riskbench.parsing.spelling import YES_NO
from riskbench.spec.schema import Input

_MEANS_UNKNOWN = re.compile(r"unknown|missing|refus|n.t know|not (known|applicable|stated|recorded)", re.I)


def as_declared(cells: Cells, declared: Input, faults: Faults) -> Column:
    """The column in its declared type. Values out of range stay, so that a rule can exclude their rows."""
    if declared.type == "category":
        return cells.as_codes(declared.levels).labels(faults, declared.levels)
    if declared.type == "yes_no":
        return cells.spelled_as(("yes", "y", "no", "n")).numbers(faults, YES_NO)
    values = cells.numbers(faults)
    for code, label in cells.value_labels.items():
        number = re.match(r"[0-9]+(\.[0-9]+)?", label)
        if _MEANS_UNKNOWN.search(label) or (number and number[0] != code):
            coded = cells.distinct.lookup(text == code for text in cells.distinct.levels) == 1
            rows = coded & ~np.isnan(values)
            expected = f"its label {label!r} says that it is a code; list it under `codes` or `missing`"
            values = cells.refuse(values, rows, expected, faults)
    return values


def checked_input(cells: Cells, declared: Input, faults: Faults) -> Column:
    column = as_declared(cells, declared, faults)
    expected = f"expected {described(declared)}; translate a code with `codes`, or list it under `missing`"
    if isinstance(column, Categories):
        other = column.codes >= len(declared.levels)
        faults.add(cells.spelled_as(declared.levels), other, expected)
        return Categories(np.where(other, -1, column.codes) if other.any() else column.codes, declared.levels)
    low, high = _limits(declared)
    wrong = (column < low) | (column > high)
    if declared.type != "number" and cells.values.dtype.kind not in "biu":
        wrong |= column > np.floor(column)
    return cells.refuse(column, wrong, expected, faults)


def described(declared: Input) -> str:
    if declared.type == "category":
        return f"one of {', '.join(declared.levels)}"
    if declared.type == "yes_no":
        return "yes or no (1 or 0)"
    low, high = _limits(declared)
    text = "a whole number" if declared.type == "count" else "a number"
    if low > -np.inf:
        text += f" from {low:g}"
    if high < np.inf:
        text += f" to {high:g}"
    if declared.unit:
        text += f" ({declared.unit})"
    return text


def _limits(declared: Input) -> tuple[float, float]:
    low, high = (0, 1) if declared.type == "yes_no" else declared.range or (-np.inf, np.inf)
    return max(low, 0) if declared.type == "count" else low, high


def checked_risk(cells: Cells, unit: str, faults: Faults) -> FloatArray:
    """Risks as fractions, or a score as it is."""
    if unit == "score":
        return cells.numbers(faults)
    if cells.values.dtype == TEXT and (signed := cells.values.str.contains("%", regex=False)).any():
        cells = evolve(cells, values=cells.values.str.replace(r"\s*%\s*$", "", regex=True))
        if unit == "fraction":
            bare = ~signed.to_numpy() & ~np.isnan(cells.numbers(faults))
            faults.add(
                cells, bare, "other cells have a % sign; if these are percentages too, set `unit: percent`"
            )
        unit = "percent"
    values = cells.numbers(faults)
    if unit == "percent":
        values = cells.refuse(
            values, (values < 0) | (values > 100), "expected a percentage from 0 to 100", faults
        )
        # Rounded, so that 1.67% is the same double as a cut of 0.0167.
        return np.round(values / 100, 15)
    values = cells.refuse(
        values, values < 0, "expected a risk from 0 to 1; for a score, set `kind: score`", faults
    )
    return cells.refuse(
        values, values > 1, "expected a risk from 0 to 1; for percentages, set `unit: percent`", faults
    )
