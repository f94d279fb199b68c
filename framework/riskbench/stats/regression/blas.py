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
    """Limit BLAS to one thread, so that a fit's digits do not depend on the number of cores.

    The limit holds for the whole process, and is lifted when the last of several threads leaves.

    Returns:
        A context manager, which also serves as a decorator.
    """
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
