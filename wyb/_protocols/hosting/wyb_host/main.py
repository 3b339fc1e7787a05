"""The host runs as two processes.

The worker imports the guest and answers requests. The keeper only waits for its standard input to
close, which happens however the run ends, and then ends the worker and all that the guest started.
"""

import contextlib
import faulthandler
import io
import json
import os
import resource
import signal
import sys
from typing import Any

from .loader import Pinned
from .worker import ForbiddenInput, Worker

_SET_CHILD_SUBREAPER = 36


def _work(channel: int, settings: dict[str, Any]) -> None:
    os.setsid()
    faulthandler.enable(stack_dump := os.dup(1), all_threads=False)
    faulthandler.register(signal.SIGTERM, stack_dump, all_threads=False, chain=True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    for stream in (1, 2):
        os.dup2(settings["output"] or nowhere, stream)
    sys.stdout = sys.stderr  # which keeps their order, and holds back no line
    # The arena watches the memory in use. This stops one huge allocation between two looks.
    for limit, value in ((resource.RLIMIT_DATA, settings["most_bytes"]), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(limit, (value, value))
    os.chdir(settings["home"] or settings["folder"])
    sys.argv = [settings["path"]]
    worker = Worker(channel, settings)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(ForbiddenInput(worker)))
    worker.serve()


def _keep(worker: int) -> int:
    """Returns how the worker ended, as a shell would give it."""
    if sys.platform == "linux":  # adopt whatever leaves the worker's process group
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    sys.stdin.buffer.read()
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(worker, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _end_adopted()
    return status if status >= 0 else 128 - status


def _end_adopted() -> None:
    import psutil

    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            child.kill()


def main() -> None:
    channel, settings = int(sys.argv[1]), json.loads(sys.argv[2])
    Pinned.install()
    if worker := os.fork():
        os.close(channel)
        os._exit(_keep(worker))
    try:
        _work(channel, settings)
    finally:
        os._exit(1)
