"""Runs independent tasks on local cores, or on a Dask cluster that the user names."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from riskbench.errors import InputError
from riskbench.progress import tracked

Task = TypeVar("Task")
Result = TypeVar("Result")

_chosen: ContextVar[Executor | None] = ContextVar("executor", default=None)
_inside_task: ContextVar[bool] = ContextVar("inside_task", default=False)


@contextmanager
def workers(executor: Executor | int | str | None) -> Iterator[None]:
    """Choose where the parallel work of a `with` block runs. Results do not depend on the choice.

    Args:
        executor: A `concurrent.futures` executor, a number of local threads, or the address of a Dask
            scheduler, to which the data are then sent. None gives the default: every core, for heavy work.

    Returns:
        A context manager.

    Raises:
        InputError: If Dask is not installed, or no scheduler answers at the address.
    """
    with ExitStack() as stack:
        if isinstance(executor, int):
            executor = stack.enter_context(_threads(executor))
        elif isinstance(executor, str):
            executor = stack.enter_context(_cluster(executor))
        stack.callback(_chosen.reset, _chosen.set(executor))
        yield


def run_all(
    function: Callable[[Task], Result], tasks: Sequence[Task], *, label: str = "", heavy: bool = True
) -> list[Result]:
    """Apply a picklable function to each task, and return the results in order.

    Split the work and seed each task without regard to the number of workers, so that results do not
    depend on it. Work that is not `heavy` runs in this thread unless the user chose workers. A `label`
    shows progress on a terminal.
    """
    executor = _chosen.get()
    if _inside_task.get() or len(tasks) < 2:
        return [function(task) for task in tasks]
    if executor is None and not heavy:
        return list(tracked(map(function, tasks), len(tasks), label))
    with ExitStack() as stack:
        executor = executor or stack.enter_context(_threads(min(len(tasks), _cores())))
        futures = [executor.submit(_run_one, function, task) for task in tasks]
        for future in futures:
            stack.callback(future.cancel)
        return [future.result() for future in tracked(futures, len(tasks), label)]


def _run_one(function: Callable[[Task], Result], task: Task) -> Result:
    token = _inside_task.set(True)
    try:
        return function(task)
    finally:
        _inside_task.reset(token)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _threads(count: int) -> Executor:
    # Threads, because the heavy parts release the GIL and a million rows are costly to copy.
    return ThreadPoolExecutor(count)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install riskbench with its extra [dask]") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
