"""Tuning the searcher's parameters by matches, which is a job that no gradient can do.

It is SPSA (Spall, 1992). Each pair of games has one side with every parameter nudged at random, and
the other with the opposite nudges. The parameters then move towards the side that did better.
"""

import fnmatch
from dataclasses import dataclass, replace

import numpy as np

from learning._coordinates import Coordinates
from learning._learner import Arrays, Learner, Materials, RunSettings
from wyb import SettingError
from wyb._engine import (
    ADAPTIVE,
    TUNING_RANGES,
    Executor,
    Limit,
    OpeningJudge,
    SearchAgent,
    Weights,
    choices,
    derive_seed,
    judge_of,
    play_level_pair,
    real_number,
    tuning_of,
    whole_number,
)

_USUAL_LIMIT = Limit(nodes=5000)
_FINAL_RATE = 0.1  # of the first


@dataclass(frozen=True)
class TuningSettings(RunSettings):
    sigma: float = 1.0
    """A nudge's size, in units of each parameter's own step."""
    learning_rate: float = 0.03
    """How far a parameter moves, in nudges, for each game's worth of difference."""
    games_per_step: int = 32

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("sigma", self.sigma, 1e-9, 1e3)
        real_number("learning-rate", self.learning_rate, 0, 1e3)
        whole_number("games-per-step", self.games_per_step, 2, 1_000_000)
        if self.depth:
            raise SettingError(
                "at a fixed depth, the search that skips least always wins; "
                "give --nodes or --move-time"
            )

    @property
    def limit(self) -> Limit:
        return self.given_limit or _USUAL_LIMIT


@dataclass(frozen=True)
class _Round:
    weights: Weights
    limit: Limit
    judge: OpeningJudge


def _play(round_: _Round, job: tuple[dict[str, float], dict[str, float], int]) -> int:
    *tunings, seed = job
    weights, limit = round_.weights, round_.limit
    first, second = (
        SearchAgent("candidate", weights.game, replace(weights, tuning=each), limit, ADAPTIVE)
        for each in tunings
    )
    return play_level_pair((first, second), round_.judge, seed)


class SearchTuning(Learner):
    """A point has each parameter in units of its step. The weights stay as they are."""

    Settings = TuningSettings
    loss_name = "tuning_step"
    default_games = 6000

    def __init__(self, materials: Materials, settings: TuningSettings) -> None:
        if materials.opponents:
            raise SettingError("--tune search plays against itself; leave out --opponent")
        if materials.start.model.is_blank:
            raise SettingError("--tune search needs weights to search with; name them with --init")
        frozen: set[str] = set()
        for pattern in settings.freeze:
            if not (named := fnmatch.filter(TUNING_RANGES, pattern)):
                remedy = choices(pattern, TUNING_RANGES)
                raise SettingError(f"the search has no parameter {pattern!r}: {remedy}")
            frozen.update(named)
        coordinates = Coordinates(materials, (), settings.seed)  # margins need a scale
        self.settings, self.calibration = settings, coordinates.calibration
        self._start, self._judge = coordinates.start, judge_of(materials.start.game)
        lowest, highest, self._units = np.array(list(TUNING_RANGES.values())).T
        self._lowest, self._highest = lowest / self._units, highest / self._units
        self._free = np.array([name not in frozen for name in TUNING_RANGES])
        begun = tuning_of(self._start)
        self._point = np.array([getattr(begun, name) for name in TUNING_RANGES]) / self._units

    def _within_range(self, point: np.ndarray) -> np.ndarray:
        return np.clip(point, self._lowest, self._highest)

    def _tuning_at(self, point: np.ndarray) -> dict[str, float]:
        values = self._within_range(point) * self._units
        return {
            name: float(f"{value:.4g}") for name, value in zip(TUNING_RANGES, values, strict=True)
        }

    def tracked(self, weights: Weights) -> dict[str, float]:
        return weights.numbers

    def weights(self) -> Weights:
        return replace(self._start, tuning=self._tuning_at(self._point))

    def play(self, executor: Executor, games_left: int) -> tuple[np.ndarray, np.ndarray]:
        settings, point = self.settings, self._point
        pairs = max(1, min(settings.games_per_step, games_left) // 2)
        seed = derive_seed(settings.seed, "tuning", self.games)
        signs = np.random.default_rng(seed).choice([-1.0, 1.0], (pairs, len(point)))
        nudges = settings.sigma * signs * self._free
        jobs = (
            (
                self._tuning_at(point + nudge),
                self._tuning_at(point - nudge),
                derive_seed(seed, pair),
            )
            for pair, nudge in enumerate(nudges)
        )
        round_ = _Round(self._start, settings.limit, self._judge)
        return nudges, np.array(list(executor.map(_play, round_, jobs)))

    def update(self, experience: tuple[np.ndarray, np.ndarray], progress: float) -> float:
        nudges, half_points = experience
        rate = self.settings.learning_rate * (1 - (1 - _FINAL_RATE) * progress)
        step = rate * ((half_points[:, None] - 2) * nudges).sum(axis=0)
        self._point = self._within_range(self._point + step)
        self.games += 2 * len(half_points)
        return float(np.abs(step).mean())

    def state(self) -> Arrays:
        return {"point": self._point}

    def restore(self, state: Arrays) -> None:
        self._point = state["point"]
