"""The conformance suite for models: properties that every risk model must have."""

import copy
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen

from riskbench.columns import Categories, FloatArray
from riskbench.dataset import Dataset
from riskbench.engines.loading import as_model
from riskbench.model import Model, Prediction
from riskbench.spec.schema import Kind, Spec
from riskbench.testing.checks import require, run_checks
from riskbench.testing.sampling import bounds, random_people

HORIZONS = (0.0, 0.5, 1.0, 2.5, 5.0, 10.0)
_NOISE = 1e-9


@frozen(eq=False)
class Trial:
    """A model, people to try it on, and what it said of them."""

    model: Model[Any]
    kind: Kind
    data: Dataset
    untouched: Dataset
    prediction: Prediction

    def values(self, data: Dataset) -> FloatArray:
        return self.model.predict(data, self.prediction.horizons, self.kind).values


def check_model(
    model: str | Path | Spec | Model[Any],
    data: Dataset | None = None,
    *,
    options: Mapping[str, object] | None = None,
    seed: int = 1,
) -> None:
    """Run the conformance suite for models, for each kind of prediction that the model gives.

    Risks must lie between 0 and 1, start at 0 and never fall with the horizon. Row order, batches and
    pickling must change nothing, inputs must stay untouched, and `monotone` inputs must be monotone.

    Args:
        model: A model, a spec, a spec's path or a registered name.
        data: The people to try. Default: made up from the spec's inputs.
        options: Values for the spec's options.
        seed: For the made-up people.

    Raises:
        ConformanceError: Naming each check that fails.
    """
    built = as_model(model, options)
    data = random_people(built, 120, seed) if data is None else data
    # A model with a baseline at a few times only is tried at those of its examples.
    horizons = sorted({*HORIZONS, *(example.horizon or 0.0 for example in built.spec.examples)})
    for kind in built.kinds:
        untouched = copy.deepcopy(data)
        trial = Trial(built, kind, data, untouched, built.predict(data, horizons, kind))
        run_checks(f"{built.spec.name} ({kind})", CHECKS, trial)


def scores_someone(trial: Trial) -> None:
    reasons = trial.prediction.reasons.counts()
    require(np.isfinite(trial.prediction.values).any(), f"nobody was scored: {reasons}")


def values_are_finite(trial: Trial) -> None:
    count = trial.prediction.reasons.counts().get(Prediction.NOT_FINITE)
    require(not count, f"{count} people in scope got neither a finite value nor a reason")


def risks_lie_between_0_and_1(trial: Trial) -> None:
    values = trial.prediction.values
    outside = values[(values < 0) | (values > 1)]
    require(trial.kind == "score" or not outside.size, f"found the risk {outside[:1]}")


def risk_is_0_at_horizon_0(trial: Trial) -> None:
    if trial.prediction.horizons:
        risks = trial.prediction.values[0]
        require(not (np.abs(risks) > 1e-15).any(), f"found risks up to {np.fmax.reduce(risks):g}")


def risk_never_falls_with_the_horizon(trial: Trial) -> None:
    values = trial.prediction.values
    require(not (values < np.fmax.accumulate(values) - _NOISE).any(), "a longer horizon gave a lower risk")


def horizons_may_differ_by_person(trial: Trial) -> None:
    if horizons := trial.prediction.horizons:
        rows = np.arange(len(trial.data))
        chosen = rows % len(horizons)
        found = trial.model.predict(trial.data, [np.array(horizons)[chosen]], trial.kind).values[0]
        require(_same(found, trial.prediction.values[chosen, rows]), "they gave other risks than shared ones")


def row_order_changes_nothing(trial: Trial) -> None:
    rows = np.random.default_rng(0).permutation(len(trial.data))
    require(_same(trial.values(trial.data[rows]), trial.prediction.values[:, rows]), "shuffled rows differ")


def batch_changes_nothing(trial: Trial) -> None:
    everyone = np.arange(len(trial.data))
    for rows in (everyone[::3], *everyone[:4, None]):
        require(
            _same(trial.values(trial.data[rows]), trial.prediction.values[:, rows]),
            "a person's prediction depends on who else is scored",
        )


def inputs_stay_untouched(trial: Trial) -> None:
    for name, before in trial.untouched.columns.items():
        now, then = (
            column.codes if isinstance(column, Categories) else column
            for column in (trial.data.columns[name], before)
        )
        require(np.array_equal(now, then, equal_nan=True), f"{name} was changed")


def pickling_keeps_predictions(trial: Trial) -> None:
    restored = pickle.loads(pickle.dumps(trial.model))
    found = restored.predict(trial.data, trial.prediction.horizons, trial.kind).values
    require(_same(found, trial.prediction.values), "the restored model differs")


def monotone_where_declared(trial: Trial) -> None:
    for name, declared in trial.model.spec.inputs.items():
        if declared.monotone:
            unlimited = declared.type in ("number", "count") and not declared.range
            column, highest = trial.data.columns[name], np.inf if unlimited else bounds(declared)[1]
            if isinstance(column, Categories):
                codes = np.where(column.codes < 0, -1, np.minimum(column.codes + 1, int(highest)))
                column = Categories(codes, column.levels)
            else:
                column = np.maximum(column, np.minimum(column + 1, highest))
            change = trial.values(trial.data.with_columns({name: column})) - trial.prediction.values
            wrong = change < -_NOISE if declared.monotone == "increasing" else change > _NOISE
            require(not wrong.any(), f"the prediction is not {declared.monotone} in {name}")


def _same(found: FloatArray, expected: FloatArray) -> bool:
    return np.allclose(found, expected, rtol=_NOISE, atol=1e-12, equal_nan=True)


CHECKS = (
    inputs_stay_untouched,
    scores_someone,
    values_are_finite,
    risks_lie_between_0_and_1,
    risk_is_0_at_horizon_0,
    risk_never_falls_with_the_horizon,
    horizons_may_differ_by_person,
    row_order_changes_nothing,
    batch_changes_nothing,
    pickling_keeps_predictions,
    monotone_where_declared,
)
