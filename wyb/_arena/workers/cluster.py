"""Running games on a Dask cluster, in batches long enough to hide the cost of scheduling them."""

import itertools
import logging
import math
import pickle
import queue
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from distributed import Future

from wyb._arena.workers.cluster_link import SECONDS_BETWEEN_ROLL_CALLS, Link
from wyb._arena.workers.cluster_worker import Report, work_through
from wyb._arena.workers.executor import ClusterError, Executor, Item, Result, Shared
from wyb._compiler.threads import Stopped

_Items = TypeVar("_Items", range, list[Any])

_LARGEST_PORTION = 8
_BATCH_CPU_SECONDS = 1.5
_BATCH_WALL_SECONDS = 4.0  # for a busy machine, and for Players, whose CPU time is their own
_LARGEST_BATCH = 4096
_FASTEST_GROWTH = 4  # a few quick items say little about the rest
_RUNNING_PER_THREAD = 2  # one to work on, and the next at hand
_UNREAD_PER_THREAD = 8  # how far the others may get ahead of a slow batch
_SHORT_MAP_SECONDS = 0.25
_SHORT_MAPS_WORTH_A_HINT = 50


class Cluster(Executor):
    def __init__(self, address: str) -> None:
        self._link = Link(address)
        self._sizes: dict[Callable[..., Any], _BatchSize] = {}
        self._short_maps = 0
        self._believed: set[str] = set()  # mishaps that are no worker's fault
        try:
            self._link.call_roll()
        except BaseException:
            self.close()
            raise

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        began, size = time.monotonic(), self._sizes.setdefault(function, _BatchSize())
        flight = _Flight(self._link, pickle.dumps((function, shared)), size)
        try:
            for batch, report in flight.reports(self._batches(iter(items), size)):
                self._confirm(partial(work_through, function, shared), batch, report)
                yield from report.results
                if report.mistake:
                    raise report.mistake
        finally:
            flight.abandon()
        if time.monotonic() - began < _SHORT_MAP_SECONDS:
            self._short_maps += 1
            if self._short_maps == _SHORT_MAPS_WORTH_A_HINT:
                logging.getLogger("wyb").info(
                    "Steps this short keep the cluster waiting; a larger --games-per-step helps"
                )

    def split(self, numbers: range) -> Iterator[range]:
        """Equal ones, since `map` gives each thread the same number of items."""
        threads = sum(self._link.threads.values())
        parts = threads * math.ceil(len(numbers) / threads / _LARGEST_PORTION)
        return _equal_parts(numbers, parts)

    def close(self) -> None:
        self._link.close()

    def _confirm(self, work: Callable[..., Report], batch: bytes, report: Report) -> None:
        """An agent must not forfeit for what only the worker lacks, so that is tried here too."""
        for place, mishaps in report.mishaps.items():
            if not (doubted := [each for each in mishaps if each not in self._believed]):
                continue
            here = work([pickle.loads(batch)[place]], "")
            if len(here.mishaps.get(0, ())) < len(mishaps):
                raise ClusterError(
                    f"on worker {report.worker}, but not here, an agent {doubted[0]}; give every "
                    "worker the same files, packages and memory, or leave out --scheduler"
                )
            self._believed.update(doubted)

    def _batches(self, items: Iterator[Item], size: "_BatchSize") -> Iterator[list[Item]]:
        """A round of one batch for each thread at a time, so that the last items are shared too."""
        while True:
            threads = sum(self._link.threads.values())
            taken = list(itertools.islice(items, threads * size.items))
            if not taken:
                return
            yield from _equal_parts(taken, threads)


def _equal_parts(items: _Items, most: int) -> Iterator[_Items]:
    parts = min(most, len(items))
    for part in range(parts):
        yield items[len(items) * part // parts : len(items) * (part + 1) // parts]


class _BatchSize:
    """How many items of one function make a batch."""

    def __init__(self) -> None:
        self.items = 1

    def adjust_to(self, report: Report) -> None:
        fullness = report.cpu_seconds / _BATCH_CPU_SECONDS, report.seconds / _BATCH_WALL_SECONDS
        fitting = int(len(report.results) / max(*fullness, 1e-9))
        tried = max(self.items, _FASTEST_GROWTH * len(report.results))
        self.items = max(1, min(fitting, tried, _LARGEST_BATCH))


@dataclass
class _Batch:
    items: bytes
    worker: str = ""  # the last that it went to
    report: Report | None = None


class _Flight:
    """The batches of one map. However often Dask has to run one, its report is read once."""

    def __init__(self, link: Link, work: bytes, size: _BatchSize) -> None:
        self._link, self._size = link, size
        self._work = link.share(work)
        self._running: dict[Future, tuple[_Batch, str]] = {}  # and the worker that it went to
        self._done: queue.SimpleQueue[Future] = queue.SimpleQueue()

    def reports(self, batches: Iterator[list[Any]]) -> Iterator[tuple[bytes, Report]]:
        """Each with its items."""
        unread: deque[_Batch] = deque()
        while True:
            self._link.call_roll()
            for batch in unread if self._link.paused else ():  # Dask leaves it waiting there
                if not batch.report and batch.worker not in self._link.threads:
                    self._start(batch)
            threads = sum(self._link.threads.values())
            room = min(
                _RUNNING_PER_THREAD * threads - len(self._running),
                _UNREAD_PER_THREAD * threads - len(unread),
            )
            for items in itertools.islice(batches, max(room, 0)):
                unread.append(_Batch(pickle.dumps(items)))
                self._start(unread[-1])
            if not unread:
                return
            if report := unread[0].report:
                yield unread.popleft().items, report
            else:
                self._collect()

    def abandon(self) -> None:
        for future in [*self._running, self._work]:
            if isinstance(future, Future):
                future.release()

    def _start(self, batch: _Batch) -> None:
        """Left to itself, Dask would heap the batches on the worker that holds the shared part."""
        threads, load = self._link.threads, Counter(at for _, at in self._running.values())
        batch.worker = min(threads, key=lambda worker: load[worker] / threads[worker])
        future = self._link.start(self._work, batch.items, batch.worker)
        self._running[future] = batch, batch.worker
        future.add_done_callback(self._done.put)

    def _collect(self) -> None:
        try:
            future = self._done.get(timeout=SECONDS_BETWEEN_ROLL_CALLS)
        except queue.Empty:
            return
        if future not in self._running:  # another worker was quicker
            return
        batch, _ = self._running[future]
        try:
            parcel = self._link.fetch(future)
        except Stopped:  # its worker was closing
            parcel = None
        for twin in [each for each, (held, _) in self._running.items() if held is batch]:
            del self._running[twin]
            twin.release()
        if parcel is None:
            self._start(batch)
        else:
            batch.report = pickle.loads(parcel)
            self._size.adjust_to(batch.report)
