"""Threads, or a cluster."""

import importlib.util

from wyb._arena.workers.executor import Executor
from wyb._arena.workers.threads import Threads, usable_cores
from wyb._base.errors import SettingError, no_effect, whole_number

MAX_WORKERS = 1024


def make_executor(workers: int | None = None, scheduler: str | None = None) -> Executor:
    """With a scheduler, its workers decide how many games run at once."""
    count = usable_cores() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
    if scheduler is None:
        return Threads(count)
    if not scheduler.strip():
        raise SettingError(f"scheduler must be an address, as tcp://HOST:PORT, not {scheduler!r}")
    if importlib.util.find_spec("distributed") is None:
        raise SettingError(
            "--scheduler needs Dask: install wyb with its `cluster` extra, "
            "or run `pip install distributed`"
        )
    if workers is not None:
        raise no_effect("--workers", "a scheduler uses all the workers that have joined it")
    from wyb._arena.workers.cluster import Cluster

    return Cluster(scheduler.strip())
