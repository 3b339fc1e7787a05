"""The 2018 method, made sound: mutate the champion, and promote only on a sequential test.

A challenger that beats the champion must then hold its own against the pool, so that a line of
champions cannot go round in a circle.
"""

import math

import numpy as np

from learning._evolution.pool import Evolution
from learning._learner import Materials
from wyb._engine import Executor, Sprt

# A wrong rejection costs only a mutation, so the test gives up on challengers readily.
_TEST = Sprt(elo0=0, elo1=35, alpha=0.05, beta=0.3)
_FEWEST_PAIRS, _MOST_PAIRS = 16, 1000
_POOL_PAIRS = 64


class Duel(Evolution):
    saved = (*Evolution.saved, "mutation", "direction", "may_reverse", "won_duel", "pentanomial")

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        self.mutation, self.direction, self.may_reverse = 0, 1, True
        self.pentanomial = np.zeros(5, np.int64)
        self.won_duel = False

    def _challenger(self) -> np.ndarray:
        """A few features change, alike for both colours: changing them all nearly always hurts."""
        rng = self.rng("mutation", self.mutation)
        features = np.flatnonzero(self._free.any(axis=0))
        count = min(len(features), rng.geometric(1 / max(1.5, len(features) / 16)))
        offsets = np.zeros(self._free.shape)
        offsets[:, rng.choice(features, count, replace=False)] = rng.normal(size=count)
        offsets /= math.sqrt(len(offsets))  # so that each colour moves by sigma
        return self.best + self.direction * self.options.sigma * offsets[self._free]

    def play(self, executor: Executor, games_left: int) -> np.ndarray:
        if self.won_duel:
            pairs = max(1, min(_POOL_PAIRS, games_left // 4))
            return self.play_round(executor, [self._challenger(), self.best], self.rivals(), pairs)
        champion = [self.agent_at(self.best)]
        return self.play_round(
            executor, [self._challenger()], champion, self.pairs_each(1, games_left)
        )

    def update(self, experience: np.ndarray, progress: float) -> float:
        if self.won_duel:
            leads = experience[0] - experience[1]
            promoted = leads.mean() >= -leads.std() / np.sqrt(len(leads))
            if promoted:
                self.best = self._challenger()
                self.weights = self.weights_at(self.best)
                self.add_to_pool()
            self._next_trial(bool(promoted))
        else:
            self.pentanomial += np.bincount(experience[0], minlength=5)
            pairs = int(self.pentanomial.sum())
            verdict = _TEST.verdict(_TEST.llr(self.pentanomial.tolist()))
            self.won_duel = verdict == "H1" and pairs >= _FEWEST_PAIRS
            if verdict == "H0" or (pairs >= _MOST_PAIRS and not self.won_duel):
                self._next_trial(promoted=False)
        return self.end_step(experience)

    def _next_trial(self, promoted: bool) -> None:
        """A mutation that helped is tried again. One that never has is tried in reverse."""
        if promoted:
            self.may_reverse = False
        elif self.may_reverse:
            self.direction, self.may_reverse = -1, False
        else:
            self.mutation, self.direction, self.may_reverse = self.mutation + 1, 1, True
        self.pentanomial, self.won_duel = np.zeros(5, np.int64), False
