"""The files that a learner or a tournament keeps in its folder: one schema, to write and to read.

docs/training.md and docs/matches.md describe them.
"""

import io
import json
import os
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from wyb._arena.standings import Standing
from wyb._base import migrations
from wyb._base.elo import score_of
from wyb._base.errors import SettingError, first_fault
from wyb._base.files import read_text, write_atomically
from wyb._eval.weights import Weights

MAX_BYTES, _MAX_CHECKPOINT_BYTES = 100_000_000, 2_000_000_000
START, EARLIER, LATEST, FINAL = "start.xml", "earlier.xml", "latest.xml", "weights.xml"
METRICS, RECORD = "metrics.jsonl", "games.jsonl"
SELVES = "its earlier selves"  # the rival whose Elo is a sum of gains, each over the rating before

Count = Annotated[int, Field(ge=0, lt=2**63)]
Size = Annotated[float, Field(ge=0, lt=2**63)]
Ends = Annotated[tuple[float | None, float | None], Field(strict=False)]


class Damaged(SettingError):
    def __init__(self, where: object, cause: str = "") -> None:
        self.finding = f"{where} is damaged" + (f" ({cause})" if cause else "")
        super().__init__(f"{self.finding}; restore it from a copy")


class _Stored(BaseModel, strict=True):
    @staticmethod
    def _upgrade(content: Any, /) -> None:
        pass

    @classmethod
    def parse(cls, text: str | bytes, where: object) -> Self:
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise Damaged(where, str(error)) from None
        if latest := cls.model_fields.get("version"):
            version = content.get("version") if isinstance(content, dict) else None
            if not isinstance(version, int):
                raise Damaged(where, "it has no version number")
            if version > latest.default:
                raise SettingError(f"{where} was written by a newer wyb; upgrade wyb to read it")
        cls._upgrade(content)
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise Damaged(where, first_fault(error)) from None

    def encode(self, indent: int | None = None) -> bytes:
        return json.dumps(self.model_dump(), indent=indent).encode()


class _File(_Stored):
    FILE: ClassVar[str]
    version: int = 1

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.parse(read_text(folder / cls.FILE, MAX_BYTES, SettingError), folder / cls.FILE)

    def write(self, folder: Path) -> None:
        write_atomically(folder / self.FILE, self.encode(indent=2))


class Match(_Stored, extra="allow"):
    """As `wyb match --json` prints it. These are the fields that are read back."""

    first: str
    second: str
    limit: str
    wins: int
    draws: int
    losses: int
    distinct_games: int
    score: float | None
    elo: float | None
    elo_error: float | None
    elo_interval: Ends
    openings: str | None = None


_Size = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Index = Annotated[int, Field(ge=0, strict=False)]  # JSON's keys are text


class Calibration(_Stored):
    """What a run measured as it began. A checkpoint's offsets mean nothing without it."""

    scale: _Size
    spreads: list[_Size]  # of the named features
    entry_spreads: dict[_Index, _Size] = {}  # any other entry has 1


class Run(_File):
    FILE = "run.json"
    _upgrade = staticmethod(migrations.upgrade_run)

    version: int = 2
    method: str
    command: str  # that repeats it, or "" if none can
    resume: str = ""  # the same for continuing it, less `--resume` and `--run-dir`
    directory: str = Field(default_factory=os.getcwd)  # where their relative paths start
    settings: dict[str, Any] = {}
    game: str
    options: dict[str, int] = {}
    features: str
    sources: dict[str, str] = {}  # the inputs, described so that a change to any of them shows
    code: dict[str, dict[str, str]] = {}  # see identity.py
    calibration: Calibration | None = None
    paced_rates: list[str] = []  # the settings that are lowered for trained weights
    status: str
    games: Count = 0  # when the status was set
    seconds: Size = 0.0
    results: list[Match] = []
    out: str | None = None
    untested_out: str | None = None  # the digest of what an interruption left there


class Rated(_Stored):
    elo: float | None = None
    elo_error: Size | None = None
    """None if every pair of the match ended alike. After a sweep, `elo` is then a bound."""
    elo_interval: Ends = (None, None)

    @property
    def is_bound(self) -> bool:
        return self.elo_error is None and self.elo_interval.count(None) == 1

    @property
    def score(self) -> float | None:
        """The share of the points."""
        if self.elo is None or not self.is_bound:
            return None if self.elo is None else score_of(self.elo)
        return float(self.elo_interval[1] is None)


class Point(Rated):
    """A line of metrics.jsonl, rated against the start. A value that was not measured is None."""

    _upgrade = staticmethod(migrations.upgrade_point)

    games: Count
    seconds: Size
    loss: float | None = None
    classic_elo: float | None = None
    classic_elo_error: Size | None = None
    classic_elo_interval: Ends = (None, None)
    against: dict[str, Rated] = {}  # any other rivals, by name
    weights: dict[str, float | None] = {}

    @property
    def classic(self) -> Rated:
        return Rated(**{name: getattr(self, f"classic_{name}") for name in Rated.model_fields})

    @property
    def ratings(self) -> dict[str, Rated]:
        """By rival, for those that were played here."""
        rivals = {"the start": self, "classic": self.classic, **self.against}
        return {name: each for name, each in rivals.items() if each.elo is not None}


class Progress(_File):
    """The run loop's part of a checkpoint. The learner's arrays stand beside it."""

    FILE = "checkpoint.npz"
    _upgrade = staticmethod(migrations.upgrade_progress)

    version: int = 2
    games: Count
    finished: bool
    seconds: Size
    marks: Count  # how many fiftieths of the budget the curves cover
    rated_at: Count
    losses: list[float]  # since the last point
    points: list[Point]


class Forfeit(_Stored, extra="allow"):
    agent: str
    reason: str


class Tournament(_File):
    FILE = "tournament.json"
    _upgrade = staticmethod(migrations.upgrade_tournament)

    format: str = "wyb-tournament"
    game: str
    options: dict[str, int]
    agents: list[dict[str, Any]]
    settings: dict[str, Any]
    command: str | None = None
    directory: str = Field(default_factory=os.getcwd)
    finished: bool
    planned_games: int
    games: int
    ratings: list[Standing]
    crosstable: dict[str, dict[str, float]]
    matches: list[Match]
    forfeits: list[Forfeit]


def write_checkpoint(folder: Path, progress: Progress, state: dict[str, np.ndarray]) -> None:
    loop, archive = np.frombuffer(progress.encode(), np.uint8), io.BytesIO()
    np.savez(archive, allow_pickle=False, loop=loop, **state)
    write_atomically(folder / Progress.FILE, archive.getvalue())


def read_checkpoint(folder: Path, start: Weights) -> tuple[Progress, dict[str, np.ndarray]]:
    """The loop's own record, and the state of the learner that began from `start`."""
    progress, state = _read_archive(folder / Progress.FILE, whole=True)
    migrations.upgrade_learner(state, progress.games, Run.read(folder), start)
    return progress, state


def read_progress(folder: Path) -> Progress | None:
    """None if there is no checkpoint that can be read."""
    try:
        return _read_archive(folder / Progress.FILE, whole=False)[0]
    except SettingError:
        return None


def _read_archive(path: Path, whole: bool) -> tuple[Progress, dict[str, np.ndarray]]:
    try:
        with np.load(path, allow_pickle=False) as archive:
            if sum(each.file_size for each in archive.zip.infolist()) > _MAX_CHECKPOINT_BYTES:
                raise ValueError("too large")
            text, state = archive["loop"].tobytes(), dict(archive) if whole else {}
    except Exception:  # NumPy, zipfile and zlib each have their own ways to refuse an archive
        raise Damaged(path) from None
    state.pop("loop", None)
    return Progress.parse(text, path), state


def read_points(folder: Path) -> list[Point]:
    path = folder / METRICS
    if not path.exists():
        return []
    lines = read_text(path, MAX_BYTES, SettingError).split("\n")
    points = []
    for number, line in enumerate(lines, 1):
        try:
            points += [Point.parse(line, f"{path}, line {number}")] if line.strip() else []
        except Damaged:
            if number < len(lines):  # a line with no end is still being written
                raise
    return points
