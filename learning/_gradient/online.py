"""What TD-Leaf and TreeStrap share: play a batch of games, add up their gradients, and step."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from learning._coordinates import mostly_saturated
from learning._gradient.trainer import Trainer, written_rates
from learning._learner import Arrays, Learner, Materials, annealed
from learning._options import OnlineOptions
from wyb._engine import Executor, SelfPlay

_USUAL_PAIRS = 20


class Gradient(NamedTuple):
    """Of one game's loss, over the flattened weights / scale. It is sparse."""

    indices: np.ndarray
    values: np.ndarray
    squared_error: float
    positions: int
    saturated: int  # of those, to notice divergence


class OnlineLearner(Learner):
    options: OnlineOptions
    default_games = 12_800
    table_prior: ClassVar[float]

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        inputs, table_rate = self.weights.inputs, self.options.table_learning_rate
        if inputs.has_auto:  # so many of its entries move at once that each must move less
            table_rate *= min(1, _USUAL_PAIRS / inputs.max_pairs)
        rates = written_rates(self.options.learning_rate, table_rate, self.table_prior)
        self._trainer = Trainer(self.coordinates, rates, materials.paced_rates)
        self._last_good = self.weights

    @staticmethod
    @abstractmethod
    def gradients(job: tuple[SelfPlay, dict], numbers: range) -> list[Gradient]:
        """Runs on a worker. There is one for each game, so that their grouping changes no sum."""

    def play(self, executor: Executor, games_left: int) -> list[Gradient]:
        options = self.options
        numbers = range(self.games, self.games + min(options.games_per_step, games_left))
        play = self.self_play(options.limit, options.exploration, numbers)
        portions = executor.map(self.gradients, (play, options.settings), executor.split(numbers))
        return [each for portion in portions for each in portion]

    def update(self, experience: list[Gradient], progress: float) -> float | None:
        indices, values, errors, positions, saturated = zip(*experience, strict=True)
        if mostly_saturated(sum(saturated), sum(positions)):
            self.weights = self._last_good
            raise self._trainer.divergence()
        size = self.weights.model.vectors.size
        gradient = np.bincount(np.concatenate(indices), np.concatenate(values), size)
        self._trainer.follow(gradient, annealed(progress))
        self._last_good, self.weights = self.weights, self._trainer.weights()
        self.games += len(experience)
        return sum(errors) / sum(positions) if sum(positions) else None

    def state(self) -> Arrays:
        return self._trainer.state()

    def restore(self, state: Arrays) -> None:
        self._trainer.restore(state)
        self.weights = self._last_good = self._trainer.weights()
