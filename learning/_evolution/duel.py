"""The 2018 method, made sound: mutate the champion, and promote only on a sequential test.

A challenger that beats the champion must then hold its own against the pool, so that a line of
champions cannot go round in a circle.
"""

import math
from dataclasses import dataclass

import numpy as np

from learning._evolution.pool import Evolution, EvolutionSettings
from learning._learner import Arrays, Materials
from wyb._engine import Executor, Sprt

# A wrong rejection costs only a mutation, so the test gives up on challengers readily.
_TEST = Sprt(elo0=0, elo1=35, alpha=0.05, beta=0.3)
_FEWEST_PAIRS, _MOST_PAIRS = 16, 1000
_POOL_PAIRS = 64


@dataclass(frozen=True)
class DuelSettings(EvolutionSettings):
    sigma: float = 0.2
    games_per_step: int = 32


class Duel(Evolution):
    Settings = DuelSettings

    def __init__(self, materials: Materials, settings: DuelSettings) -> None:
        super().__init__(materials, settings)
        self._mutation, self._direction, self._may_reverse = 0, 1, True
        self._pentanomial = np.zeros(5, np.int64)
        self._won_duel = False

    def _challenger(self) -> np.ndarray:
        """A few features change, alike for both colours: changing them all nearly always hurts."""
        random = self.random("mutation", self._mutation)
        features = np.flatnonzero(self._free.any(axis=0))
        count = min(len(features), random.geometric(1 / max(1.5, len(features) / 16)))
        offsets = np.zeros(self._free.shape)
        offsets[:, random.choice(features, count, replace=False)] = random.normal(size=count)
        offsets /= math.sqrt(len(offsets))  # so that each colour moves by sigma
        return self.best + self._direction * self.settings.sigma * offsets[self._free]

    def play(self, executor: Executor, games_left: int) -> np.ndarray:
        if self._won_duel:
            pairs = max(1, min(_POOL_PAIRS, games_left // 4))
            return self.play_round(
                executor, [self._challenger(), self.best], self.opponents(), pairs
            )
        champion = [self.agent_at(self.best)]
        return self.play_round(
            executor, [self._challenger()], champion, self.pairs_each(1, games_left)
        )

    def update(self, experience: np.ndarray, progress: float) -> float:
        if self._won_duel:
            leads = experience[0] - experience[1]
            promoted = leads.mean() >= -leads.std() / np.sqrt(len(leads))
            if promoted:
                self.best = self._challenger()
                self.add_to_pool(self.best)
            self._next_trial(bool(promoted))
        else:
            self._pentanomial += np.bincount(experience[0], minlength=5)
            pairs = self._pentanomial.sum()
            verdict = _TEST.verdict(_TEST.llr(self._pentanomial.tolist()))
            self._won_duel = verdict == "H1" and pairs >= _FEWEST_PAIRS
            if verdict == "H0" or (pairs >= _MOST_PAIRS and not self._won_duel):
                self._next_trial(promoted=False)
        return self.end_step(experience)

    def _next_trial(self, promoted: bool) -> None:
        """A mutation that helped is tried again. One that never has is tried in reverse."""
        if promoted:
            self._may_reverse = False
        elif self._may_reverse:
            self._direction, self._may_reverse = -1, False
        else:
            self._mutation, self._direction, self._may_reverse = self._mutation + 1, 1, True
        self._pentanomial, self._won_duel = np.zeros(5, np.int64), False

    def state(self) -> Arrays:
        trial = np.array([self._mutation, self._direction, self._may_reverse, self._won_duel])
        return super().state() | {"trial": trial, "pentanomial": self._pentanomial}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self._mutation, self._direction, *flags = state["trial"].tolist()
        self._may_reverse, self._won_duel = map(bool, flags)
        self._pentanomial = state["pentanomial"]
