"""Reading what a learner or a tournament has written so far."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from wyb._arena.standings import Standing
from wyb._arena.tournament import SUMMARY_FILE, SUMMARY_VERSION
from wyb._errors import SettingError
from wyb._files import read_text
from wyb._stored import Count, Size, first_fault

RUN_FILE, RUN_VERSION = "run.json", 1
MAX_BYTES = 100_000_000

_Model = TypeVar("_Model", bound=BaseModel)


class _Versioned(BaseModel):
    version: int


class Match(BaseModel):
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
    elo_interval: tuple[float | None, float | None]


class Run(BaseModel):
    method: str
    command: str
    game: str
    features: str
    status: str
    options: dict[str, int] = {}
    settings: dict[str, Any] = {}
    results: list[Match] = []


class Point(BaseModel):
    games: Count
    seconds: Size
    loss: float | None = None
    elo: float | None = None
    elo_error: Size | None = None
    """None if every pair of the match ended alike. After a sweep, `elo` is then a bound."""
    classic_elo: float | None = None
    classic_elo_error: Size | None = None
    weights: dict[str, float | None] = {}

    def against_classic(self) -> "Point":
        rating = {"elo": self.classic_elo, "elo_error": self.classic_elo_error}
        return self.model_copy(update=rating)


class Forfeit(BaseModel):
    agent: str
    reason: str


@dataclass(frozen=True)
class _Rating(Standing):
    """Within what can be plotted."""

    elo: Annotated[float, Field(gt=-(2**63), lt=2**63)] | None
    elo_error: Size | None
    games: Count


class Tournament(BaseModel):
    game: str
    options: dict[str, int]
    agents: list[dict[str, Any]]
    settings: dict[str, Any]
    finished: bool
    games: int
    planned_games: int
    ratings: list[_Rating]
    crosstable: dict[str, dict[str, float]]
    matches: list[Match]
    forfeits: list[Forfeit]
    command: str | None = None


def read_run(folder: Path) -> Run:
    return _read(Run, folder / RUN_FILE, RUN_VERSION)


def read_tournament(folder: Path) -> Tournament:
    return _read(Tournament, folder / SUMMARY_FILE, SUMMARY_VERSION)


def read_points(folder: Path) -> list[Point]:
    path = folder / "metrics.jsonl"
    if not path.exists():
        return []
    lines = read_text(path, MAX_BYTES, SettingError).split("\n")
    points = []
    for number, line in enumerate(lines, 1):
        try:
            points += [_parse(Point, line, f"{path}, line {number}")] if line.strip() else []
        except SettingError:
            if number < len(lines):  # a line with no end is still being written
                raise
    return points


def _read(model: type[_Model], path: Path, version: int) -> _Model:
    text = read_text(path, MAX_BYTES, SettingError)
    if _parse(_Versioned, text, str(path)).version > version:
        raise SettingError(f"{path} was written by a newer wyb; upgrade wyb to report on it")
    return _parse(model, text, str(path))


def _parse(model: type[_Model], text: str, where: str) -> _Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        cause = first_fault(error)
        raise SettingError(f"{where} is damaged ({cause}); restore it from a copy") from None
