"""The worker's end of a Dask cluster, and the parcels that it is sent.

Parcels are plain bytes to Dask. A worker opens one only after it has shown that its code is the
client's, and the scheduler never does, so the scheduler needs no `wyb`.
"""

import pickle
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from distributed import Status, get_worker

from wyb._arena.workers.executor import ClusterError
from wyb._base.digests import digest_of_sources
from wyb._base.errors import WybError
from wyb._base.version import __version__
from wyb._compiler.memory import words
from wyb._compiler.threads import obeying
from wyb._play.mishaps import noting_mishaps

_SECONDS_BETWEEN_LOOKS = 0.2
_LEAVING = (Status.closing, Status.closed)
_unpacking = threading.Lock()  # games compare by identity, so two threads must not both load one

_SOURCES = "wyb/**/*.py", "wyb/games/**/*.zlib", "learning/**/*.py"  # weights and books travel

CODE = f"wyb {__version__} (sources {digest_of_sources(*_SOURCES)})"
"""Taken on import: a process that outlives an upgrade still runs what it loaded."""


class Report(NamedTuple):
    results: list[Any]
    mistake: WybError | None  # of the item after the last result
    seconds: float
    cpu_seconds: float
    worker: str
    mishaps: dict[int, list[str]]  # by the item's place


def other_code(workers: dict[str, str], wanted: str) -> ClusterError:
    """`workers` maps each one's name to what it runs."""
    listed = "; ".join(f"worker {name} runs {code}" for name, code in list(workers.items())[:5])
    more = f"; so do {len(workers) - 5} more" if len(workers) > 5 else ""
    return ClusterError(
        f"{listed}{more}, but this is {wanted}. "
        "Install the same version everywhere, and restart the workers"
    )


def title(name: object, address: str) -> str:
    return address if name == address else f"{name} at {address}"


def run_batch(code: str, work: bytes, items: bytes) -> bytes:
    """A packed Report. The first parameter must keep its meaning in every version."""
    worker = get_worker()
    name = title(worker.name, worker.address)
    if code != CODE:
        raise other_code({name: CODE}, code)
    try:
        with _unpacking:
            (function, shared), batch = pickle.loads(work), pickle.loads(items)
    except Exception as error:  # the client loaded all of it, so the cause is on this machine
        raise ClusterError(
            f"worker {name} cannot load this run ({error}); give every worker the same files and "
            "packages at the same paths, or leave out --scheduler"
        ) from None
    with _raised_on_cancelling(worker) as flag:
        return pickle.dumps(obeying(flag, work_through, function, shared, batch, name))


def work_through(
    function: Callable[[Any, Any], Any], shared: Any, items: list[Any], worker: str
) -> Report:
    results, mistake, mishaps = [], None, {}
    began, cpu_began = time.perf_counter(), time.thread_time()
    try:
        for place, item in enumerate(items):
            with noting_mishaps() as mishaps[place]:
                results.append(function(shared, item))
    except WybError as error:
        mistake = error
    seconds = time.perf_counter() - began, time.thread_time() - cpu_began
    return Report(results, mistake, *seconds, worker, {at: m for at, m in mishaps.items() if m})


@contextmanager
def _raised_on_cancelling(worker: Any) -> Iterator[np.ndarray]:
    """A stop flag for this task. Dask only marks a running task that nobody wants any more."""
    flag, done = words(1), threading.Event()
    task = worker.state.tasks.get(worker.get_current_task())

    def watch() -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            if task is None or task.state == "cancelled" or worker.status in _LEAVING:
                flag[0] = 1

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield flag
    finally:
        done.set()
