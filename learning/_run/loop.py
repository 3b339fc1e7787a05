"""The run loop that every learner shares: budget, progress, curves and checkpoints."""

import logging
import time

from learning._learner import Learner
from learning._options import LARGEST_BUDGET
from learning._run.curves import Curves
from learning._run.folder import RunFolder
from learning._run.rivals import Rivals, advice
from wyb._engine import Executor, MatchResult, Show, derive_seed, run_folder, uninterrupted

_log = logging.getLogger("wyb")

_POINTS = 50
_POINTS_PER_RATING = 5
_TELLING_GAMES, _TELLING_SHARE = 40, 0.3
_SAVING_SHARE = 0.02  # of the run's time


class Loop:
    def __init__(self, learner: Learner, folder: RunFolder | None, rivals: Rivals) -> None:
        self._learner, self._options, self._folder = learner, learner.options, folder
        usual = LARGEST_BUDGET if self._options.time else learner.default_games
        self._budget = self._options.games or usual
        self._record = run_folder.Progress(
            games=0, finished=False, seconds=0.0, marks=0, rated_at=0, losses=[], points=[]
        )
        self._rivals, self._next_save, self._has_warned = rivals, 0.0, False
        rivals.known_openings = learner.known_openings
        if folder and (checkpoint := folder.read_checkpoint(rivals.start)):
            self._record, state = checkpoint
            learner.games, learner.finished = self._record.games, self._record.finished
            try:
                if not learner.accepts(state):
                    raise ValueError("the checkpoint is not this run's")
                learner.restore(state)
            except (LookupError, TypeError, ValueError):
                raise folder.damaged(folder.checkpoint) from None
            if learner.games == self._record.rated_at > 0:  # a kill may have come in between
                rivals.remember(learner.weights)

    @property
    def seconds(self) -> float:
        return self._record.seconds

    def run(self, executor: Executor, show: Show) -> None:
        learner, record = self._learner, self._record
        curves = None
        if self._folder:
            record.points = record.points or [self._point()]
            curves = Curves(self._folder.path, learner.loss_name, record.points)
        began = time.monotonic() - record.seconds
        note = ""
        while True:
            # A point comes first, since an interruption may have left one due.
            if int(self._progress() * _POINTS) > record.marks:
                note = self._mark(curves) or note
            show(progress := self._progress(), f"{learner.games:,} games{note}")
            if progress >= 1:
                break
            experience = learner.play(executor, self._budget - learner.games)
            with uninterrupted():
                loss = learner.update(experience, progress)
                record.losses += [] if loss is None else [loss]
                record.seconds = time.monotonic() - began
            if time.monotonic() >= self._next_save:
                self.save()
        self.save()

    def save(self) -> None:
        if self._folder is None:
            return
        began = time.monotonic()
        self._record.games, self._record.finished = self._learner.games, self._learner.finished
        with uninterrupted():
            run_folder.write_checkpoint(self._folder.path, self._record, self._learner.state())
            self._learner.weights.save(self._folder.latest)
        self._next_save = began + max(1.0, (time.monotonic() - began) / _SAVING_SHARE)

    def _progress(self) -> float:
        by_time = self._record.seconds / self._options.time if self._options.time else 0.0
        return min(1.0, max(self._learner.games / self._budget, by_time, self._learner.finished))

    def _mark(self, curves: Curves | None) -> str:
        """Add a point to the curves. Returns a note on its ratings, if it has any."""
        record, games = self._record, self._learner.games
        marks, weights = int(self._progress() * _POINTS), self._learner.weights
        ratings = []
        if curves and marks // _POINTS_PER_RATING > record.marks // _POINTS_PER_RATING:
            pairs = min(
                max((games - record.rated_at) // self._learner.games_per_rated_pair, 5), 200
            )
            seed = derive_seed(self._options.seed, "rating", marks)
            ratings = self._rivals.rate(weights, 2 * pairs, seed)
            self._warn_if_stuck(ratings[0])
        with uninterrupted():
            if curves and games > record.points[-1].games:
                point = self._point()
                if ratings:
                    self._rivals.note(point, ratings, record.points)
                record.points.append(point)
                curves.add(record.points[-1])
            record.marks, record.losses = marks, []
            if ratings:
                record.rated_at = games
                self.save()  # first, so that a kill never leaves a self from beyond the checkpoint
                self._rivals.remember(weights)
        return "".join(f", {each.score:.0%} against {each.second}" for each in ratings)

    def _warn_if_stuck(self, against_start: MatchResult) -> None:
        """Almost anything beats weights that are all zero."""
        is_telling = against_start.games >= _TELLING_GAMES and self._progress() >= _TELLING_SHARE
        start = self._rivals.start
        is_stuck = start.model.is_blank and is_telling and (against_start.score or 0) < 0.55
        if is_stuck and not self._has_warned:
            self._has_warned = True
            _log.warning("So far this run is not learning. %s", advice(start, against_start))

    def _point(self) -> run_folder.Point:
        losses, games = self._record.losses, self._learner.games
        return run_folder.Point(
            games=games,
            seconds=self._record.seconds,
            loss=sum(losses) / len(losses) if losses else None,
            elo=None if games else 0.0,
            elo_error=None if games else 0.0,
            weights={**self._learner.tracked()},
        )
