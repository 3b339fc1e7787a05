"""A run's folder. Every file in it is replaced atomically, and none of them is ever executed."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from learning._learner import Arrays
from wyb import SettingError
from wyb._engine import (
    PathLike,
    Weights,
    check_writable,
    claim,
    clear_drafts,
    run_folder,
    unwritable,
)

EVENTS = "events.out.tfevents.*"
_RUNS = Path("runs")


class RunFolder:
    """Holds the folder's lock while open. The system releases it if the process is killed."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.description = self.path / run_folder.Run.FILE
        self.checkpoint = self.path / run_folder.Progress.FILE
        self.start = self.path / run_folder.START
        self.latest = self.path / run_folder.LATEST
        self.earlier = self.path / run_folder.EARLIER
        self.final = self.path / run_folder.FINAL
        metrics, self._lock = self.path / run_folder.METRICS, self.path / "run.lock"
        self.needed = (self.description, self.checkpoint, self.start, metrics, self._lock)
        """What `--resume` and `wyb report` depend on."""

    def __enter__(self) -> Self:
        check_writable(self.description)
        try:
            self._held = self._lock.open("ab")
        except OSError as cause:
            raise unwritable(self._lock, cause) from None
        if not claim(self._held):
            self._held.close()
            raise SettingError(
                f"another run is using {self.path}; wait for it, or choose another --run-dir"
            )
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def read_description(self) -> run_folder.Run | None:
        with self._advising():
            return run_folder.Run.read(self.path) if self.description.exists() else None

    def check_vacant(self, resume: bool) -> None:
        """Before a run begins here. One that was killed as it began has left only start.xml."""
        files = [self.final, self.latest, self.earlier, self.checkpoint]
        files += [self.path / run_folder.METRICS]
        files += [*self.path.glob(EVENTS), *([] if resume else [self.start])]
        for file in filter(Path.exists, files):
            raise SettingError(
                f"a run in {self.path} would replace {file}; choose another --run-dir"
            )

    def read_checkpoint(self, start: Weights) -> tuple[run_folder.Progress, Arrays] | None:
        """The loop's own record, and the learner's state."""
        if not self.checkpoint.exists():
            return None
        with self._advising():
            return run_folder.read_checkpoint(self.path, start)

    def damaged(self, file: Path, cause: str = "") -> SettingError:
        return self._advice(run_folder.Damaged(file, cause))

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except run_folder.Damaged as error:
            raise self._advice(error) from None

    def _advice(self, error: run_folder.Damaged) -> SettingError:
        return SettingError(f"{error.finding}; start a new run with --init {self.latest}")


@contextmanager
def default_folder(command: str, resume: bool) -> Iterator[Path]:
    """A new numbered folder under runs/, or the command's newest one if resuming."""
    numbers = (path.name.removeprefix(f"{command}-") for path in _RUNS.glob(f"{command}-*"))
    newest = max((int(number) for number in numbers if number.isdecimal()), default=0)
    clear_drafts(_RUNS / f"{command}-{newest:03}")
    if resume and newest:
        yield _RUNS / f"{command}-{newest:03}"
        return
    check_writable(_RUNS / run_folder.Run.FILE)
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
        if not (folder / run_folder.Run.FILE).exists():  # a refused run leaves nothing behind
            with suppress(OSError):
                (folder / "run.lock").unlink(missing_ok=True)
                folder.rmdir()
                _RUNS.rmdir()
