"""What runs a stage's function over its shards."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

import polars as pl

Result = TypeVar("Result")
Task = tuple[Any, ...]


class Executor(Protocol):
    """Calls `function(*task)` for each task. Results come in order, and only a few tasks are drawn ahead."""

    def map(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]: ...

    def map_on_encoders(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """For a function that keeps a large model loaded between calls, and uses a whole machine or GPU."""


def count_cores(jobs: int | None) -> int:
    """The cores to use. Polars has already counted those that affinity and a container's quota leave."""
    return jobs or pl.thread_pool_size()


def drawn_ahead(calls: Iterable[Result], width: int) -> Iterator[Result]:
    """The calls in order, each given out once `width` later ones have been started."""
    started: deque[Result] = deque()
    for call in calls:
        started.append(call)
        if len(started) > width:
            yield started.popleft()
    while started:
        yield started.popleft()


class LocalExecutor:
    """Threads, which start at once and share memory. Polars and the compiled loops do not hold the GIL."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = count_cores(jobs)

    def map(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        pool = ThreadPoolExecutor(self._jobs)
        try:
            for future in drawn_ahead((pool.submit(function, *task) for task in tasks), self._jobs):
                yield future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def map_on_encoders(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        return (function(*task) for task in tasks)
