"""A run's folder. Every file in it is replaced atomically, and none of them is ever executed."""

import io
import itertools
import json
import zipfile
from pathlib import Path
from typing import Any, Self

import filelock
import numpy as np

from learning._learner import State
from wyb._errors import SettingError
from wyb._files import PathLike, check_writable, read_text, write_atomically

VERSION = 1
_RUNS = Path("runs")
_MAX_DESCRIPTION_BYTES = 10_000_000
_MAX_CHECKPOINT_BYTES = 2_000_000_000


class RunFolder:
    """Holds the folder's lock while open. The system releases it if the process is killed."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.description = self.path / "run.json"
        self.checkpoint = self.path / "checkpoint.npz"
        self.start = self.path / "start.xml"
        self.latest = self.path / "latest.xml"
        self.final = self.path / "weights.xml"
        self._lock = filelock.FileLock(self.path / "run.lock", timeout=0)

    def __enter__(self) -> Self:
        check_writable(self.description)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise SettingError(
                f"another run is using {self.path}; wait for it, or choose another --run-dir"
            ) from None
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def read_description(self) -> dict[str, Any] | None:
        if not self.description.exists():
            return None
        text = read_text(self.description, _MAX_DESCRIPTION_BYTES, SettingError)
        description = _versioned(text, self.description)
        if not isinstance(description.get("settings"), dict):
            raise _damaged(self.description)
        return description

    def write_description(self, description: dict[str, Any]) -> None:
        text = json.dumps({"version": VERSION, **description}, indent=2, allow_nan=False)
        write_atomically(self.description, text.encode())

    def read_checkpoint(self) -> tuple[dict[str, Any], State] | None:
        """The loop's own record, and the learner's state."""
        if not self.checkpoint.exists():
            return None
        try:
            with np.load(self.checkpoint, allow_pickle=False) as archive:
                if sum(each.file_size for each in archive.zip.infolist()) > _MAX_CHECKPOINT_BYTES:
                    raise ValueError("too large")
                state = dict(archive)
            text = state.pop("loop").tobytes()
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise _damaged(self.checkpoint) from None
        return _versioned(text, self.checkpoint), state

    def write_checkpoint(self, loop: dict[str, Any], state: State) -> None:
        text = json.dumps({"version": VERSION, **loop}).encode()
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, loop=np.frombuffer(text, np.uint8), **state)
        write_atomically(self.checkpoint, archive.getvalue())


def _versioned(text: str | bytes, path: Path) -> dict[str, Any]:
    try:
        content = json.loads(text)
        newer = content["version"] > VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _damaged(path) from None
    if newer:
        raise SettingError(f"{path} was written by a newer wyb; upgrade wyb to resume this run")
    return content


def _damaged(path: Path) -> SettingError:
    return SettingError(
        f"{path} is damaged; start a new run with --init {path.with_name('latest.xml')}"
    )


def default_folder(command: str, resume: bool) -> Path:
    """A new numbered folder under runs/, or the command's newest one if resuming."""
    numbers = (path.name.removeprefix(f"{command}-") for path in _RUNS.glob(f"{command}-*"))
    newest = max((int(number) for number in numbers if number.isdecimal()), default=0)
    if resume and newest:
        return _RUNS / f"{command}-{newest:03}"
    check_writable(_RUNS / "run.json")
    for number in itertools.count(newest + 1):
        try:
            (folder := _RUNS / f"{command}-{number:03}").mkdir()
        except FileExistsError:  # another run has just taken it
            continue
        break
    return folder
