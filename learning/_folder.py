"""A run's folder. Every file in it is replaced atomically, and none of them is ever executed."""

import io
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import filelock
import numpy as np

from learning._learner import State
from wyb._errors import SettingError
from wyb._files import PathLike, check_writable, read_text, write_atomically

VERSION = 1
METRICS, EVENTS = "metrics.jsonl", "events.out.tfevents.*"
_RUNS = Path("runs")
_MAX_DESCRIPTION_BYTES = 10_000_000
_MAX_CHECKPOINT_BYTES = 2_000_000_000
_DESCRIPTION_FIELDS = {"method": str, "command": str, "settings": dict, "sources": dict}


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
        if any(type(description.get(key)) is not kind for key, kind in _DESCRIPTION_FIELDS.items()):
            raise damaged(self.description)
        return description

    def check_vacant(self, resume: bool) -> None:
        """Before a run begins here. One that was killed as it began has left only start.xml."""
        files = [self.final, self.latest, self.checkpoint, self.path / METRICS]
        files += [*self.path.glob(EVENTS), *([] if resume else [self.start])]
        for file in filter(Path.exists, files):
            raise SettingError(
                f"a run in {self.path} would replace {file}; choose another --run-dir"
            )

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
        except Exception:  # NumPy, zipfile and zlib each have their own ways to refuse an archive
            raise damaged(self.checkpoint) from None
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
        raise damaged(path) from None
    if newer:
        raise SettingError(f"{path} was written by a newer wyb; upgrade wyb to resume this run")
    return content


def damaged(path: Path) -> SettingError:
    return SettingError(
        f"{path} is damaged; start a new run with --init {path.with_name('latest.xml')}"
    )


@contextmanager
def default_folder(command: str, resume: bool) -> Iterator[Path]:
    """A new numbered folder under runs/, or the command's newest one if resuming."""
    numbers = (path.name.removeprefix(f"{command}-") for path in _RUNS.glob(f"{command}-*"))
    newest = max((int(number) for number in numbers if number.isdecimal()), default=0)
    if resume and newest:
        yield _RUNS / f"{command}-{newest:03}"
        return
    check_writable(_RUNS / "run.json")
    for number in itertools.count(newest + 1):
        try:
            (folder := _RUNS / f"{command}-{number:03}").mkdir()
        except FileExistsError:  # another run has just taken it
            continue
        break
    try:
        yield folder
    finally:
        if not (folder / "run.json").exists():  # a refused run leaves nothing behind
            with suppress(OSError):
                (folder / "run.lock").unlink(missing_ok=True)
                folder.rmdir()
                _RUNS.rmdir()
