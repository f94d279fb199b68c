"""Runs a spec's examples, with tolerances from their printed digits."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench.columns import FloatArray, IntArray
from riskbench.config.printed import Printed
from riskbench.data.load import load_cohort
from riskbench.data.settings import DataSettings
from riskbench.dataset import Dataset
from riskbench.engines.loading import load_model
from riskbench.errors import InputError, choices
from riskbench.model import Model
from riskbench.spec.schema import Example, Spec
from riskbench.testing.sampling import with_attachments

_VERSUS = "versus."
_ARITHMETIC_NOISE = 1e-9


@frozen(eq=False)
class Cases:
    """One example, or a table of them, ready to run."""

    example: Example
    people: Dataset
    """For ratios, these are followed by as many to compare them with."""
    are_ratios: bool
    horizons: FloatArray
    expected: FloatArray
    allowed: FloatArray

    def computed(self, model: Model[Any]) -> FloatArray:
        example = self.example
        if self.are_ratios:
            totals = sum(model.explain(self.people).values(), np.zeros(len(self.people)))
            log_ratio: FloatArray = np.subtract(*totals.reshape(2, -1))
            return log_ratio if example.unit == "log" else np.exp(log_ratio)
        prediction = model.predict(self.people, [self.horizons], example.kind)
        outputs: Mapping[str | None, FloatArray] = {None: prediction.values[0]} | dict(prediction.extras)
        if example.output not in outputs:
            raise example.place.at("output").error(choices(str(example.output), prediction.extras))
        values = outputs[example.output]
        return np.log(values) if example.unit == "log" else values * (100 if example.unit == "percent" else 1)

    def misses(self, model: Model[Any]) -> bool:
        return bool(self._wrong(self.computed(model)).size)

    def failures(self, model: Model[Any]) -> Iterator[str]:
        """A message for each case that the model gets wrong."""
        computed, table = self.computed(model), self.example.table
        for row in self._wrong(computed):
            place = table.place_of(row) if table else self.example.place
            found = (
                f"nothing ({self._reason(model, row)})"
                if np.isnan(computed[row])
                else f"{computed[row]:.10g}"
            )
            hint = "; for a percentage, write `unit: percent`"
            is_percentage = abs(100 * computed[row] - self.expected[row]) <= self.allowed[row]
            yield (
                f"{place}: expected {self.expected[row]:.10g} ± {self.allowed[row]:.1g}, found {found}"
                + (hint if is_percentage and self.example.unit == "plain" else "")
            )

    def _wrong(self, computed: FloatArray) -> IntArray:
        return np.flatnonzero(~(np.abs(computed - self.expected) <= self.allowed))

    def _reason(self, model: Model[Any], row: int) -> str:
        rows = np.arange(row, len(self.people), len(self.expected))
        reasons = model.predict(self.people[rows], [0.0 if self.are_ratios else self.horizons[row]]).reasons
        return "; ".join(reasons.counts())


def variants(spec: Spec) -> Callable[[Mapping[str, str]], Model[Any]]:
    """The spec's model under given options, each built once."""
    built = cache(lambda options: load_model(spec, dict(options)))
    return lambda options: built(tuple(sorted(options.items())))


def prepare(example: Example, model: Model[Any]) -> Cases:
    table = example.table
    cells, size = (dict(table.columns), len(table)) if table else ({}, 1)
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
    are_ratios = example.versus is not None or bool(changes)
    groups = [own, {**own, **(example.versus or {}), **changes}] if are_ratios else [own]
    expected = np.array([number.value for number in printed])
    rounding = np.array([number.rounding for number in printed])
    allowed = rounding + np.abs(expected) * (example.tolerance + _ARITHMETIC_NOISE)
    return Cases(example, _people(groups, size, example, model), are_ratios, horizons, expected, allowed)


def _people(groups: list[dict[str, Any]], size: int, example: Example, model: Model[Any]) -> Dataset:
    inputs = model.spec.inputs
    for name in groups[-1]:
        if name not in inputs:
            raise example.place.error(f"{name} is not an input; {choices(name, inputs)}")
    if not inputs:
        return with_attachments(model, Dataset(size * len(groups)), None)
    frames = [pd.DataFrame({name: cells.get(name, "") for name in inputs}, range(size)) for cells in groups]
    frame = pd.concat(frames, ignore_index=True)
    try:
        data = load_cohort(DataSettings(), {"": inputs}, data=frame).datasets[""]
    except InputError as error:
        raise InputError(*(f"{example.place}: {problem}" for problem in error.args)) from None
    return with_attachments(model, data, None)
