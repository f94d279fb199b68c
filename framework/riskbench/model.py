"""The Model interface. An engine is a subclass; a model is an engine holding one spec's numbers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from attrs import Factory, frozen

from riskbench.columns import BoolArray, Categories, FloatArray, is_unknown
from riskbench.dataset import Attachment, Dataset
from riskbench.errors import InputError
from riskbench.spec.schema import TIMED, Kind, Spec
from riskbench.spec.tables import names_a_table

Numbers = TypeVar("Numbers")
Years: TypeAlias = float | FloatArray


@frozen(eq=False)
class Computed:
    """What an engine returns for the rows that it was given."""

    values: FloatArray
    """Shape (horizons, rows), or (1, rows) for a score or a probability. NaN where there is a reason."""
    reasons: Categories | None = None
    """Why the engine could not score a row. Reports count these, so they name no person."""
    details: Categories | None = None
    """More about a reason, for that row of `predict` alone; it may name a family or a person."""
    notes: Mapping[str, BoolArray] = Factory(dict)
    """Each assumption that was made, with a mask of the rows that it concerns."""
    extras: Mapping[str, FloatArray] = Factory(dict)
    """Further outputs, such as `p_BRCA1`. They may stand on a row that has no risk."""
    strata: Categories | None = None
    """For a score: the groups within which it can be compared."""


@frozen(eq=False)
class Prediction:
    """A model's predictions for every row. A value is NaN only on a row that has a reason.

    Attributes:
        outcome: The event that is predicted, as the spec names it.
        kind: `absolute`, `net`, `probability` or `score`.
        horizons: In years, each one number or one for each row. Empty for a score or a probability.
        values: Shape (horizons, rows), or (1, rows) for a score or a probability.
        reasons: Why a row lacks a value; unknown for a row that was scored.
        details: More about each reason. It may name a family or a person.
        notes: Each assumption that was made, with a mask of the rows that it concerns.
        extras: The engine's further outputs, by name.
        strata: For a score, the groups within which it can be compared.
    """

    NOT_FINITE: ClassVar[str] = "the model gave no finite value"
    """The reason given where an engine returned neither a finite value nor a reason."""

    outcome: str
    kind: Kind
    horizons: tuple[Years, ...]
    values: FloatArray
    reasons: Categories
    details: Categories | None = None
    notes: Mapping[str, BoolArray] = Factory(dict)
    extras: Mapping[str, FloatArray] = Factory(dict)
    strata: Categories | None = None


class Model(ABC, Generic[Numbers]):
    """A risk model. To write an engine, subclass it, set `engine` and `numbers_type`, and write `compute`.

    `load_model` calls the constructor, and its arguments become attributes of the same names. Raise
    `InputError` from `__init__` for numbers that do not fit together.

    Args:
        spec: The model's spec.
        numbers: The spec's `numbers` block, as an instance of `numbers_type`.
        options: The value of each of the spec's options.
    """

    engine: ClassVar[str]
    """The name that specs give under `engine`."""
    numbers_type: ClassVar[type[Any]]
    """An attrs class. A spec's `numbers` are read and checked by the types of its fields."""
    subject_options: tuple[str, ...] = ()
    """Options that only `subjects` reads, and that so play no part in a study."""
    unread: tuple[str, ...] = ()
    """Declared inputs that play no part, which `riskbench check` points out."""

    def __init__(self, spec: Spec, numbers: Numbers, options: Mapping[str, str]) -> None:
        self.spec = spec
        self.numbers = numbers
        self.options = options

    @abstractmethod
    def compute(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        """Score rows that are in scope. `predict` calls it, after the scope and the rules for unknowns.

        Args:
            data: The inputs of those rows.
            horizons: In years, each one number or one for each row. Empty for a score or a probability.
            kind: One of `kinds`.

        Returns:
            The values. Where a row cannot be scored at a horizon, give NaN there and a reason for the row.
        """

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of prediction that this model can give."""
        return (self.spec.kind,)

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The events against which it can be validated."""
        return (self.spec.outcome,)

    @property
    def published_horizons(self) -> tuple[float, ...] | None:
        """The years for which it was published or fitted. None if it holds for any."""
        return self.spec.horizons

    def unpublished(self, years: Years) -> BoolArray:
        """Find horizons that are not among `published_horizons`, to within half a day.

        Args:
            years: One horizon, or an array of them.

        Returns:
            A boolean array of the same shape.
        """
        published = self.published_horizons
        found = np.full(np.shape(years), published is not None)
        for each in published or ():
            found &= np.abs(years - each) > 0.5 / 365
        return found

    def horizon_limits(self) -> str:
        """Put `published_horizons` in words.

        Returns:
            A phrase to follow "it" or "the model".
        """
        verb = "fitted" if self.spec.fitted else "published"
        if not self.published_horizons:
            return f"was not {verb} for risk at any horizon"
        listed = ", ".join(f"{years:g}" for years in self.published_horizons)
        return f"was {verb} only for risk at {' and '.join(listed.rsplit(', ', 1))} years"

    def files(self) -> list[Path]:
        """List the files that the model is made of.

        Returns:
            Those of its spec, and the tables that its options name.
        """
        tables = [Path(value).expanduser() for value in self.options.values() if names_a_table(value)]
        return list(dict.fromkeys([*self.spec.files(), *filter(Path.is_file, tables)]))

    def explain(self, data: Dataset) -> Mapping[str, FloatArray]:
        """Break predictions into terms. Override it to support `riskbench predict --explain`.

        Args:
            data: The inputs.

        Returns:
            Each term's contribution to the log relative risk or log odds, at the age of entry.

        Raises:
            InputError: If the engine does not explain its predictions.
        """
        raise InputError(f"{self.spec.name} has no terms to show: its engine does not explain predictions")

    def subjects(self, data: Dataset) -> BoolArray:
        """Choose the rows that `riskbench predict` reports on, such as one person in each pedigree.

        Args:
            data: The inputs.

        Returns:
            A mask. Default: every row.
        """
        return np.ones(len(data), dtype=bool)

    def sample_attachments(self, data: Dataset, seed: int | None) -> Mapping[str, Attachment]:
        """Make up what this engine needs beside columns, for examples and conformance checks.

        Args:
            data: Made-up people.
            seed: For random attachments, or None for the simplest.

        Returns:
            The attachments by name. Default: none.
        """
        return {}

    def predict(
        self,
        data: Dataset,
        horizons: Sequence[Years] = (),
        kind: Kind | None = None,
        *,
        excluded: Categories | None = None,
    ) -> Prediction:
        """Score the rows that can be scored, and give each of the others a reason.

        Args:
            data: The inputs. For a DataFrame or a file, use `riskbench.predict`.
            horizons: In years, each one number or one for each row. A score or a probability ignores them.
            kind: One of `kinds`. Default: the spec's.
            excluded: Rows that are not to be scored, each labelled with its reason.

        Returns:
            A prediction for every row.

        Raises:
            InputError: If the model cannot give that kind, or needs a horizon and has none.
        """
        kind = kind or self.spec.kind
        if kind not in self.kinds:
            raise InputError(f"{self.spec.name} cannot give {kind} risk, only: {', '.join(self.kinds)}")
        if kind not in TIMED:
            horizons = ()
        elif not len(horizons):
            raise InputError(f"{self.spec.name} needs a horizon, in years")

        unknown = self.unknown_inputs(data)
        refused = Categories.first_of(self._refusals(data, unknown), len(data))
        unusable = np.zeros((len(horizons) or 1, len(data)), dtype=bool)
        for rows, years in zip(unusable, horizons, strict=False):
            rows[:] = ~(np.isfinite(years) & np.greater_equal(years, 0))
        # One unusable horizon costs a row neither its other horizons nor its further outputs.
        spans = [
            np.where(rows, 0.0, years) if rows.any() else years
            for rows, years in zip(unusable, horizons, strict=False)
        ]
        if excluded is not None:
            refused = excluded.otherwise(refused)
        scored = refused.codes < 0
        if scored.all():
            computed = self._computed(data, spans, kind)
        elif scored.any():
            kept = [years[scored] if isinstance(years, np.ndarray) else years for years in spans]
            computed = _spread(self._computed(data[scored], kept, kind), scored)
        else:
            computed = Computed(np.full((len(horizons) or 1, len(data)), np.nan))

        reasons = refused.otherwise(computed.reasons) if computed.reasons else refused
        finite = np.isfinite(computed.values)
        failed = {
            "a horizon is unknown or already past": np.any(unusable, axis=0),
            Prediction.NOT_FINITE: np.any(~finite, axis=0),
        }
        notes = {
            unknown_note(name, self.spec.inputs[name].handling): rows & scored
            for name, rows in unknown.items()
        }
        if self.spec.horizons is not None:
            outside = notes[f"the model {self.horizon_limits()}"] = np.zeros(len(data), dtype=bool)
            for years in horizons:
                outside |= self.unpublished(years) & scored
        return Prediction(
            outcome=self.spec.outcome,
            kind=kind,
            horizons=tuple(horizons),
            values=np.where(finite & ~unusable, computed.values, np.nan),
            reasons=reasons.otherwise(Categories.first_of(failed, len(data))),
            details=computed.details,
            notes={note: rows for note, rows in {**notes, **computed.notes}.items() if rows.any()},
            extras=computed.extras,
            strata=computed.strata,
        )

    def unknown_inputs(self, data: Dataset) -> dict[str, BoolArray]:
        """Find the missing values.

        Args:
            data: The inputs.

        Returns:
            For each input, a mask of the rows where it applies and is unknown.
        """
        unknown = {}
        for name, declared in self.spec.inputs.items():
            rows = is_unknown(data.columns[name])
            if declared.applies is not None and rows.any():
                rows &= declared.applies.numbers(data.columns, len(data)) != 0
            unknown[name] = rows
        return unknown

    def _computed(self, data: Dataset, horizons: Sequence[Years], kind: Kind) -> Computed:
        computed: object = self.compute(data, horizons, kind)
        if not isinstance(computed, Computed):
            raise InputError(
                f"the engine {self.engine!r} failed: its compute returned a {type(computed).__name__}, "
                "expected riskbench.Computed"
            )
        return computed

    def _refusals(self, data: Dataset, unknown: Mapping[str, BoolArray]) -> dict[str, BoolArray]:
        refusals = {
            f"the model requires: {meaning}": rule.numbers(data.columns, len(data)) == 0
            for meaning, rule in self.spec.scope.items()
        }
        for name, rows in unknown.items():
            if self.spec.inputs[name].unknown == "refuse":
                refusals[f"{name} is unknown"] = rows
        return refusals


def unknown_note(names: str, handling: str) -> str:
    return f"{names} unknown: {handling}"


def _spread(computed: Computed, scored: BoolArray) -> Computed:
    """Put an engine's answers back among the rows that it was not given."""

    def spread(values: Any, fill: float) -> Any:
        whole = np.full((*values.shape[:-1], len(scored)), fill, dtype=values.dtype)
        whole[..., scored] = values
        return whole

    def spread_labels(labels: Categories | None) -> Categories | None:
        return labels and labels.spread(scored, len(scored))

    return Computed(
        values=spread(computed.values, np.nan),
        reasons=spread_labels(computed.reasons),
        details=spread_labels(computed.details),
        notes={note: spread(rows, False) for note, rows in computed.notes.items()},
        extras={name: spread(values, np.nan) for name, values in computed.extras.items()},
        strata=spread_labels(computed.strata),
    )
