"""Starting the host. Its first line of input has the settings."""

import contextlib
import faulthandler
import io
import marshal
import os
import resource
import signal
import sys

from .loader import Pinned
from .worker import ForbiddenInput, Worker


def main() -> None:
    del sys.path[0]
    settings = marshal.loads(bytes.fromhex(sys.stdin.readline()))
    Pinned.install(settings["pinned"])
    requests, replies, errors = map(os.dup, (0, 1, 2))
    faulthandler.enable(errors, all_threads=False)
    faulthandler.register(signal.SIGTERM, errors, all_threads=False, chain=True)
    os.dup2(nowhere := os.open(os.devnull, os.O_RDWR), 0)
    for stream in (1, 2):
        os.dup2(errors if settings["prints"] else nowhere, stream)
    sys.stdout = sys.stderr  # which keeps their order, and holds back no line
    # The arena watches the memory in use. This stops one huge allocation between two looks.
    for limit, value in ((resource.RLIMIT_DATA, settings["most_bytes"]), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(limit, (value, value))
    os.chdir(settings["home"] or settings["folder"])
    sys.argv = [settings["path"]]
    worker = Worker(os.fdopen(replies, "wb"), settings)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(ForbiddenInput(worker)))
    worker.serve(os.fdopen(requests, "rb"))
