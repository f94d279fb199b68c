"""An estimate with each row's influence on it, and arithmetic that carries the influence along."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve, frozen

from riskbench.columns import FloatArray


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
        if (slope, other_slope) == (1, -1):
            influence = self.influence - other.influence  # every paired difference, so worth one pass
        else:
            influence = slope * self.influence + other_slope * other.influence
        return Statistic(estimate, influence, note, resolution=resolution)


def joined(*notes: str) -> str:
    """Several notes as one, without repeats."""
    return "; ".join(dict.fromkeys(part for note in notes for part in note.split("; ") if part))
