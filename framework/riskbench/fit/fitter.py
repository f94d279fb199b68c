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
    """The people to fit to, all in the spec's scope. Index it to take some rows."""

    inputs: Dataset
    """The spec's inputs. One can be unknown only if the spec does not `refuse` that."""
    outcome: Outcome
    """Their follow-up, weights and clusters."""
    cohort: Cohort
    """The same rows, for columns that are no inputs of the spec, such as the site."""
    seed: int
    """The fit file's seed, for whatever is random."""
    time_unit: TimeUnit = "years"
    """The unit of times in the cohort's columns. The outcome's times are always years."""
    in_fold: bool = False
    """Whether this is a training set in validation, for which the fit's tables are discarded."""
    fewest: int = 0
    """The fewest people whom a number in the spec or a table may describe."""

    @property
    def event(self) -> BoolArray:
        """Whether each person had the event."""
        return np.equal(self.outcome.status, Status.EVENT)

    def require_large(self, groups: Mapping[str, int]) -> None:
        """Refuse to give a small group a number of its own, which a spec could not suppress.

        A cohort of fewer than twice `fewest` people is exempt.

        Args:
            groups: The size of each group, under a description for the message.

        Raises:
            InputError: If a group has people, but fewer than `fewest`.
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
    """A fit's predictions for people who were held out of it."""

    predictions: Mapping[str, Prediction]
    """By the name of the model. The evaluator compares the others with the first."""
    tables: Tables = Factory(dict)
    """Further tables by name. Those of several folds are stacked, with a column `fold`."""


@frozen(eq=False, kw_only=True)
class Fit:
    """What a method found. Subclass it to keep more, such as posterior draws, and to predict from that."""

    spec: Mapping[str, Any]
    """Keys of the spec as plain YAML values: `engine`, `kind`, `numbers`, and any others."""
    tables: Tables = Factory(dict)
    """DataFrames or lists of rows, by name. Each is shown, and saved as NAME.csv."""
    left_out: Mapping[str, int] = Factory(dict)
    """How many rows the method excluded, by reason."""
    details: Mapping[str, str] = Factory(dict)
    """Short facts for the spec's `fitted` block, such as the rule for ties."""
    horizon: float = 5
    """Years at which the spec gives a risk, for its examples."""

    def held_out(self, model: Model[Any], data: FitData, horizons: Sequence[float], kind: Kind) -> HeldOut:
        """Predict for people who were held out, without reading their outcome.

        Override it to predict in another way, as by averaging over posterior draws.

        Args:
            model: The model of this fit's spec.
            data: The held-out people.
            horizons: In years.
            kind: The kind of prediction to give.

        Returns:
            The predictions. Default: those of `model`.
        """
        return HeldOut({model.spec.name: model.predict(data.inputs, horizons, kind)})


class Fitter(ABC, Generic[Settings]):
    """A fitting method. To write one, subclass it, set `name` and `settings_type`, and write `fit`.

    `fit_model` calls the constructor, and its arguments become attributes of the same names. Raise
    `InputError` from `__init__` for settings that do not fit together. A fitter is pickled, and may fit
    several folds at once in threads.

    Args:
        settings: The fit file's `settings`, as an instance of `settings_type`.
        outline: The spec that will be written, for its `inputs` and `scope`. Its engine and numbers are
            placeholders.
        parent: The spec that the fit file names under `parent`, if any.
    """

    name: ClassVar[str]
    """The name that fit files give under `method`."""
    settings_type: ClassVar[type[Any]]
    """An attrs class. A fit file's `settings` are read and checked by the types of its fields."""
    extends: ClassVar[bool] = False
    """Whether the result extends the whole parent. If not, it inherits only outcome, scope and inputs."""

    def __init__(self, settings: Settings, outline: Spec, parent: Spec | None) -> None:
        self.settings = settings
        self.outline = outline
        """The spec to be, for its `inputs` and `scope`. Its engine and numbers are placeholders."""
        self.parent = parent

    @classmethod
    def defaults(cls, settings: Settings) -> Mapping[str, Any]:
        """Supply keys of the spec that hold unless the parent or the fit file gives them.

        Args:
            settings: The fit file's settings.

        Returns:
            Keys such as `inputs`, as plain YAML values. An input may leave its `type`, or its `levels`, to be
            read from the data.
        """
        return {}

    @property
    def columns(self) -> Sequence[str]:
        """The columns that `fit` reads from the cohort, beside the spec's inputs."""
        return ()

    def without_cohort(self) -> Fit | None:
        """Give the result, if the settings alone decide it. A cohort then serves only for validation.

        Returns:
            The fit; or None, the default, if `fit` must be called.
        """
        return None

    @abstractmethod
    def fit(self, data: FitData) -> Fit:
        """Fit the model: once to everyone, and once to each training set in validation.

        Args:
            data: The people.

        Returns:
            The keys of the spec, with any tables.

        Raises:
            InputError: For data that cannot support the model.
        """


def instead_of(old: Node | None, new: Mapping[str, Any]) -> dict[str, Any]:
    """A block that replaces its parent's outright, where `extends` would merge the two key by key."""
    before = old.value if old and isinstance(old.value, dict) else {}
    return {
        key: instead_of(before.get(key), value) if isinstance(value, Mapping) else value
        for key, value in new.items()
    } | {key: None for key in before if key not in new}
