"""The run loop that every learner shares: budget, progress, curves and checkpoints."""

import itertools
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from learning._curves import Curves, Point
from learning._folder import RunFolder, damaged
from learning._learner import MAX_GAMES, Learner, RunSettings, State
from wyb._arena.match import play_match
from wyb._arena.result import MatchResult
from wyb._eval.shipped import shipped_weights
from wyb._eval.weights import Weights
from wyb._executors.executor import Executor
from wyb._play.agent import SearchAgent
from wyb._play.openings import dealt_openings
from wyb._progress import Show
from wyb._search.settings import Limit
from wyb._seeds import derive_seed

_POINTS = 50
_POINTS_PER_RATING = 5
_GAMES_PER_RATED_PAIR = 48  # so each rival adds about 4% to the run
_SAVING_SHARE = 0.02  # of the run's time


def compare(
    weights: Weights, other: Weights, games: int, limit: Limit, seed: int, executor: Executor
) -> MatchResult:
    """A match on openings of the kind that learning never uses."""
    first, second = (SearchAgent(each.name, each.game, each, limit) for each in (weights, other))
    openings = itertools.islice(dealt_openings(weights.game, seed), (games + 1) // 2)
    return play_match((first, second), openings, seed, executor)


def rivals_of(start: Weights) -> list[Weights]:
    """What a run is measured against: its start, then the game's hand-tuned weights, if any."""
    has_classic = "classic" in shipped_weights(start.game)
    return [start, Weights.load("classic", start.game)] if has_classic else [start]


@dataclass
class _Record:
    """The loop's part of a checkpoint."""

    games: int = 0
    finished: bool = False
    seconds: float = 0.0
    marks: int = 0  # how many fiftieths of the budget the curves cover
    rated_at: int = 0
    losses: list[float] = field(default_factory=list)  # since the last point
    points: list[Point] = field(default_factory=list)


class Loop:
    def __init__(
        self, learner: Learner, start: Weights, settings: RunSettings, folder: RunFolder | None
    ) -> None:
        self._learner, self._start, self._settings, self._folder = learner, start, settings, folder
        self._budget = settings.games or (MAX_GAMES if settings.time else learner.default_games)
        self._record = _Record()
        self._next_save = 0.0
        if folder and (checkpoint := folder.read_checkpoint()):
            try:
                self._restore(*checkpoint)
            except (LookupError, TypeError, ValueError):
                raise damaged(folder.checkpoint) from None

    def _restore(self, record: dict[str, Any], state: State) -> None:
        learner, blank = self._learner, vars(self._record)
        point = self._point(self._start, []).keys()
        if (
            any(type(record[name]) is not type(value) for name, value in blank.items())
            or any(set(each) != point for each in record["points"])
            or not learner.accepts(state)
        ):
            raise ValueError("the checkpoint is not this run's")
        self._record = _Record(**{name: record[name] for name in blank})
        learner.games, learner.finished = self._record.games, self._record.finished
        learner.restore(state)

    @property
    def seconds(self) -> float:
        return self._record.seconds

    def run(self, executor: Executor, show: Show) -> None:
        learner, record = self._learner, self._record
        curves = None
        if self._folder:
            record.points = record.points or [self._point(self._start, [])]
            curves = Curves(self._folder.path, learner.loss_name, record.points)
        began = time.monotonic() - record.seconds
        note = ""
        while (progress := self._progress()) < 1:
            experience = learner.play(executor, self._budget - learner.games)
            with uninterrupted():
                loss = learner.update(experience, progress)
                record.losses += [] if loss is None else [loss]
                record.seconds = time.monotonic() - began
            if int(self._progress() * _POINTS) > record.marks:
                note = self._mark(executor, curves) or note
            show(self._progress(), f"{learner.games:,} games{note}")
            if time.monotonic() >= self._next_save:
                self.save()
        self.save()

    def save(self) -> None:
        if self._folder is None:
            return
        began = time.monotonic()
        self._record.games, self._record.finished = self._learner.games, self._learner.finished
        with uninterrupted():
            self._folder.write_checkpoint(vars(self._record), self._learner.state())
            self._learner.weights().save(self._folder.latest)
        self._next_save = began + max(1.0, (time.monotonic() - began) / _SAVING_SHARE)

    def _progress(self) -> float:
        by_time = self._record.seconds / self._settings.time if self._settings.time else 0.0
        return min(1.0, max(self._learner.games / self._budget, by_time, self._learner.finished))

    def _mark(self, executor: Executor, curves: Curves | None) -> str:
        """Add a point to the curves. Returns a note on its ratings, if it has any."""
        record, games = self._record, self._learner.games
        marks, weights = int(self._progress() * _POINTS), self._learner.weights()
        ratings = []
        if curves and marks // _POINTS_PER_RATING > record.marks // _POINTS_PER_RATING:
            pairs = min(max((games - record.rated_at) // _GAMES_PER_RATED_PAIR, 5), 200)
            seed = derive_seed(self._settings.seed, "rating", marks)
            for rival in rivals_of(self._start):
                ratings.append(compare(weights, rival, 2 * pairs, Limit(depth=2), seed, executor))
        with uninterrupted():
            if curves and games > record.points[-1]["games"]:
                record.points.append(self._point(weights, ratings))
                curves.add(record.points[-1])
            record.marks, record.losses = marks, []
            record.rated_at = games if ratings else record.rated_at
        return "".join(f", {each.score:.0%} against {each.second}" for each in ratings)

    def _point(self, weights: Weights, ratings: list[MatchResult]) -> Point:
        losses = self._record.losses
        point = {
            "games": self._learner.games,
            "seconds": self._record.seconds,
            "loss": sum(losses) / len(losses) if losses else None,
            **dict.fromkeys(("elo", "elo_error"), None if self._learner.games else 0.0),
            **dict.fromkeys(("classic_elo", "classic_elo_error")),
            "weights": weights.values,
        }
        for key, rating in zip(("elo", "classic_elo"), ratings, strict=False):
            point[key], point[f"{key}_error"] = rating._elo_or_bound, rating.elo_error
        return point


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C until a change is complete."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = []
    before = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        signal.raise_signal(signal.SIGINT)
