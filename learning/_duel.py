"""The 2018 method, made sound: mutate the champion, and promote only on a sequential test.

A challenger that beats the champion must then hold its own against the pool, so that a line of
champions cannot go round in a circle.
"""

from dataclasses import dataclass

import numpy as np

from learning._evolution import Evolution, EvolutionSettings
from learning._learner import Inputs, State
from wyb._arena.executor import Executor
from wyb._arena.sprt import Sprt

# A wrong rejection costs only a mutation, so the test gives up on challengers readily.
_TEST = Sprt(elo0=0, elo1=35, alpha=0.05, beta=0.3)
_FEWEST_PAIRS, _MOST_PAIRS = 16, 1000
_POOL_PAIRS = 64


@dataclass(frozen=True)
class DuelSettings(EvolutionSettings):
    games_per_step: int = 32


class Duel(Evolution):
    Settings = DuelSettings

    def __init__(self, inputs: Inputs, settings: DuelSettings) -> None:
        super().__init__(inputs, settings)
        self._trial = 0
        self._pentanomial = np.zeros(5, np.int64)
        self._won_duel = False

    def _challenger(self) -> np.ndarray:
        """If a mutation hurts, its opposite may well help, so each is tried both ways."""
        number, reverse = divmod(self._trial, 2)
        mutation = self.settings.sigma * self.random("mutation", number).normal(size=len(self.best))
        return self.best - mutation if reverse else self.best + mutation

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
            self._next_trial(new_mutation=True)
        else:
            self._pentanomial += np.bincount(experience[0], minlength=5)
            pairs = self._pentanomial.sum()
            verdict = _TEST.verdict(_TEST.llr(self._pentanomial.tolist()))
            self._won_duel = verdict == "H1" and pairs >= _FEWEST_PAIRS
            if verdict == "H0" or (pairs >= _MOST_PAIRS and not self._won_duel):
                self._next_trial(new_mutation=False)
        return self.end_step(experience)

    def _next_trial(self, new_mutation: bool) -> None:
        self._trial = self._trial // 2 * 2 + 2 if new_mutation else self._trial + 1
        self._pentanomial, self._won_duel = np.zeros(5, np.int64), False

    def state(self) -> State:
        trial = np.array([self._trial, self._won_duel, *self._pentanomial], np.int64)
        return super().state() | {"trial": trial}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._trial, self._won_duel = int(state["trial"][0]), bool(state["trial"][1])
        self._pentanomial = state["trial"][2:].copy()
