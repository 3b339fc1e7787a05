"""A real Dask scheduler and workers on loopback, each in a process of its own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from distributed import Client

ROOT = Path(__file__).resolve().parents[1]
_LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_QUIET_TIMERS = {  # as docs/cluster.md advises
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
}
_PATIENCE_SECONDS = 180


class LocalCluster:
    """Its processes work in `folder`, where their logs go too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.address = ""

    def __enter__(self) -> Self:
        note = self._folder / "scheduler.json"
        self._start("scheduler", ["scheduler", "--port", "0", "--scheduler-file", str(note)], ROOT)
        self._wait("scheduler", lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]
        return self

    def __exit__(self, *exception: object) -> None:
        for name in list(self.processes):
            self.kill(name)

    def add_workers(self, *names: str, sources: Path = ROOT) -> None:
        """One thread each. `sources` is the folder from which they import `wyb`."""
        for name in names:
            options = ["--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
            self._start(name, ["worker", self.address, *options], sources)
        self._wait(names[-1], lambda: self.workers() >= set(names))

    def workers(self) -> set[str]:
        with Client(self.address, set_as_default=False) as client:
            return {each["name"] for each in client.scheduler_info(-1)["workers"].values()}

    def kill(self, name: str) -> None:
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def _start(self, name: str, arguments: list[str], sources: Path) -> None:
        with (self._folder / f"{name}.log").open("wb") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *_LOOPBACK_ONLY],
                cwd=self._folder,
                env=os.environ | _QUIET_TIMERS | {"PYTHONPATH": str(sources)},
                stdout=log,
                stderr=log,
            )

    def _wait(self, name: str, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not ready():
            if time.monotonic() > deadline or self.processes[name].poll() is not None:
                self.__exit__()
                log = (self._folder / f"{name}.log").read_text()
                raise RuntimeError(f"{name} did not start:\n{log}")
            time.sleep(0.25)
