"""Holds BLAS to one thread while anything is fitted.

Its threads gain little on matrices this narrow, and fight those of the folds and chains for the cores. Their
number also changes the last digits of a sum, which a chain then magnifies.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from threadpoolctl import threadpool_limits

_lock, _limit = Lock(), ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted only when the last of several threads leaves."""
    global _holders
    with _lock:
        # On every entry, since scipy's own BLAS may have been loaded after the first.
        _limit.enter_context(threadpool_limits(1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
