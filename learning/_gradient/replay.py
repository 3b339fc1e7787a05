"""TD-Leaf(lambda) with replay, for `auto` and networks.

Each search ends at a leaf, and the leaf's target is the lambda-return of the searches after it.
Leaves go into a buffer, from which each is drawn a few times. While the workers play one step's
games, torch trains on the steps before, so neither waits and the result depends on no timing.
"""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from learning._coordinates import Coordinates, score_factor
from learning._gradient.returns import lambda_returns, usual_decay, values_of
from learning._gradient.samples import ReplayBuffer, Samples, joined, samples_of
from learning._gradient.trainer import LEARNING_RATE, Trainer, usual_batch, usual_width
from learning._learner import Arrays, Divergence, Learner, Materials, RunSettings
from wyb import SettingError, WeightsError
from wyb._engine import (
    NO_LEAF,
    Executor,
    Limit,
    SelfPlay,
    Trace,
    Weights,
    derive_seed,
    real_number,
    result_for_first_side,
    whole_number,
)

_USES = 3  # of each position of a short game, on average
_SHORT_GAME = 70  # plies. A longer game has more positions, but still only one result
_SHALLOW_SHARE, _SHALLOW_POSITIONS = 0.6, 5_000_000  # in which a long game is searched one ply deep
_EXPLORATION, _RANDOM_MOVES = 0.05, 4.0  # at most, for each ply and in each game
_FINAL_RATE = 0.02  # of the first
_BUFFER_BYTES, _BUFFER_ROWS, _FEWEST_ROWS = 100_000_000, 1_000_000, 30_000
_DEFAULT_POSITIONS = 2_500_000
_POSITIONS_A_SECOND = 20_000  # a guess, and the same on any machine, so that a run can move
_FEWEST_STEPS = 8  # since the last step's games are never learned from
_USUAL_GAMES = 24


@dataclass(frozen=True)
class ReplaySettings(RunSettings):
    model: str = "network"
    learning_rate: float = LEARNING_RATE
    """Adam's first step."""
    games_per_step: int = 64
    exploration: float | None = None
    trace_decay: float | None = None
    """Lambda. By default it follows from the games' length, as the exploration does."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("learning-rate", self.learning_rate, 0, 1e30)
        whole_number("games-per-step", self.games_per_step, 1, 100_000)
        if self.exploration is not None:
            real_number("exploration", self.exploration, 0, 1)
        if self.trace_decay is not None:
            real_number("lambda", self.trace_decay, 0, 1)


class _Played(NamedTuple):
    samples: Samples
    plies: int
    squared_error: float  # between the searches' values and their targets


class _Step(NamedTuple):
    games: int
    played: list[_Played]
    weights: Weights


def _study(play: SelfPlay, number: int, trace: Trace, decay: float) -> tuple[np.ndarray, ...]:
    """The first position and the evaluated leaves, with their searchers, targets and errors."""
    movers, explored = (np.asarray(each)[: trace.plies] for each in (trace.movers, trace.explored))
    plies = np.flatnonzero(np.isin(movers, play.learning_sides(number)))
    scores = np.asarray(trace.scores)[plies] * (1 - 2 * movers[plies])
    values = values_of(scores, score_factor(play.weights))
    cuts = np.logical_or.reduceat(explored != 0, plies)
    result = result_for_first_side(trace.outcome)
    targets = np.array(lambda_returns(values.tolist(), cuts.tolist(), result, decay))
    kept = np.asarray(trace.leaf_views)[plies] != NO_LEAF
    leaves, rows = np.asarray(trace.leaves)[plies[kept]], np.flatnonzero(kept)
    if len(plies) and plies[0] == 0:  # an opening's positions are seldom leaves, and some never are
        leaves, rows = np.vstack([trace.first, leaves]), np.r_[0, rows]
    return leaves, movers[plies[rows]], targets[rows], (targets - values)[rows] ** 2


def _play_games(job: tuple[SelfPlay, float], numbers: range) -> list[_Played]:
    """Runs on a worker."""
    play, decay = job
    lengths, studies = [], []
    for number, trace in zip(numbers, play.traces(numbers), strict=True):
        lengths.append(trace.plies)
        studies.append(_study(play, number, trace, decay))
    leaves, sides, targets, _ = map(np.concatenate, zip(*studies, strict=True))
    samples = samples_of(play.weights.inputs, leaves, sides, targets)
    ends = np.cumsum([len(each[0]) for each in studies]).tolist()
    return [
        _Played(samples.at(np.s_[end - len(study[0]) : end]), length, float(study[-1].sum()))
        for study, length, end in zip(studies, lengths, ends, strict=True)
    ]


class Replay(Learner):
    Settings = ReplaySettings
    loss_name = "td_error"
    growing = tuple(f"replay.{name}" for name in Samples._fields)

    def __init__(self, materials: Materials, settings: ReplaySettings) -> None:
        if len(materials.opponents) > 1:
            raise SettingError("train takes one opponent")
        self.settings, self._opponent = settings, next(iter(materials.opponents), None)
        coordinates = Coordinates(materials, settings.freeze, settings.seed)
        self.calibration, self._weights = coordinates.calibration, coordinates.start
        trial = SelfPlay(self._weights, Limit(depth=1), 0.1, settings.seed, "usual")
        played = _play_games((trial, 1.0), range(_USUAL_GAMES))
        usual = joined([each.samples for each in played])
        if usual.rows == 0:
            raise SettingError("there is nothing to learn: a one-ply search solves every position")
        usual = usual.at(np.random.default_rng(0).permutation(usual.rows))
        self._length = float(np.mean([each.plies for each in played]))
        self.default_games = int(
            np.clip(round(_DEFAULT_POSITIONS / self._length, -3), 5000, 60_000)
        )
        positions = self._expected_positions()
        self._batch = usual_batch(positions)
        width = usual_width(self._weights.inputs, positions) if settings.model == "network" else 0
        self._trainer = Trainer(coordinates, width, usual, derive_seed(settings.seed, "network"))
        capacity = min(_BUFFER_ROWS, _BUFFER_BYTES // usual.bytes_a_row)
        self._buffer = ReplayBuffer(usual, capacity, _FEWEST_ROWS)
        self._batches_due = self._progress = 0.0
        self._from_zero = self._weights.model.is_blank
        # A short run has no time to settle what full steps would shake in trained weights.
        share = 1.0 if self._from_zero else float(np.clip(positions / _DEFAULT_POSITIONS, 0.25, 1))
        self._first_rate = settings.learning_rate * share
        self._trained = self._trainer.state()

    def _expected_positions(self) -> float:
        games, seconds = self.settings.games, self.settings.time
        by_games = (games or (math.inf if seconds else self.default_games)) * self._length
        return min(by_games, (seconds or math.inf) * _POSITIONS_A_SECOND)

    def play(self, executor: Executor, games_left: int) -> _Step:
        """It moves the trainer, but what is saved is the copy that `update` takes."""
        settings, stop = self.settings, threading.Event()
        exploration = settings.exploration
        if exploration is None:
            exploration = min(_EXPLORATION, _RANDOM_MOVES / self._length)
        play = SelfPlay(
            self._weights, self._limit(), exploration, settings.seed, opponent=self._opponent
        )
        decay = usual_decay(self._length) if settings.trace_decay is None else settings.trace_decay
        share = math.ceil((self.games + games_left) / _FEWEST_STEPS)
        numbers = range(self.games, self.games + min(settings.games_per_step, games_left, share))
        with ThreadPoolExecutor(1) as beside:
            training = beside.submit(self._train, stop)
            try:
                portions = executor.map(_play_games, (play, decay), executor.split(numbers))
                played = [each for portion in portions for each in portion]
                return _Step(len(numbers), played, training.result())
            finally:
                stop.set()

    @property
    def _brevity(self) -> float:
        """How much one position is worth, against one of a short game."""
        return float(np.clip(_SHORT_GAME / self._length, 0.5, 1.0))

    def _limit(self) -> Limit:
        """Until the weights are fair, many quick games teach more than a few careful ones."""
        settings = self.settings
        chosen = settings.given_limit
        is_early = self._progress < _SHALLOW_SHARE and self._buffer.added < _SHALLOW_POSITIONS
        is_long = self._length > 2 * _SHORT_GAME
        is_shallow = is_early and is_long and self._from_zero and not chosen
        return Limit(depth=1) if is_shallow else settings.limit

    def _train(self, stop: threading.Event) -> Weights:
        rate = self._first_rate * (1 - (1 - _FINAL_RATE) * self._progress)
        rng = np.random.default_rng(derive_seed(self.settings.seed, "replay", self.games))
        for _ in range(int(self._batches_due)):
            if not stop.is_set():
                self._trainer.step(self._buffer.draw(self._batch, rng), rate, rng)
        try:
            return self._trainer.weights()
        except WeightsError:
            raise Divergence("learning-rate", self.settings.learning_rate, self._weights) from None

    def update(self, experience: _Step, progress: float) -> float | None:
        games, played, self._weights = experience
        self._progress = progress
        self._trained = self._trainer.state()
        samples = joined([each.samples for each in played])
        self._buffer.add(samples)
        self._batches_due = (
            self._batches_due % 1 + _USES * self._brevity * samples.rows / self._batch
        )
        self._length += (np.mean([each.plies for each in played]) - self._length) / 4
        self.games += games
        return sum(each.squared_error for each in played) / samples.rows if samples.rows else None

    def weights(self) -> Weights:
        return self._weights

    def state(self) -> Arrays:
        numbers = np.array([self._batches_due, self._progress, self._length])
        return self._trained | self._buffer.state() | {"numbers": numbers}

    def restore(self, state: Arrays) -> None:
        self._trainer.restore(state)
        self._buffer.restore(state)
        self._batches_due, self._progress, self._length = state["numbers"].tolist()
        self._trained = self._trainer.state()
        if self.games:
            self._weights = self._trainer.weights()
