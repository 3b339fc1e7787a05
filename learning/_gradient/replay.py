"""TD(lambda) with replay, for `auto` and networks.

A search's position and its leaf share one target: the lambda-return of the searches after it. They
go into a buffer, from which each is drawn a few times. While the workers play one step's games,
torch trains on the steps before, so neither waits and the result depends on no timing.
"""

import math
import threading
from concurrent.futures import wait
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from learning._gradient import recipe
from learning._gradient.nnue import LayoutModel
from learning._gradient.returns import lessons_of
from learning._gradient.samples import ReplayBuffer, Samples, joined, samples_of
from learning._gradient.trainer import Rates, Trainer
from learning._learner import Arrays, Learner, Materials, annealed
from learning._options import ReplayOptions
from wyb import SettingError
from wyb._engine import Executor, Limit, Position, Searcher, SelfPlay, Weights

_SHALLOW_SHARE = 0.3  # of a run from zero, in which it searches one ply
_BUFFER_BYTES, _BUFFER_ROWS, _FEWEST_ROWS = 100_000_000, 1_000_000, 30_000
_FEWEST_STEPS = 8  # since the last step's games are never learned from
_USUAL_GAMES = 24


class _Played(NamedTuple):
    samples: Samples
    lengths: list[int]  # of the games
    errors: np.ndarray  # between the searches' values and their targets


def _play_games(job: tuple[SelfPlay, float], numbers: range) -> _Played:
    """Runs on a worker."""
    play, decay = job
    parts, lengths, errors = [], [], []
    for lot in lessons_of(play, numbers, decay, roots=True):
        parts.append(samples_of(play.weights.inputs, lot.states, lot.searchers, lot.targets))
        lengths += lot.lengths
        errors.append(lot.targets - lot.values)
    return _Played(joined(parts), lengths, np.concatenate(errors))


def _usual_moves(play: SelfPlay) -> float:
    """How many nodes a search of one ply visits."""
    searcher, nodes = Searcher(play.weights.model, 0, play.limit, play.search, seed=0), []
    for trace in play.traces(range(_USUAL_GAMES)):
        for state in np.asarray(trace.states)[: trace.plies : 1 + trace.plies // 8]:
            searcher.choose(Position(play.weights.game, state.tolist()))
            nodes.append(searcher.search.nodes)
    return float(np.mean(nodes))


class Replay(Learner):
    options: ReplayOptions
    loss_name = "td_error"
    games_per_rated_pair = 200  # its own games are shallow
    saved = ("batches_due", "progress", "length")
    growing = tuple(f"replay.{name}" for name in Samples._fields)

    def __init__(self, materials: Materials) -> None:
        if materials.start.inputs.layout is None:
            raise SettingError("replay is for --features auto or --model network; give one of them")
        super().__init__(materials)
        trial = self.self_play(Limit(depth=1), 0.1, range(_USUAL_GAMES))
        trial = replace(trial, purpose="usual", opponent=None)
        usual, lengths, _ = _play_games((trial, 1.0), range(_USUAL_GAMES))
        if usual.rows == 0:
            raise SettingError("there is nothing to learn: the games are solved from the start")
        usual = usual.at(np.random.default_rng(0).permutation(usual.rows))
        self.length = float(np.mean(lengths))
        self.default_games = recipe.usual_games(self.length)

        positions, rate = self._expected_positions(), self.options.learning_rate
        self._depth = recipe.usual_depth(_usual_moves(trial), positions)
        self._batch = recipe.usual_batch(positions)
        width = materials.width_for(recipe.usual_width(self.weights.inputs, positions))
        layout = LayoutModel(self.weights, usual, width, self.rng("network"))
        rates = Rates(recipe.usual_rate(positions) if rate is None else rate)
        self._trainer = Trainer(self.coordinates, rates, materials.paced_rates, layout)
        capacity = min(_BUFFER_ROWS, _BUFFER_BYTES // usual.bytes_a_row)
        self._buffer = ReplayBuffer(usual, capacity, _FEWEST_ROWS)
        self.batches_due = self.progress = 0.0
        self._trained = self._trainer.state()

    def _expected_positions(self) -> float:
        games, seconds = self.options.games, self.options.time
        by_games = (games or (math.inf if seconds else self.default_games)) * self.length
        return min(by_games, (seconds or math.inf) * recipe.POSITIONS_A_SECOND)

    def play(self, executor: Executor, games_left: int) -> tuple[list[_Played], Weights]:
        """It moves the trainer, but what is saved is the copy that `update` takes."""
        options, stop = self.options, threading.Event()
        exploration, decay = options.exploration, options.trace_decay
        exploration = recipe.usual_exploration(self.length) if exploration is None else exploration
        decay = recipe.usual_decay(self.length) if decay is None else decay
        step = options.games_per_step or recipe.usual_step(self.games)
        share = math.ceil((self.games + games_left) / _FEWEST_STEPS)
        numbers = range(self.games, self.games + min(step, games_left, share))
        play = self.self_play(self._limit(), exploration, numbers)
        training = executor.beside(lambda: self._train(stop))
        try:
            portions = executor.map(_play_games, (play, decay), executor.split(numbers))
            return list(portions), training.result()
        finally:
            stop.set()
            wait([training])

    def _limit(self) -> Limit:
        """Until the weights are fair, many quick games teach more than a few careful ones."""
        if self.coordinates.start.model.is_blank:
            depth = 1 if self.progress < _SHALLOW_SHARE else self._depth
        else:
            depth = max(self._depth, 2)
        return self.options.given_limit or Limit(depth=depth)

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
        uses = recipe.usual_uses(self.length)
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
