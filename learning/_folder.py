"""A run's folder. Every file in it is replaced atomically, and none of them is ever executed."""

import io
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import filelock
import numpy as np
from pydantic import TypeAdapter, ValidationError

from learning._learner import State
from wyb._errors import SettingError
from wyb._files import PathLike, check_writable, read_text, unwritable, write_atomically
from wyb._stored import Count, Size, first_fault

VERSION = 1
METRICS, EVENTS = "metrics.jsonl", "events.out.tfevents.*"
_RUNS = Path("runs")
_MAX_DESCRIPTION_BYTES = 10_000_000
_MAX_CHECKPOINT_BYTES = 2_000_000_000

_Kind = TypeVar("_Kind")


@dataclass
class _Description:
    """What a resumed run takes from run.json."""

    method: str
    command: str
    settings: dict[str, Any]
    sources: dict[str, str]
    untested_out: str | None = None


@dataclass
class _Point:
    games: Count
    seconds: Size
    loss: float | None
    elo: float | None
    elo_error: Size | None
    classic_elo: float | None
    classic_elo_error: Size | None
    weights: dict[str, float]


@dataclass
class _Progress:
    """The loop's part of a checkpoint."""

    games: Count
    seconds: Size
    marks: Count
    rated_at: Count
    losses: list[float]
    points: list[_Point]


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
        except OSError as cause:
            raise unwritable(self._lock.lock_file, cause) from None
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def read_description(self) -> dict[str, Any] | None:
        if not self.description.exists():
            return None
        text = read_text(self.description, _MAX_DESCRIPTION_BYTES, SettingError)
        description = _versioned(text, self.description)
        checked(_Description, description, self.description)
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
        loop = _versioned(text, self.checkpoint)
        return loop | asdict(checked(_Progress, loop, self.checkpoint)), state

    def write_checkpoint(self, loop: dict[str, Any], state: State) -> None:
        text = json.dumps({"version": VERSION, **loop}).encode()
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, loop=np.frombuffer(text, np.uint8), **state)
        write_atomically(self.checkpoint, archive.getvalue())


def _versioned(text: str | bytes, path: Path) -> dict[str, Any]:
    try:
        content = json.loads(text)
        newer = content["version"] > VERSION
    except (ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from None
    except (KeyError, TypeError):
        raise damaged(path, "it has no version number") from None
    if newer:
        raise SettingError(f"{path} was written by a newer wyb; upgrade wyb to resume this run")
    return content


def checked(kind: type[_Kind], stored: object, path: Path) -> _Kind:
    """What was read from `path`, as a dataclass, if every field has its declared type."""
    try:
        text = json.dumps(stored, ensure_ascii=False).encode(errors="replace")
        return TypeAdapter(kind).validate_json(text, strict=True)
    except ValidationError as error:
        raise damaged(path, first_fault(error)) from None
    except RecursionError:
        raise damaged(path) from None


def damaged(path: Path, cause: str = "") -> SettingError:
    detail = f" ({cause})" if cause else ""
    return SettingError(
        f"{path} is damaged{detail}; start a new run with --init {path.with_name('latest.xml')}"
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
        except OSError as cause:
            raise unwritable(folder, cause) from None
        break
    try:
        yield folder
    finally:
        if not (folder / "run.json").exists():  # a refused run leaves nothing behind
            with suppress(OSError):
                (folder / "run.lock").unlink(missing_ok=True)
                folder.rmdir()
                _RUNS.rmdir()
