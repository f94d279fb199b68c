"""An estimate with each row's influence on it, and arithmetic that carries the influence along."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve, frozen

from riskbench.columns import FloatArray


class Undefined(Exception):
    """Raise it from a metric that has no value for these people.

    The row of results is left empty, and the message becomes its note.
    """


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
    """An estimate, with each person's influence on it. A metric returns one.

    `+`, `-`, `*` and `/`, with numbers or with other statistics of the same sample, carry the influence along
    by the delta method. The evaluator turns influence into standard errors and confidence intervals.
    """

    estimate: float
    """The value, on its natural scale even if the metric's `scale` is `log`."""
    influence: FloatArray | None = None
    """Each person's weight times the derivative of the estimate in that weight (infinitesimal jackknife).

    With None, the standard error comes from the bootstrap, if the study asks for one.
    """
    note: str = ""
    """A remark for the row of results."""
    se: float | None = None
    """In place of influence: a standard error from a formula, on the metric's scale.

    Differences between models then have none.
    """
    resolution: float = 0.0
    """For an estimate that counts people: how far one more would move it. `Sample.mean` sets it.

    The confidence interval allows for that discreteness.
    """
    distance: Distance | None = None
    """In place of influence, for built-in measures such as the ICI. Its type is internal, and may change."""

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
        if (slope, other_slope) == (1, -1):
            influence = self.influence - other.influence  # every paired difference, so worth one pass
        else:
            influence = slope * self.influence + other_slope * other.influence
        return Statistic(estimate, influence, note, resolution=resolution)


def joined(*notes: str) -> str:
    """Several notes as one, without repeats."""
    return "; ".join(dict.fromkeys(part for note in notes for part in note.split("; ") if part))
