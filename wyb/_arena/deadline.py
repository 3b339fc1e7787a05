"""Games that must be over by a certain time."""

import itertools
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from wyb._arena.workers.executor import Executor, Item, Result, Shared
from wyb._compiler.threads import Stopped, stop_flag


class Deadline(Executor):
    """Another executor, whose results end after so many seconds. Work in hand is then abandoned."""

    def __init__(self, executor: Executor, seconds: float) -> None:
        self._executor, self._end = executor, time.time() + seconds  # a cluster has no other clock

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        in_time = itertools.takewhile(lambda _: time.time() < self._end, items)
        with closing(self._executor.map(_by, (self._end, function, shared), in_time)) as results:
            for (result,) in itertools.takewhile(bool, results):
                yield result

    def split(self, numbers: range) -> Iterator[range]:
        return self._executor.split(numbers)

    def close(self) -> None:
        """The other executor stays open."""


def _by(job: tuple[float, Callable[[Any, Any], Any], Any], item: Any) -> list[Any]:
    """Runs on a worker. The result, or nothing if it comes too late."""
    end, function, shared = job
    if (left := end - time.time()) <= 0:
        return []
    (alarm := threading.Timer(left, np.asarray(stop_flag()).fill, [1])).start()
    try:
        return [function(shared, item)]
    except Stopped:
        return []
    finally:
        alarm.cancel()
