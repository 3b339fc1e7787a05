"""The run loop that every learner shares: budget, progress, curves and checkpoints."""

import time
from typing import Any

from learning._curves import Curves
from learning._folder import RunFolder
from learning._learner import LARGEST_BUDGET, Learner, RunSettings
from wyb._engine import (
    Executor,
    Limit,
    MatchResult,
    Show,
    Weights,
    compare,
    derive_seed,
    elo_or_bound,
    load_weights,
    run_folder,
    uninterrupted,
)

_POINTS = 50
_POINTS_PER_RATING = 5
_GAMES_PER_RATED_PAIR = 48  # so each rival adds about 4% to the run
_SAVING_SHARE = 0.02  # of the run's time


def rivals_of(start: Weights) -> list[Weights]:
    """What a run is measured against: its start, then the game's hand-tuned weights, if any."""
    has_classic = "classic" in start.game.named_weights
    return [start, load_weights("classic", start.game)] if has_classic else [start]


class Loop:
    def __init__(
        self, learner: Learner, start: Weights, settings: RunSettings, folder: RunFolder | None
    ) -> None:
        self._learner, self._start, self._settings, self._folder = learner, start, settings, folder
        self._budget = settings.games or (
            LARGEST_BUDGET if settings.time else learner.default_games
        )
        self._record = run_folder.Progress(
            games=0, finished=False, seconds=0.0, marks=0, rated_at=0, losses=[], points=[]
        )
        self._next_save = 0.0
        if folder and (checkpoint := folder.read_checkpoint()):
            self._record, state = checkpoint
            learner.games, learner.finished = self._record.games, self._record.finished
            try:
                if not learner.accepts(state):
                    raise ValueError("the checkpoint is not this run's")
                learner.restore(state)
            except (LookupError, TypeError, ValueError):
                raise folder.damaged(folder.checkpoint) from None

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
            self._folder.write_checkpoint(self._record, self._learner.state())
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
            if curves and games > record.points[-1].games:
                record.points.append(self._point(weights, ratings))
                curves.add(record.points[-1])
            record.marks, record.losses = marks, []
            record.rated_at = games if ratings else record.rated_at
        return "".join(f", {each.score:.0%} against {each.second}" for each in ratings)

    def _point(self, weights: Weights, ratings: list[MatchResult]) -> run_folder.Point:
        losses = self._record.losses
        point: dict[str, Any] = {
            "games": self._learner.games,
            "seconds": self._record.seconds,
            "loss": sum(losses) / len(losses) if losses else None,
            **dict.fromkeys(("elo", "elo_error"), None if self._learner.games else 0.0),
            "weights": weights.values,
        }
        for key, rating in zip(("elo", "classic_elo"), ratings, strict=False):
            point[key], point[f"{key}_error"] = elo_or_bound(rating), rating.elo_error
            point[f"{key}_interval"] = rating.elo_interval
        return run_folder.Point(**point)
