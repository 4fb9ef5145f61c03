"""What runs a stage's function over its shards."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, Protocol, TypeVar

import polars as pl

Result = TypeVar("Result")
Task = tuple[Any, ...]


class Executor(Protocol):
    """Calls `function(*task)` for each task. Results come in order, and only a few tasks are drawn ahead.

    A task must not use an executor itself, since it would wait for the workers that it occupies.
    """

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


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """The threads last as long as the process. With new ones for each step, the C library's heaps would pile up."""
    return ThreadPoolExecutor(threads)


class LocalExecutor:
    """Threads, which start at once and share memory. Polars and the compiled loops do not hold the GIL."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = count_cores(jobs)

    def map(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        unfinished: set[Future[Result]] = set()

        def start(task: Task) -> Future[Result]:
            unfinished.add(future := _pool(self._jobs).submit(function, *task))
            return future

        try:
            for future in drawn_ahead(map(start, tasks), self._jobs):
                result = future.result()
                unfinished.remove(future)
                yield result
        finally:
            wait([future for future in unfinished if not future.cancel()])

    def map_on_encoders(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        return (function(*task) for task in tasks)
