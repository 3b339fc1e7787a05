"""SPSA (Spall, 1992): nudge every weight at once, both ways, and step towards the better way."""

from dataclasses import dataclass

import numpy as np

from learning._evolution.pool import Evolution, EvolutionSettings
from wyb._engine import Executor, real_number

_FINAL_RATE = 0.1  # of the first


@dataclass(frozen=True)
class SpsaSettings(EvolutionSettings):
    learning_rate: float = 0.05
    """How far a weight moves, in units of sigma, for each game's worth of difference."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("learning-rate", self.learning_rate, 0, 1e308)


class Spsa(Evolution):
    Settings = SpsaSettings
    settings: SpsaSettings

    def play(self, executor: Executor, games_left: int) -> tuple[np.ndarray, np.ndarray]:
        """One pair of games for each sign of each nudge: many directions say more than one."""
        count = max(1, min(self.settings.games_per_step, games_left) // 4)
        signs = self.random("nudges", self.steps).choice([-1.0, 1.0], (count, len(self.best)))
        nudges = self.settings.sigma * signs
        points = [self.best + sign * nudge for nudge in nudges for sign in (1, -1)]
        return nudges, self.play_round(executor, points, self.opponents(), pairs=1, sharing=2)

    def update(self, experience: tuple[np.ndarray, np.ndarray], progress: float) -> float:
        nudges, results = experience
        points_gained = (results[0::2, 0] - results[1::2, 0]) / 2
        rate = self.settings.learning_rate * (1 - (1 - _FINAL_RATE) * progress)
        with np.errstate(over="ignore", invalid="ignore"):
            point = self.best + rate * (points_gained[:, None] * nudges).sum(axis=0)
        self.move_to(point, progress, "learning-rate", self.settings.learning_rate)
        return self.end_step(results)
