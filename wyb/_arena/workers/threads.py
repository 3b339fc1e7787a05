"""Running games on this machine's cores."""

import itertools
import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

import numpy as np

from wyb._arena.workers.executor import Executor, Item, Result, Shared
from wyb._compiler.memory import words
from wyb._compiler.threads import obeying

_QUEUED_PER_WORKER = 20
_LONGEST_NAP = 0.1  # seconds for which a result may wait for the next few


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

    def beside(self, work: Callable[[], Result]) -> Future[Result]:
        """It takes a worker's place, so it has a whole core, and no more cores are used."""
        return self._pool.submit(work)

    def close(self) -> None:
        for flag in list(self._flags.values()):
            flag[0] = 1
        self._pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
