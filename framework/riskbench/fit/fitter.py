"""The Fitter interface. A method is a subclass; `riskbench fit` reads the data, validates and writes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from attrs import Factory, evolve, frozen

from riskbench.columns import BoolArray, Rows
from riskbench.config.tree import Node
from riskbench.dataset import Dataset, Outcome, Status
from riskbench.errors import InputError
from riskbench.model import Model, Prediction
from riskbench.spec.schema import Kind, Spec

if TYPE_CHECKING:
    from pandas import DataFrame

    from riskbench.config.times import TimeUnit
    from riskbench.data.cohort import Cohort

Settings = TypeVar("Settings")
Tables: TypeAlias = "Mapping[str, DataFrame | list[dict[str, Any]]]"


@frozen(eq=False)
class FitData:
    """People in the spec's scope. An input is unknown here only if the spec does not `refuse` that."""

    inputs: Dataset
    outcome: Outcome
    cohort: Cohort
    """The same rows, for columns that are no inputs of the spec, such as the site."""
    seed: int
    time_unit: TimeUnit = "years"
    """Of the cohort's columns. The outcome's times are always years."""
    in_fold: bool = False
    """Whether this is a training set, whose tables nobody will see."""
    fewest: int = 0
    """The fewest people whom a number in the spec or a table may describe."""

    @property
    def event(self) -> BoolArray:
        return np.equal(self.outcome.status, Status.EVENT)

    def require_large(self, groups: Mapping[str, int]) -> None:
        """Refuse groups of a few people, given by name and size, that would have a number of their own.

        A spec cannot leave such a number out, as a report does. A cohort too small to divide is exempt.
        """
        small = [name for name, size in groups.items() if 0 < size < self.fewest]
        if small and len(self.inputs) >= 2 * self.fewest:
            raise InputError(
                f"the spec would describe a group of fewer than {self.fewest} people: {'; '.join(small)}. "
                "Merge it with another or drop the term. If the spec will stay as private as the data, "
                "add `suppress_below: 0` to the fit file"
            )

    def __getitem__(self, rows: Rows) -> FitData:
        return evolve(self, inputs=self.inputs[rows], outcome=self.outcome[rows], cohort=self.cohort[rows])


@frozen(eq=False)
class HeldOut:
    """What a fit says of people whom it did not see."""

    predictions: Mapping[str, Prediction]
    """By model. The evaluator compares the others with the first."""
    tables: Tables = Factory(dict)
    """Those of several folds are stacked, under a column `fold`."""


@frozen(eq=False, kw_only=True)
class Fit:
    """What a method found. Subclass it to keep more, such as posterior draws, and to predict from that."""

    spec: Mapping[str, Any]
    """Keys of the spec as plain YAML values: `engine`, `kind`, `numbers`, and any others."""
    tables: Tables = Factory(dict)
    """Each is shown, and saved as NAME.csv."""
    left_out: Mapping[str, int] = Factory(dict)
    """Rows that the method could not use, by reason."""
    details: Mapping[str, str] = Factory(dict)
    """Short facts for the spec's `fitted` block, such as the rule for ties."""
    horizon: float = 5
    """Years at which the spec gives a risk, for its examples."""

    def held_out(self, model: Model[Any], data: FitData, horizons: Sequence[float], kind: Kind) -> HeldOut:
        """Predict for other people, without reading their outcome. `model` is this fit's spec."""
        return HeldOut({model.spec.name: model.predict(data.inputs, horizons, kind)})


class Fitter(ABC, Generic[Settings]):
    """Subclass this to write a method: name it, type the fit file's `settings` and implement `fit`.

    Raise `InputError` from `__init__` for settings that do not fit together, and from `fit` for data that
    cannot support the model. A fitter is pickled, and may fit several folds at once in threads.
    """

    name: ClassVar[str]
    settings_type: ClassVar[type[Any]]
    extends: ClassVar[bool] = False
    """Whether the result is laid over the whole parent. If not, it takes only outcome, scope and inputs."""

    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        self.settings = settings
        self.outline = outline
        """The spec to be, for its `inputs` and `scope`. Its engine and numbers are placeholders."""
        self.parent = parent

    @classmethod
    def defaults(cls, settings: Settings) -> Mapping[str, Any]:
        """Keys of the spec, such as `inputs`, that hold unless the parent or the fit file gives them.

        An input may leave its `type`, or its `levels`, to be read from the data.
        """
        return {}

    @property
    def columns(self) -> Sequence[str]:
        """The columns that `fit` reads from the cohort, beside the spec's inputs."""
        return ()

    def without_cohort(self) -> Fit | None:
        """The result, if the settings alone decide it. A cohort then serves only for validation."""
        return None

    @abstractmethod
    def fit(self, data: FitData) -> Fit: ...


def instead_of(old: Node | None, new: Mapping[str, Any]) -> dict[str, Any]:
    """A block that replaces its parent's outright, where `extends` would merge the two key by key."""
    before = old.value if old and isinstance(old.value, dict) else {}
    return {
        key: instead_of(before.get(key), value) if isinstance(value, Mapping) else value
        for key, value in new.items()
    } | {key: None for key in before if key not in new}
