"""The executor for an existing Ray cluster, whose nodes all see OUT under the same path."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import ray

from corpustools.core.errors import InputError
from corpustools.core.executors import Result, Task, drawn_ahead

_RETRIES = 5  # for a task whose worker died; one that raised is not tried again


class _Encoder:
    """A process that lives for a whole stage, so that it loads its model once."""

    def call(self, function: Callable[..., Result], *task: Any) -> Result:
        return function(*task)


class RayExecutor:
    """Stages run as tasks, and encoders as actors: one for each GPU, or else one for each node."""

    def __init__(self, device: str, jobs: int | None) -> None:
        try:
            if not ray.is_initialized():
                ray.init(address="auto", logging_level=logging.ERROR, log_to_driver=False)
        except ConnectionError:
            raise InputError(
                "--executor ray found no cluster. Start one with `ray start --head`, or set RAY_ADDRESS."
            ) from None
        self._on_gpus = device.startswith("cuda")
        self._jobs = jobs

    def map(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        remote = ray.remote(max_retries=_RETRIES)(function)
        width = self._jobs or int(ray.cluster_resources()["CPU"])
        return _in_order((remote.remote(*task) for task in tasks), width)

    def map_on_encoders(self, function: Callable[..., Result], tasks: Iterable[Task]) -> Iterator[Result]:
        start = ray.remote(max_restarts=_RETRIES, max_task_retries=_RETRIES)(_Encoder)
        actors: list[Any] = [start.options(**needs).remote() for needs in self._encoder_needs()]
        calls = (actor.call.remote(function, *task) for task, actor in zip(tasks, itertools.cycle(actors)))
        return _in_order(calls, 2 * len(actors))

    def _encoder_needs(self) -> list[dict[str, Any]]:
        # Actors reserve no cores, so that the tasks which feed them can always run.
        if not self._on_gpus:
            nodes = ray.nodes()  # type: ignore[no-untyped-call]
            working = sum(node["Alive"] and "CPU" in node["Resources"] for node in nodes)
            return [{"num_cpus": 0, "scheduling_strategy": "SPREAD"}] * working
        if gpus := int(ray.cluster_resources().get("GPU", 0)):
            return [{"num_cpus": 0, "num_gpus": 1}] * gpus
        raise InputError("--device cuda: the Ray cluster has no GPU. Add one, or leave --device out.")


def _in_order(calls: Iterable[Any], width: int) -> Iterator[Any]:
    try:
        for call in drawn_ahead(calls, width):
            yield ray.get(call)
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
