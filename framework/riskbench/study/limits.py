"""What the study key `suppress_below` asks for."""

from typing import Self

from attrs import frozen

DEFAULT_FEWEST = 5


@frozen
class Limits:
    fewest: int
    """The fewest people in a group that is described, and the fewest events in a step of a curve."""
    count: int
    """Counts below this are hidden in every table, with whatever would reveal them."""

    @classmethod
    def of(cls, suppress_below: int | None) -> Self:
        if suppress_below == 0:
            return cls(0, 0)
        return cls(max(suppress_below or 0, DEFAULT_FEWEST), suppress_below or 0)

    @property
    def hides_counts(self) -> bool:
        return self.count > 1
