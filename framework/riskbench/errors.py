"""The error that bad input raises, and a collector that reports many faults at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_LISTED = 15


class InputError(ValueError):
    """Input that cannot be used. Each problem names the place, what was found and what would work."""

    def __str__(self) -> str:
        if len(self.args) == 1:
            return str(self.args[0])
        return "\n  ".join([f"{len(self.args)} problems:", *self.args])


class Problems:
    """Gathers faults, so that one run reports them all, or stops once it has the `most` that it wants."""

    def __init__(self, most: int | None = None) -> None:
        self.found: list[str] = []
        self.most = most

    def add(self, place: object, message: str) -> None:
        self._keep([f"{place}: {message}"])

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Keep the problems of an `InputError` raised in the block, and carry on after it."""
        try:
            yield
        except InputError as error:
            self._keep(error.args)

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*dict.fromkeys(self.found))

    def _keep(self, problems: Iterable[str]) -> None:
        self.found.extend(problems)
        if self.most and len(self.found) >= self.most:
            self.raise_any()


def choices(found: str, allowed: Iterable[object]) -> str:
    """What would work in place of `found`: the nearest spelling, and the allowed values."""
    names = [str(name) for name in allowed]
    if not names:
        return "there are none"
    listed = ", ".join(names[:MOST_LISTED]) + (", ..." if len(names) > MOST_LISTED else "")
    nearest = get_close_matches(found[:100], names, n=1)
    return f"did you mean {nearest[0]!r}? Use one of: {listed}" if nearest else f"use one of: {listed}"
