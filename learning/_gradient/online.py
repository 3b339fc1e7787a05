"""What TD-Leaf and TreeStrap share: play a batch of games, add up their gradients, and step."""

import itertools
from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from learning._coordinates import Coordinates, mostly_saturated
from learning._gradient.optimiser import Optimiser
from learning._gradient.pace import Pace
from learning._learner import Arrays, Divergence, Learner, Materials, RunSettings
from wyb import SettingError, WeightsError
from wyb._engine import Executor, SelfPlay, Weights, real_number, whole_number


@dataclass(frozen=True)
class GradientSettings(RunSettings):
    learning_rate: float = 0.03
    """Adam's first step, in units of each feature's spread."""
    table_learning_rate: float = 0.05
    """Adagrad's first step for pattern tables."""
    games_per_step: int = 32
    """Games played with the same weights. No more workers than this can be kept busy."""
    exploration: float = 0.02
    """The chance of a random move."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("learning-rate", self.learning_rate, 0, 1e308)
        real_number("table-learning-rate", self.table_learning_rate, 0, 1e308)
        whole_number("games-per-step", self.games_per_step, 1, 100_000)
        real_number("exploration", self.exploration, 0, 1)


class Lesson(NamedTuple):
    """What one game teaches: a sparse gradient of its loss over the flattened weights / scale."""

    indices: np.ndarray
    values: np.ndarray
    squared_error: float
    samples: int
    leaves: int
    saturated: int  # of those leaves, to notice divergence


class GradientLearner(Learner):
    default_games = 12_800
    table_prior: float
    """The squared gradient that each table entry is taken to have seen already."""

    def __init__(self, materials: Materials, settings: GradientSettings) -> None:
        if len(materials.opponents) > 1:
            raise SettingError("train takes one opponent")
        self.settings = settings
        self._opponent = next(iter(materials.opponents), None)
        coordinates = Coordinates(materials, settings.freeze, settings.seed)
        self.calibration = coordinates.calibration
        self._optimiser = Optimiser(
            coordinates, settings.learning_rate, settings.table_learning_rate, self.table_prior
        )
        self._weights = self._last_good = coordinates.start
        self._pace = Pace(coordinates, materials.paced_rates) if materials.paced_rates else None

    @staticmethod
    @abstractmethod
    def learn_from_games(job: tuple[SelfPlay, GradientSettings], numbers: range) -> list[Lesson]:
        """Runs on a worker. A lesson for each game, so that their grouping changes no sum."""

    def play(self, executor: Executor, games_left: int) -> list[Lesson]:
        settings = self.settings
        play = SelfPlay(
            self._weights,
            settings.limit,
            settings.exploration,
            settings.seed,
            opponent=self._opponent,
        )
        numbers = range(self.games, self.games + min(settings.games_per_step, games_left))
        portions = executor.map(self.learn_from_games, (play, settings), executor.split(numbers))
        return list(itertools.chain.from_iterable(portions))

    def update(self, experience: list[Lesson], progress: float) -> float | None:
        indices, values, errors, samples, leaves, saturated = zip(*experience, strict=True)
        if mostly_saturated(sum(saturated), sum(leaves)):
            raise self._divergence()
        self._last_good = self._weights
        vectors = self._weights.model.vectors
        gradient = np.bincount(np.concatenate(indices), np.concatenate(values), vectors.size)
        if self._pace:
            self._pace.observe(zip(indices, values, strict=True))
        held_back = self._pace.held_back() if self._pace else None
        self._optimiser.step(gradient.reshape(vectors.shape), progress, held_back)
        try:
            self._weights = self._optimiser.weights()
        except WeightsError:
            raise self._divergence() from None
        self.games += len(experience)
        return sum(errors) / sum(samples) if sum(samples) else None

    def _divergence(self) -> Divergence:
        return self._optimiser.divergence(self._last_good)

    def weights(self) -> Weights:
        return self._weights

    def state(self) -> Arrays:
        return self._optimiser.state() | (self._pace.state() if self._pace else {})

    def restore(self, state: Arrays) -> None:
        self._optimiser.restore(state)
        if self._pace:
            self._pace.restore(state)
        self._weights = self._last_good = self._optimiser.weights()
