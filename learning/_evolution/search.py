"""SPSA on the search's parameters, which is a job that no gradient can do. The weights stay."""

import fnmatch
from dataclasses import replace

import numpy as np

from learning._evolution.spsa import Spsa
from wyb import SettingError
from wyb._engine import TUNING_RANGES, Weights, choices, tuning_of

_LOWEST, _HIGHEST, _UNITS = np.array(list(TUNING_RANGES.values())).T


class SearchTuning(Spsa):
    """A point has each parameter in units of its own step."""

    default_games = 6000

    def free_weights(self, start: Weights) -> np.ndarray:
        if start.model.is_blank:
            raise SettingError("--tune search needs weights to search with; name them with --init")
        if self.options.depth:
            raise SettingError(
                "at a fixed depth, the search that skips least always wins; "
                "give --nodes or --move-time"
            )
        self._frozen = np.zeros(len(TUNING_RANGES), bool)
        for pattern in self.options.freeze:
            if not (named := fnmatch.filter(TUNING_RANGES, pattern)):
                remedy = choices(pattern, TUNING_RANGES)
                raise SettingError(f"the search has no parameter {pattern!r}: {remedy}")
            self._frozen |= np.isin(list(TUNING_RANGES), named)
        return np.zeros(start.model.vectors.shape, bool)

    def first_point(self) -> np.ndarray:
        begun = tuning_of(self.coordinates.start)
        return np.array([getattr(begun, name) for name in TUNING_RANGES]) / _UNITS

    def _allowed(self, point: np.ndarray) -> np.ndarray:
        within = np.clip(point, _LOWEST / _UNITS, _HIGHEST / _UNITS)
        return np.where(self._frozen, self.best, within)

    def weights_at(self, point: np.ndarray) -> Weights:
        values = (float(f"{value:.4g}") for value in self._allowed(point) * _UNITS)
        return replace(self.coordinates.start, tuning=dict(zip(TUNING_RANGES, values, strict=True)))

    def move_to(self, point: np.ndarray, progress: float, option: str) -> None:
        super().move_to(self._allowed(point), progress, option)

    def tracked(self) -> dict[str, float]:
        return self.weights.numbers

    def provenance(self, method: str) -> dict[str, str]:
        """The weights are still those that their history tells of."""
        return {**self.coordinates.start.provenance, "SearchGames": str(self.games)}
