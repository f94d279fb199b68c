"""Shows long work on a terminal. Anywhere else it prints nothing."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")


def working(label: str) -> AbstractContextManager[object]:
    """A spinner, for work of unknown length."""
    return _screen().status(label) if sys.stderr.isatty() else nullcontext()


def tracked(items: Iterable[T], total: int, label: str) -> Iterable[T]:
    """The items, with a progress bar if there is a label."""
    if not (label and sys.stderr.isatty()):
        return items
    from rich.markup import escape
    from rich.progress import track

    return track(items, escape(label), total=total, console=_screen(), transient=True)


@cache
def _screen() -> Console:
    """One console for all, so that a bar can stand below a spinner."""
    from rich.console import Console

    return Console(stderr=True)
