"""TD-Leaf(lambda) with replay, for `auto` and networks.

Each search ends at a leaf, and the leaf's target is the lambda-return of the searches after it.
Leaves go into a buffer, from which each is drawn a few times. While the workers play one step's
games, torch trains on the steps before, so neither waits and the result depends on no timing.
"""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from learning._gradient.nnue import LayoutModel, usual_width
from learning._gradient.returns import searches_of, usual_decay
from learning._gradient.samples import ReplayBuffer, Samples, joined, samples_of
from learning._gradient.trainer import Rates, Trainer, usual_batch
from learning._learner import Arrays, Learner, Materials, annealed
from learning._options import ReplayOptions
from wyb import SettingError
from wyb._engine import NO_LEAF, Executor, Limit, SelfPlay, Trace, Weights

_USES = 3  # of each position of a short game, on average
_SHORT_GAME = 70  # plies. A longer game has more positions, but still only one result
_SHALLOW_SHARE, _SHALLOW_POSITIONS = 0.6, 5_000_000  # in which a long game is searched one ply deep
_EXPLORATION, _RANDOM_MOVES = 0.05, 4.0  # at most, for each ply and in each game
_BUFFER_BYTES, _BUFFER_ROWS, _FEWEST_ROWS = 100_000_000, 1_000_000, 30_000
_USUAL_POSITIONS = 2_500_000
_POSITIONS_A_SECOND = 20_000  # a guess, and the same on any machine, so that a run can move
_FEWEST_STEPS = 8  # since the last step's games are never learned from
_USUAL_GAMES = 24


class _Played(NamedTuple):
    samples: Samples
    lengths: list[int]  # of the games
    errors: np.ndarray  # between the searches' values and their targets


def _study(play: SelfPlay, number: int, trace: Trace, decay: float) -> tuple[np.ndarray, ...]:
    """The first position and the evaluated leaves, with their searchers, targets and errors."""
    plies, values, targets = searches_of(trace, play.weights, play.learning_sides(number), decay)
    kept = np.asarray(trace.leaf_views)[plies] != NO_LEAF
    leaves, rows = np.asarray(trace.leaves)[plies[kept]], np.flatnonzero(kept)
    if len(plies) and plies[0] == 0:  # an opening's positions are seldom leaves, and some never are
        leaves, rows = np.vstack([trace.first, leaves]), np.r_[0, rows]
    searchers = np.asarray(trace.movers)[plies[rows]]
    return leaves, searchers, targets[rows], (targets - values)[rows]


def _play_games(job: tuple[SelfPlay, float], numbers: range) -> _Played:
    """Runs on a worker."""
    play, decay = job
    lengths, studies = [], []
    for number, trace in zip(numbers, play.traces(numbers), strict=True):
        lengths.append(trace.plies)
        studies.append(_study(play, number, trace, decay))
    *columns, errors = map(np.concatenate, zip(*studies, strict=True))
    return _Played(samples_of(play.weights.inputs, *columns), lengths, errors)


class Replay(Learner):
    options: ReplayOptions
    loss_name = "td_error"
    saved = ("batches_due", "progress", "length")
    growing = tuple(f"replay.{name}" for name in Samples._fields)

    def __init__(self, materials: Materials) -> None:
        if materials.start.inputs.layout is None:
            raise SettingError("replay is for --features auto or --model network; give one of them")
        super().__init__(materials)
        trial = SelfPlay(self.weights, Limit(depth=1), 0.1, self.options.seed, "usual")
        usual, lengths, _ = _play_games((trial, 1.0), range(_USUAL_GAMES))
        if usual.rows == 0:
            raise SettingError("there is nothing to learn: a one-ply search solves every position")
        usual = usual.at(np.random.default_rng(0).permutation(usual.rows))
        self.length = float(np.mean(lengths))
        self.default_games = int(np.clip(round(_USUAL_POSITIONS / self.length, -3), 5000, 60_000))
        positions = self._expected_positions()
        self._batch, rates = usual_batch(positions), Rates(self.options.learning_rate)
        width = usual_width(self.weights.inputs, positions) if self.options.learns_nnue else 0
        layout = LayoutModel(self.weights, usual, width, self.rng("network"))
        self._trainer = Trainer(self.coordinates, rates, materials.paced_rates, layout)
        capacity = min(_BUFFER_ROWS, _BUFFER_BYTES // usual.bytes_a_row)
        self._buffer = ReplayBuffer(usual, capacity, _FEWEST_ROWS)
        self.batches_due = self.progress = 0.0
        self._trained = self._trainer.state()

    def _expected_positions(self) -> float:
        games, seconds = self.options.games, self.options.time
        by_games = (games or (math.inf if seconds else self.default_games)) * self.length
        return min(by_games, (seconds or math.inf) * _POSITIONS_A_SECOND)

    def play(self, executor: Executor, games_left: int) -> tuple[list[_Played], Weights]:
        """It moves the trainer, but what is saved is the copy that `update` takes."""
        options, stop, opponent = self.options, threading.Event(), next(iter(self.opponents), None)
        exploration = options.exploration
        if exploration is None:
            exploration = min(_EXPLORATION, _RANDOM_MOVES / self.length)
        play = SelfPlay(self.weights, self._limit(), exploration, options.seed, opponent=opponent)
        decay = usual_decay(self.length) if options.trace_decay is None else options.trace_decay
        share = math.ceil((self.games + games_left) / _FEWEST_STEPS)
        numbers = range(self.games, self.games + min(options.games_per_step, games_left, share))
        with ThreadPoolExecutor(1) as beside:
            training = beside.submit(self._train, stop)
            try:
                portions = executor.map(_play_games, (play, decay), executor.split(numbers))
                return list(portions), training.result()
            finally:
                stop.set()

    def _limit(self) -> Limit:
        """Until the weights are fair, many quick games teach more than a few careful ones."""
        is_early = self.progress < _SHALLOW_SHARE and self._buffer.added < _SHALLOW_POSITIONS
        is_long, from_zero = self.length > 2 * _SHORT_GAME, self.coordinates.start.model.is_blank
        is_shallow = is_early and is_long and from_zero and not self.options.given_limit
        return Limit(depth=1) if is_shallow else self.options.limit

    def _train(self, stop: threading.Event) -> Weights:
        rng, share = self.rng("replay", self.games), annealed(self.progress)
        for _ in range(int(self.batches_due)):
            if not stop.is_set():
                self._trainer.step(self._buffer.draw(self._batch, rng), share, rng)
        return self._trainer.weights()

    def update(self, experience: tuple[list[_Played], Weights], progress: float) -> float | None:
        played, self.weights = experience
        self.progress, self._trained = progress, self._trainer.state()
        parts, plies, errors = zip(*played, strict=True)
        samples, lengths = joined(parts), np.concatenate(plies)
        self._buffer.add(samples)
        uses = _USES * float(np.clip(_SHORT_GAME / self.length, 0.5, 1.0))
        self.batches_due = self.batches_due % 1 + uses * samples.rows / self._batch
        self.length += (lengths.mean() - self.length) / 4
        self.games += len(lengths)
        return float(np.mean(np.concatenate(errors) ** 2)) if samples.rows else None

    def state(self) -> Arrays:
        return super().state() | self._trained | self._buffer.state()

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self._trainer.restore(state)
        self._buffer.restore(state)
        self._trained = self._trainer.state()
        if self.games:
            self.weights = self._trainer.weights()
