"""Matplotlib settings that hold for one thread alone.

Matplotlib keeps its settings in one global mapping, so its own `rc_context` would restyle a figure that the
user is drawing in another thread, and undo a setting made there. Here no value in that mapping is written.
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib

# Matplotlib is not thread-safe, so riskbench draws one figure at a time.
_drawing = threading.RLock()
_thread = threading.local()


class _Overlaid(matplotlib.RcParams):
    def __getitem__(self, key: Any) -> Any:
        own = getattr(_thread, "settings", {})
        return own[key] if key in own and self is matplotlib.rcParams else super().__getitem__(key)


def over_defaults(changes: dict[Any, Any]) -> dict[str, Any]:
    """Every setting but the backend: matplotlib's default, or else the change to it."""
    settings = {**dict(dict.items(matplotlib.rcParamsDefault)), **matplotlib.RcParams(changes)}
    return {key: value for key, value in settings.items() if key != "backend"}


@contextmanager
def drawing_with(settings: Mapping[str, Any]) -> Iterator[None]:
    with _drawing:
        before = getattr(_thread, "settings", {}), type(matplotlib.rcParams)
        _thread.settings, matplotlib.rcParams.__class__ = settings, _Overlaid
        try:
            yield
        finally:
            _thread.settings, matplotlib.rcParams.__class__ = before
