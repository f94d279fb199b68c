"""The error that bad input raises, and a collector that reports many faults at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_LISTED = 15
# More than any list of keys, so only lists of the user's own columns or levels are ever cut.
MOST_CHOICES = 200


class InputError(ValueError):
    """Data, settings or a spec that cannot be used. The command line prints it without a traceback.

    Args:
        *problems: One message for each problem, naming the place, what was found and what would work.
            They are kept in `args`.
    """

    def __str__(self) -> str:
        if len(self.args) == 1:
            return str(self.args[0])
        return "\n  ".join([f"{len(self.args)} problems:", *self.args])


class Problems:
    """Gathers problems, so that one run reports them all. It raises early once it holds `most`."""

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
    nearest = get_close_matches(found[:100], names, n=MOST_LISTED)
    if len(names) > MOST_CHOICES:
        # The list will be cut, so the likeliest come first.
        alike = [name for name in names if found.casefold() in name.casefold()]
        names = list(dict.fromkeys([*nearest, *alike, *names]))
    return (
        f"did you mean {nearest[0]!r}? Use one of: {listed(names)}"
        if nearest
        else f"use one of: {listed(names)}"
    )


def listed(allowed: Iterable[object]) -> str:
    names = [str(name) for name in allowed]
    rest = f", and {len(names) - MOST_CHOICES:,} more" if len(names) > MOST_CHOICES else ""
    return ", ".join(names[:MOST_CHOICES]) + rest


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Turn an unexpected exception in a plugin's code into an `InputError` that names the `culprit`."""
    try:
        yield
    except (InputError, OSError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{culprit} failed: {type(error).__name__}: {error}") from error
