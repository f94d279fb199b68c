"""Runs a spec's examples, with tolerances from their printed digits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.data.cohort import load_cohort
from riskbench.data.settings import DataSettings
from riskbench.dataset import Dataset
from riskbench.errors import InputError, choices
from riskbench.model import Model
from riskbench.spec.printed import Printed
from riskbench.spec.schema import Example
from riskbench.testing.sampling import with_attachments

_VERSUS = "versus."
_ARITHMETIC_NOISE = 1e-9


@frozen(eq=False)
class Cases:
    """One example, or a table of them, ready to run."""

    example: Example
    people: Dataset
    others: Dataset | None
    horizons: FloatArray
    expected: FloatArray
    allowed: FloatArray

    def computed(self, model: Model[Any]) -> FloatArray:
        example = self.example
        if self.others is not None:
            log_ratio = _total(model, self.people) - _total(model, self.others)
            return log_ratio if example.unit == "log" else np.exp(log_ratio)
        prediction = model.predict(self.people, [self.horizons], example.kind)
        outputs: Mapping[str | None, FloatArray] = {None: prediction.values[0]} | dict(prediction.extras)
        if example.output not in outputs:
            raise example.place.at("output").error(choices(str(example.output), prediction.extras))
        values = outputs[example.output]
        return np.log(values) if example.unit == "log" else values * (100 if example.unit == "percent" else 1)

    def misses(self, model: Model[Any]) -> list[str]:
        """A message for each case that the model gets wrong."""
        computed, table = self.computed(model), self.example.table
        messages = []
        for row in np.flatnonzero(~(np.abs(computed - self.expected) <= self.allowed)):
            place = f"{table.path}, line {table.lines[row]}" if table else self.example.place
            found = f"{computed[row]:.10g}"
            if np.isnan(computed[row]):
                found = f"nothing ({model.predict(self.people, [self.horizons]).reasons.labels()[row]})"
            messages.append(
                f"{place}: expected {self.expected[row]:.10g} ± {self.allowed[row]:.1g}, found {found}"
            )
        return messages


def prepare(example: Example, model: Model[Any]) -> Cases:
    table = example.table
    cells = {name: table.text(name) for name in table.names} if table else {}
    size = len(table.lines) if table else 1
    if table:
        table.numbers("expect")
    printed = (
        [example.expect] if example.expect else [Printed.from_text(text) for text in cells.pop("expect")]
    )
    horizons = np.full(size, np.nan if example.horizon is None else example.horizon)
    if table and cells.pop("horizon", None):
        horizons = table.numbers("horizon")

    own = {**example.inputs, **{name: text for name, text in cells.items() if not name.startswith(_VERSUS)}}
    changes = {name.removeprefix(_VERSUS): text for name, text in cells.items() if name.startswith(_VERSUS)}
    has_versus = example.versus is not None or bool(changes)
    others = (
        _people({**own, **(example.versus or {}), **changes}, size, example, model) if has_versus else None
    )
    expected = np.array([number.value for number in printed])
    rounding = np.array([number.rounding for number in printed])
    allowed = rounding + np.abs(expected) * (example.tolerance + _ARITHMETIC_NOISE)
    return Cases(example, _people(own, size, example, model), others, horizons, expected, allowed)


def _people(cells: Mapping[str, Any], size: int, example: Example, model: Model[Any]) -> Dataset:
    inputs = model.spec.inputs
    for name in cells:
        if name not in inputs:
            raise example.place.error(f"{name} is not an input; {choices(name, inputs)}")
    frame = pd.DataFrame({name: cells.get(name, "") for name in inputs}, index=range(size))
    try:
        data = load_cohort(DataSettings(), {"": inputs}, data=frame).datasets[""]
    except InputError as error:
        raise InputError(*(f"{example.place}: {problem}" for problem in error.args)) from None
    return with_attachments(model, data, None)


def _total(model: Model[Any], people: Dataset) -> FloatArray:
    return sum(model.explain(people).values(), np.zeros(len(people)))
