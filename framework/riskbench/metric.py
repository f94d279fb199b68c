"""The Metric interface: a function from a sample of people to an estimate and each row's influence on it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias

from attrs import evolve, frozen

from riskbench.columns import FloatArray
from riskbench.spec.schema import Kind

if TYPE_CHECKING:
    from riskbench.metrics.sample import Sample

OutcomeType: TypeAlias = Literal["binary", "censored", "competing"]

ANY_OUTCOME: tuple[OutcomeType, ...] = ("binary", "censored", "competing")
RISKS: tuple[Kind, ...] = ("absolute", "net", "probability")
ANY_KIND: tuple[Kind, ...] = (*RISKS, "score")


class Undefined(Exception):
    """Raised by a metric that has no value for these people. The message becomes the row's note."""


@frozen(eq=False)
class Distance:
    """An estimate of how far some coefficients lie from their ideal, where it has no derivative."""

    influences: tuple[FloatArray, ...]
    """Each row's influence on each coefficient."""
    at: Callable[[FloatArray], FloatArray]
    """The estimate after each of several changes to the coefficients, one change to a row."""
    to_ideal: tuple[FloatArray, ...]
    """The change that would make the distance 0. A difference of two distances has one for each."""

    def __sub__(self, other: Distance) -> Distance:
        own = len(self.influences)
        return Distance(
            (*self.influences, *other.influences),
            lambda changes: self.at(changes[:, :own]) - other.at(changes[:, own:]),
            (*self.to_ideal, *other.to_ideal),
        )


@frozen(eq=False)
class Statistic:
    """An estimate and its influence. Arithmetic on statistics carries the influence along."""

    estimate: float
    influence: FloatArray | None = None
    """Each row's weight times the derivative of the estimate in that weight. None asks for a bootstrap."""
    note: str = ""
    se: float | None = None
    """In place of influence: an error from a formula, on the metric's scale. Differences get none."""
    resolution: float = 0.0
    """For an estimate that counts people: how far one more would move it. Its interval allows for that."""
    distance: Distance | None = None
    """In place of influence: what an interval is drawn from."""

    def __add__(self, other: Statistic | float) -> Statistic:
        return self._with(other, lambda a, b: (a + b, 1, 1))

    def __sub__(self, other: Statistic | float) -> Statistic:
        difference = self._with(other, lambda a, b: (a - b, 1, -1))
        if isinstance(other, Statistic) and self.distance and other.distance:
            return evolve(difference, distance=self.distance - other.distance)
        return difference

    def __rsub__(self, other: float) -> Statistic:
        return self._with(other, lambda a, b: (b - a, -1, 1))

    def __mul__(self, other: Statistic | float) -> Statistic:
        return self._with(other, lambda a, b: (a * b, b, a))

    def __truediv__(self, other: Statistic | float) -> Statistic:
        return self._with(other, lambda a, b: (a / b, 1 / b, -a / b**2))

    def __rtruediv__(self, other: float) -> Statistic:
        return self._with(other, lambda a, b: (b / a, -b / a**2, 1 / a))

    def __neg__(self) -> Statistic:
        return 0 - self

    __radd__ = __add__
    __rmul__ = __mul__

    def _with(
        self, other: Statistic | float, rule: Callable[[float, float], tuple[float, float, float]]
    ) -> Statistic:
        """The chain rule. `rule` gives the result and its derivatives in the two operands."""
        if not isinstance(other, Statistic):
            estimate, slope, _ = rule(self.estimate, other)
            influence = None if self.influence is None else slope * self.influence
            return Statistic(estimate, influence, self.note, resolution=abs(slope) * self.resolution)
        estimate, slope, other_slope = rule(self.estimate, other.estimate)
        note = joined(self.note, other.note)
        if self.influence is None or other.influence is None:
            return Statistic(estimate, None, note)
        resolution = 0.0
        if self.resolution and other.resolution:
            resolution = max(abs(slope) * self.resolution, abs(other_slope) * other.resolution)
        influence = slope * self.influence + other_slope * other.influence
        return Statistic(estimate, influence, note, resolution=resolution)


@frozen(kw_only=True)
class Metric:
    """What a plugin registers. The evaluator adds errors, clusters, differences, subgroups and horizons."""

    name: str
    label: str
    compute: Callable[[Sample], Statistic]
    method: str = ""
    """One sentence for the report, saying how it is estimated, with its citation."""
    range: tuple[float, float] = (-math.inf, math.inf)
    better: Literal["higher", "lower"] | None = None
    ideal: float | None = None
    """The value that `p_value` tests: that of a calibrated model, or of no change in a comparison."""
    scale: Literal["linear", "log"] = "linear"
    """Where errors and intervals are formed. On the log scale, two models' contrast is a ratio."""
    subject: Literal["model", "comparison", "cohort"] = "model"
    """A comparison is of a model with `sample.reference`; a metric of the cohort uses no model."""
    at: Literal["threshold", "cut"] | None = None
    """Computed at each of the study's thresholds or cuts, which it finds in `sample.threshold`."""
    needs_cuts: bool = False
    kinds: tuple[Kind, ...] = RISKS
    outcomes: tuple[OutcomeType, ...] = ANY_OUTCOME
    standard: tuple[OutcomeType, ...] = ()
    """The outcomes for which it is computed without being asked for."""
    accepts_weights: bool = True
    jackknife_exception: str = ""
    """Why the influence is not the derivative in the weights, where it is not."""


def joined(*notes: str) -> str:
    """Several notes as one, without repeats."""
    return "; ".join(dict.fromkeys(part for note in notes for part in note.split("; ") if part))
