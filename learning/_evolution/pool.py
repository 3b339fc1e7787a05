"""What the learners that see only results share: candidates, and a pool of opponents for them.

All the candidates of a step play the same openings, with both colours, against the same opponents,
so that most of the luck cancels when they are compared.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learning._coordinates import Coordinates, free_weights
from learning._learner import LARGEST_BUDGET, Arrays, Divergence, Learner, Materials, RunSettings
from wyb import SettingError
from wyb._engine import (
    Agent,
    Executor,
    OpeningJudge,
    SearchAgent,
    Weights,
    derive_seed,
    judge_of,
    play_level_pair,
    real_number,
    whole_number,
)

MAX_WEIGHTS = 1000
_POOL_SIZE = 4
_CHAMPIONS_IN_A_RUN = 12
# What suits one colour mostly suits the other, and a shared change shows in twice the games.
_COLOURS_APART = 0.25
_LARGEST_OFFSET = 1e6


@dataclass(frozen=True)
class EvolutionSettings(RunSettings):
    named_only: bool = False
    """Leave pattern tables as they are."""
    sigma: float = 0.1
    """A mutation's size, in units of each feature's spread."""
    games_per_step: int = 64
    """Shared among a step's candidates. No more workers than half of this can be kept busy."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("sigma", self.sigma, 1e-9, 1e3)
        whole_number("games-per-step", self.games_per_step, 2, 1_000_000)


@dataclass(frozen=True)
class _Round:
    candidates: list[Agent]
    opponents: list[Agent]
    judge: OpeningJudge
    seed: int


def _play(round_: _Round, job: tuple[int, int]) -> int:
    candidate, pair = job
    agents = round_.candidates[candidate], round_.opponents[pair % len(round_.opponents)]
    return play_level_pair(agents, round_.judge, derive_seed(round_.seed, pair))


class Evolution(Learner):
    """A point is a vector of offsets, one for each weight that is free."""

    loss_name = "pool_deficit"

    def __init__(self, materials: Materials, settings: EvolutionSettings) -> None:
        inputs = materials.start.inputs
        tables = [
            each.name for each in (inputs.tables if settings.named_only else inputs.auto_tables)
        ]
        _check_size(materials.start, [*settings.freeze, *tables])
        self.settings = settings
        self._coordinates = Coordinates(materials, [*settings.freeze, *tables], settings.seed)
        self.calibration = self._coordinates.calibration
        self._free = self._coordinates.steps != 0
        if not self._free.any():
            raise SettingError(
                "there is nothing to evolve: no named weight is free; use `wyb train`"
            )
        self._named_opponents = list(materials.opponents)
        self._judge = judge_of(inputs.game)
        self.default_games = 60_000
        self.steps = 0
        self.best = np.zeros(np.count_nonzero(self._free))
        self.pool = [self.best]
        self._champions = 0

    def weights(self) -> Weights:
        return self._weights_at(self.best)

    def _weights_at(self, point: np.ndarray) -> Weights:
        offsets = np.zeros(self._free.shape)
        offsets[self._free] = point
        if len(offsets) == 2:
            shared = offsets.mean(axis=0)
            # The root keeps the mean of two independent mutations as large as either.
            offsets = math.sqrt(2) * (shared + _COLOURS_APART * (offsets - shared))
        return self._coordinates.weights_at(offsets)

    def agent_at(self, point: np.ndarray) -> Agent:
        weights = self._weights_at(point)
        return SearchAgent("candidate", weights.game, weights, self.settings.limit)

    def opponents(self) -> list[Agent]:
        return self._named_opponents + [self.agent_at(point) for point in self.pool]

    def random(self, *purpose: str | int) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self.settings.seed, *purpose))

    def play_round(
        self,
        executor: Executor,
        points: Sequence[np.ndarray],
        opponents: list[Agent],
        pairs: int,
        sharing: int = LARGEST_BUDGET,
    ) -> np.ndarray:
        """Each candidate's half points in each pair. Groups of `sharing` get the same openings."""
        turn = self.steps % len(opponents)  # a short round must not always miss the same ones
        round_ = _Round(
            [self.agent_at(point) for point in points],
            opponents[turn:] + opponents[:turn],
            self._judge,
            derive_seed(self.settings.seed, "round", self.steps),
        )
        jobs = (
            (candidate, candidate // sharing * pairs + pair)
            for candidate in range(len(points))
            for pair in range(pairs)
        )
        return np.reshape(list(executor.map(_play, round_, jobs)), (len(points), pairs))

    def pairs_each(self, candidates: int, games_left: int) -> int:
        return max(1, min(self.settings.games_per_step, games_left) // (2 * candidates))

    def end_step(self, results: np.ndarray) -> float:
        """Count the games. Returns the share of points that the candidates dropped."""
        self.steps += 1
        self.games += 2 * results.size
        return 1 - float(results.mean()) / 4

    def move_to(self, point: np.ndarray, progress: float, option: str, value: float) -> None:
        """Adopt a new best guess, and now and then add it to the pool."""
        if not np.abs(point).max() < _LARGEST_OFFSET:
            raise Divergence(option, value, self.weights())
        self.best = point
        if int(progress * _CHAMPIONS_IN_A_RUN) > self._champions:
            self._champions = int(progress * _CHAMPIONS_IN_A_RUN)
            self.add_to_pool(point)

    def add_to_pool(self, point: np.ndarray) -> None:
        self.pool = [*self.pool, point][-_POOL_SIZE:]

    def state(self) -> Arrays:
        counters = np.array([self.steps, self._champions])
        return {"best": self.best, "pool": np.array(self.pool), "counters": counters}

    def restore(self, state: Arrays) -> None:
        self.best, self.pool = state["best"], list(state["pool"])
        self.steps, self._champions = state["counters"].tolist()


def _check_size(start: Weights, freeze: list[str]) -> None:
    free = free_weights(start, freeze)
    count, named = int(free.sum()), int(free[:, start.inputs.named_indices].sum())
    if count > MAX_WEIGHTS:
        offer = f"add --named-only to tune the {named} named ones" if named <= MAX_WEIGHTS else ""
        raise SettingError(
            f"the {start.features} features have {count:,} weights, too many for evolution, which "
            f"handles {MAX_WEIGHTS:,}; {offer or 'use --freeze'}, or use `wyb train`"
        )
