"""Running games in parallel. Results come back in order, so they never depend on the workers."""

import importlib.util
import itertools
import math
import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Self, TypeVar

import numpy as np

from wyb._errors import SettingError, whole_number
from wyb._native.memory import words
from wyb._native.stopping import obeying

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 1024
_QUEUED_PER_WORKER = 20
_LONGEST_NAP = 0.1  # seconds for which a result may wait for the next few


class ClusterError(SettingError):
    """The cluster failed or cannot be used. The run itself is sound, and can be resumed."""


class Executor(ABC):
    @abstractmethod
    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        """`function(shared, item)` for each item, lazily and in order.

        The function must be module-level, and all the values picklable. Closing the generator,
        or an exception such as Ctrl-C, stops the work in hand.
        """

    @abstractmethod
    def split(self, numbers: range) -> Iterator[range]:
        """Items for `map` that are few, yet let all the workers finish together."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Threads(Executor):
    """Kernels release the GIL, so threads fill the cores."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._pool = ThreadPoolExecutor(workers, thread_name_prefix="wyb")
        self._flags: dict[int, np.ndarray] = {}

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        flag = words(1)
        self._flags[id(flag)] = flag
        waiting, most = iter(items), _QUEUED_PER_WORKER * self.workers
        running: deque[Future[Result]] = deque()
        try:
            while True:
                for item in itertools.islice(waiting, most - len(running)):
                    running.append(self._pool.submit(obeying, flag, function, shared, item))
                if not running:
                    return
                # Each time that this thread wakes, it takes a core and the GIL from a worker.
                wait([running[most // 2 if len(running) == most else -1]], _LONGEST_NAP)
                yield running[0].result()
                running.popleft()
                while running and running[0].done():
                    yield running.popleft().result()
        finally:
            flag[0] = 1
            del self._flags[id(flag)]
            wait([future for future in running if not future.cancel()])

    def split(self, numbers: range) -> Iterator[range]:
        """Ever smaller ones, so that the last can even out what the first left."""
        while numbers:
            size = math.ceil(len(numbers) / (2 * self.workers - 1))
            yield numbers[:size]
            numbers = numbers[size:]

    def close(self) -> None:
        for flag in list(self._flags.values()):
            flag[0] = 1
        self._pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def make_executor(workers: int | None = None, scheduler: str | None = None) -> Executor:
    """With a scheduler, its workers decide how many games run at once."""
    count = usable_cores() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
    if scheduler is None:
        return Threads(count)
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise SettingError(f"scheduler must be an address, as tcp://HOST:PORT, not {scheduler!r}")
    if importlib.util.find_spec("distributed") is None:
        raise SettingError(
            "--scheduler needs Dask: install wyb with its `cluster` extra, "
            "or run `pip install distributed`"
        )
    from wyb._executors.cluster import Cluster

    return Cluster(scheduler.strip())
