"""Running games in parallel. Results come back in order, so they never depend on the workers."""

import importlib.util
import itertools
import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable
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
_QUEUED_PER_WORKER = 8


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

        def run(item: Item) -> Result:
            with obeying(flag):
                return function(shared, item)

        waiting = iter(items)
        running: deque[Future[Result]] = deque()
        try:
            while True:
                room = _QUEUED_PER_WORKER * self.workers - len(running)
                running.extend(
                    self._pool.submit(run, each) for each in itertools.islice(waiting, room)
                )
                if not running:
                    return
                yield running[0].result()
                running.popleft()
        finally:
            flag[0] = 1
            del self._flags[id(flag)]
            wait([future for future in running if not future.cancel()])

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
    from wyb._arena.cluster import Cluster

    return Cluster(scheduler.strip())
