"""What the learners that see only results share: candidates, and a pool of opponents for them.

A candidate plays its mirror image, or else the pool. There, all play the same openings with both
colours, so that most of the luck cancels when they are compared.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from learning._learner import Arrays, Divergence, Learner, Materials
from learning._options import LARGEST_BUDGET, EvolutionOptions
from wyb import SettingError
from wyb._engine import (
    Agent,
    Executor,
    Opening,
    OpeningJudge,
    SearchAgent,
    Weights,
    derive_seed,
    judge_of,
    play_level_pair,
)

MAX_WEIGHTS = 1000
_POOL_SIZE = 4
_CHAMPIONS_IN_A_RUN = 12
# What suits one colour mostly suits the other, and a shared change shows in twice the games.
_COLOURS_APART = 0.25
_LARGEST_OFFSET = 1e6


@dataclass(frozen=True)
class _Round:
    candidates: list[Agent]
    opponents: list[Agent]
    judge: OpeningJudge
    seed: int
    openings: dict[int, Opening]  # the user's own, for each pair


def _play(round_: _Round, job: tuple[int, int]) -> int:
    candidate, pair = job
    agents = round_.candidates[candidate], round_.opponents[pair % len(round_.opponents)]
    return play_level_pair(
        agents, round_.judge, derive_seed(round_.seed, pair), round_.openings.get(pair)
    )


class Evolution(Learner):
    """A point is a vector of offsets, one for each weight that is free."""

    options: EvolutionOptions
    loss_name = "pool_deficit"
    default_games = 60_000
    saved: ClassVar[tuple[str, ...]] = ("best", "pool", "steps", "champions")
    growing = ("pool", "losses")

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        self._free, self._judge = self.coordinates.steps != 0, judge_of(self.weights.game)
        self.steps = self.champions = 0
        self.best = self.first_point()
        self.pool, self.weights = self.best[None], self.weights_at(self.best)

    def free_weights(self, start: Weights) -> np.ndarray:
        inputs, free = start.inputs, super().free_weights(start)
        for table in inputs.tables if self.options.named_only else inputs.auto_tables:
            free[:, inputs.table_slices[table.name]] = False
        count, named = int(free.sum()), int(free[:, inputs.named_indices].sum())
        if count > MAX_WEIGHTS:
            offer = f"add --named-only to tune the {named} named ones"
            raise SettingError(
                f"the {start.features} features have {count:,} weights, too many for evolution, "
                f"which handles {MAX_WEIGHTS:,}; "
                f"{offer if named <= MAX_WEIGHTS else 'use --freeze'}, or use `wyb train`"
            )
        if not count:
            raise SettingError("no named weight is free, so nothing to evolve; use `wyb train`")
        return free

    def first_point(self) -> np.ndarray:
        return np.zeros(np.count_nonzero(self._free))

    def weights_at(self, point: np.ndarray) -> Weights:
        start, offsets = self.coordinates.start, np.zeros(self._free.shape)
        offsets[self._free] = point
        if len(offsets) == 2:
            shared = offsets.mean(axis=0)
            # The root keeps the mean of two independent mutations as large as either.
            offsets = math.sqrt(2) * (shared + _COLOURS_APART * (offsets - shared))
        return start.with_vectors(start.model.vectors + offsets * self.coordinates.steps)

    def agent_at(self, point: np.ndarray) -> Agent:
        weights = self.weights_at(point)
        return SearchAgent(
            "candidate", weights.game, weights, self.options.limit, self.options.search
        )

    def rivals(self) -> list[Agent]:
        rivals = [*self.opponents, *map(self.agent_at, self.pool)]
        turn = self.steps % len(rivals)  # a short round must not always miss the same ones
        return rivals[turn:] + rivals[:turn]

    def play_round(
        self,
        executor: Executor,
        points: Sequence[np.ndarray] | np.ndarray,
        opponents: list[Agent],
        pairs: int,
        sharing: int = LARGEST_BUDGET,
    ) -> np.ndarray:
        """Each candidate's half points in each pair. Groups of `sharing` get the same openings."""
        seed = derive_seed(self.options.seed, "round", self.steps)
        openings = self.openings_for(range(math.ceil(len(points) / sharing) * pairs), self.steps)
        round_ = _Round(
            [self.agent_at(point) for point in points], opponents, self._judge, seed, openings
        )
        jobs = (
            (candidate, candidate // sharing * pairs + pair)
            for candidate in range(len(points))
            for pair in range(pairs)
        )
        return np.reshape(list(executor.map(_play, round_, jobs)), (len(points), pairs))

    def play_mirrors(self, executor: Executor, centre: Any, points: Any, pairs: int) -> np.ndarray:
        """Each plays its opposite. That doubles the difference, so a game says what four would."""
        mirrors = [self.agent_at(2 * np.asarray(centre) - point) for point in points]
        opponents = [mirror for mirror in mirrors for _ in range(pairs)]
        return self.play_round(executor, points, opponents, pairs, sharing=1)

    def pairs_each(self, candidates: int, games_left: int) -> int:
        return max(1, min(self.options.games_per_step, games_left) // (2 * candidates))

    def end_step(self, results: np.ndarray) -> float:
        """Count the games. Returns the share of points that the candidates dropped."""
        self.steps += 1
        self.games += 2 * results.size
        return 1 - float(results.mean()) / 4

    def move_to(self, point: np.ndarray, progress: float, option: str) -> None:
        """Adopt a new best guess, and now and then add it to the pool."""
        if not np.abs(point).max() < _LARGEST_OFFSET:
            raise Divergence(option)
        self.best, self.weights = point, self.weights_at(point)
        if int(progress * _CHAMPIONS_IN_A_RUN) > self.champions:
            self.champions = int(progress * _CHAMPIONS_IN_A_RUN)
            self.add_to_pool()

    def add_to_pool(self) -> None:
        self.pool = np.vstack([self.pool, self.best])[-_POOL_SIZE:]

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self.weights = self.weights_at(self.best)
