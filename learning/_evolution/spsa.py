"""SPSA (Spall, 1992): nudge every number at once, both ways, and step towards the better way."""

import numpy as np

from learning._evolution.pool import Evolution
from learning._learner import annealed
from learning._options import SpsaOptions
from wyb._engine import Executor


class Spsa(Evolution):
    options: SpsaOptions
    loss_name = "step_size"

    def play(self, executor: Executor, games_left: int) -> tuple[np.ndarray, np.ndarray]:
        """Each nudge gets as few games as it can: many directions say more than one.

        Its two ways play each other, unless there are opponents to beat. Returns their results.
        """
        games = min(self.options.games_per_step, games_left)
        shape = max(1, games // (4 if self.opponents else 2)), len(self.best)
        nudges = self.options.sigma * self.rng("nudges", self.steps).choice([-1.0, 1.0], shape)
        if self.opponents:
            points = [self.best + sign * nudge for nudge in nudges for sign in (1, -1)]
            return nudges, self.play_round(executor, points, self.rivals(), pairs=1, sharing=2)
        return nudges, self.play_mirrors(executor, self.best, self.best + nudges, pairs=1)

    def update(self, experience: tuple[np.ndarray, np.ndarray], progress: float) -> float:
        nudges, results = experience
        gains = (results[0::2] - results[1::2]) / 2 if self.opponents else results - 2
        step = self.options.learning_rate * annealed(progress) * (gains * nudges).sum(axis=0)
        self.move_to(self.best + step, progress, "learning_rate")
        self.end_step(results)
        return float(np.abs(step).mean())
