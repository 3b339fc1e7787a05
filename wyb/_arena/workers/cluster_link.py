"""The connection to a Dask scheduler: who works for it, and whether it still answers."""

import logging
import operator
import pkgutil
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress

from dask.task_spec import Task
from distributed import Client, Future, KilledWorker

from wyb._arena.workers import cluster_worker
from wyb._arena.workers.cluster_worker import CODE, other_code, title
from wyb._arena.workers.executor import ClusterError

SECONDS_BETWEEN_ROLL_CALLS = 1.0
_SECONDS_TO_CONNECT = 5
_SECONDS_TO_ANSWER = 20
_SECONDS_TO_CLOSE = 1
_SECONDS_WITHOUT_WORKERS = 60
_SMALL_PARCEL = 32_000  # bytes that cost less to repeat than to fetch from another worker

_log = logging.getLogger("wyb")
_dask_logs = [logging.getLogger(name) for name in ("distributed", "distributed.client")]


class Link:
    """Every failure of the cluster is raised as a ClusterError."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.threads: dict[str, int] = {}  # by worker
        self.paused: set[str] = set()  # for want of memory
        self._names: dict[str, str] = {}
        self._next_roll_call = 0.0
        self._quiet = ExitStack()
        for log in _dask_logs:  # each has a level of its own, and would retell failures at length
            self._quiet.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except Exception as cause:  # what answers at a wrong port can make Dask raise anything
            self._quiet.close()
            reason = str(cause) or "no answer"
            raise ClusterError(
                f"cannot reach a Dask scheduler at {address} ({reason}); start one "
                "with `dask scheduler`, and give the address that it prints, as tcp://HOST:PORT"
            ) from None

    def close(self) -> None:
        with self._quiet, suppress(OSError, CancelledError):
            self._client.close(timeout=_SECONDS_TO_CLOSE)

    def call_roll(self) -> None:
        """Bring `threads` up to date, if that is due. Waits a while for there to be any."""
        if time.monotonic() < self._next_roll_call:
            return
        deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
        if not (threads := self._present()):
            _log.info("Waiting for a worker: %s", self._remedy())
        while not threads:
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"the scheduler at {self.address} has had no workers at work for "
                    f"{_SECONDS_WITHOUT_WORKERS} s; {self._remedy()}"
                )
            time.sleep(0.2)
            threads = self._present()
        if newcomers := [worker for worker in threads if worker not in self.threads]:
            self._check_code(newcomers)
        self.threads = threads
        self._next_roll_call = time.monotonic() + SECONDS_BETWEEN_ROLL_CALLS

    def share(self, parcel: bytes) -> bytes | Future:
        """As a task, not scattered: the scheduler keeps a task, and reruns it if a worker dies."""
        if len(parcel) <= _SMALL_PARCEL:
            return parcel
        with self._talking():
            return self._client.submit(bytes, parcel, pure=False)

    def start(self, work: bytes | Future, items: bytes, worker: str) -> Future:
        """The function goes by name, since a worker that cannot unpickle a task drops out."""
        function = Task(None, pkgutil.resolve_name, f"{cluster_worker.__name__}:run_batch")
        with self._talking():
            return self._client.submit(
                operator.call,
                *(function, CODE, work, items),
                pure=False,
                workers=[worker],
                allow_other_workers=True,
            )

    def fetch(self, future: Future) -> bytes | None:
        """None if the result was lost with its worker."""
        try:
            with self._talking():
                if future.status == "error":
                    failure = future.exception(timeout=_SECONDS_TO_ANSWER)
                else:
                    return future.result(timeout=_SECONDS_TO_ANSWER)
        except ClusterError:
            if future.cancelled():
                raise
            self._present()
            return None
        if isinstance(failure, KilledWorker):
            raise ClusterError(
                f"{failure.allowed_failures + 1} workers died playing the same games, the last at "
                f"{failure.last_worker.address}; see its log, and its --memory-limit"
            )
        if isinstance(failure, ImportError):  # Dask may hand work to one that has only just joined
            self._check_code(list(self._present()))
        raise failure

    def _present(self) -> dict[str, int]:
        """The threads of each worker that takes work."""
        with self._talking():
            ask = self._client.scheduler.identity
            about = self._client.sync(ask, n_workers=-1, callback_timeout=_SECONDS_TO_ANSWER)
        workers = about["workers"].items()
        self._names = {worker: title(each["name"], worker) for worker, each in workers}
        self.paused = {worker for worker, each in workers if each["status"] == "paused"}
        return {worker: each["nthreads"] for worker, each in workers if each["status"] == "running"}

    def _remedy(self) -> str:
        if self.paused:
            name = self._names[min(self.paused)]
            return f"Dask has paused worker {name}, so give it a higher --memory-limit"
        return f"start one with `dask worker {self.address}`"

    def _check_code(self, workers: list[str]) -> None:
        """One that does not answer is let through: each batch is checked again where it runs."""
        answers = {}
        with self._talking(), suppress(TimeoutError):
            answers = self._client.run(
                pkgutil.resolve_name,
                f"{cluster_worker.__name__}:CODE",
                workers=workers,
                on_error="return",
                callback_timeout=_SECONDS_TO_ANSWER,
            )
        others = {
            worker: code if isinstance(code, str) else f"no usable wyb ({code})"
            for worker, code in answers.items()
            if code != CODE and not isinstance(code, OSError)
        }
        if others:
            raise other_code({self._names[each]: others[each] for each in others}, CODE)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        lost = ClusterError(
            f"lost the scheduler at {self.address}; start it and its workers again. "
            "A run with a --run-dir or --record then continues with --resume"
        )
        if self._client.status != "running":
            raise lost
        try:
            yield
        except Exception as cause:
            if isinstance(cause, OSError | CancelledError) or self._client.status != "running":
                raise lost from None
            raise
