"""Work for the workers, which import it by name."""

import os
import time
from pathlib import Path

from distributed import Status

from wyb import UserCodeError
from wyb._compiler.threads import raise_if_stopped


def look_up(table, index):
    time.sleep(0.01)
    return table[index], os.getpid()


def fail_at(bad, item):
    if item == bad:
        raise UserCodeError(f"my.py, line 3: item {item}")
    return 1 // (item + 1)


def run_until_stopped(folder, item):
    try:
        while item:
            Path(folder, "started").touch()
            raise_if_stopped()
            time.sleep(0.01)
    finally:
        Path(folder, f"ended {item}").touch()


def set_status(status, dask_worker):
    """As Dask does when a worker's memory fills, and empties."""
    dask_worker.memory_manager.memory_pause_fraction = False
    dask_worker.status = Status[status]
