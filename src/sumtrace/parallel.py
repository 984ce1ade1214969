"""Mapping over an executor, in order, with a bounded amount of work in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

# An executor does not say how many workers it has, so this is enough for a modest cluster.
_IN_FLIGHT = 128


def ordered_map(
    function: Callable[[Item], Output], items: Iterable[Item], executor: Executor | None = None, jobs: int = 1
) -> Iterator[Output]:
    """Run on `executor` if there is one, else on `jobs` threads. Items are read only as they are needed."""
    if executor is not None:
        yield from _map(function, items, executor, _IN_FLIGHT)
    elif jobs > 1:
        with ThreadPoolExecutor(jobs) as threads:
            yield from _map(function, items, threads, 4 * jobs)
    else:
        yield from map(function, items)


def _map(
    function: Callable[[Item], Output], items: Iterable[Item], executor: Executor, in_flight: int
) -> Iterator[Output]:
    pending: deque[Future[Output]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            while pending and (len(pending) >= in_flight or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
