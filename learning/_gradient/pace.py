"""How much of a full step suits weights that have been trained before.

Far from the best weights, games pull the same way. Near them, each pulls its own way, and a full
step only adds that noise to the weights. So weights that do not start at zero begin with small
steps, which grow as far as the run's games are seen to agree.
"""

from collections.abc import Collection, Iterable

import numpy as np

from learning._coordinates import Coordinates
from learning._learner import Arrays
from wyb._engine import Weights

_LEAST_SHARE = 0.1
_FULL_AGREEMENT = 1 / 32  # the sum of 32 games' gradients is then as much signal as noise
_CHANCE = 3.0  # |sum|² / sum of squares is 1 on average if games do not agree, and seldom this


def trained_weights(start: Weights) -> dict[str, np.ndarray]:
    """For each rate, the weights that it moves and that have a value. A table counts as one."""
    vectors, inputs = start.model.vectors, start.inputs
    named, tables = np.zeros(vectors.shape, bool), np.zeros(vectors.shape, bool)
    named[:, inputs.named_indices] = vectors[:, inputs.named_indices] != 0
    for span in inputs.table_slices.values():
        tables[:, span] = vectors[:, span].any()
    masks = {"learning_rate": named, "table_learning_rate": tables}
    return {rate: mask for rate, mask in masks.items() if mask.any()}


class Pace:
    def __init__(self, coordinates: Coordinates, rates: Collection[str]) -> None:
        trained = trained_weights(coordinates.start)
        self._paced = np.logical_or.reduce([trained[rate] for rate in rates])
        self._units = (self._paced * coordinates.steps / coordinates.scale).ravel()
        self._sum, self._squares, self._games = np.zeros(self._units.shape), 0.0, 0.0
        self.share = _LEAST_SHARE
        """It never falls: the optimiser's own schedule does that."""

    def observe(self, gradients: Iterable[tuple[np.ndarray, np.ndarray]]) -> None:
        """Take in each game's sparse gradient."""
        if self.share == 1:
            return
        for indices, values in gradients:
            places, which = np.unique(indices, return_inverse=True)
            gradient = np.bincount(which, values) * self._units[places]
            self._sum[places] += gradient
            self._squares += float(np.sum(gradient**2))
            self._games += 1
        if self._squares and self._games > 1:
            # Two games' mean product over a game's mean square, less what chance could explain.
            agreement = (float(np.sum(self._sum**2)) / self._squares - _CHANCE) / (self._games - 1)
            # Rounding hides the last bits, in which NumPy's sums can differ between processors.
            self.share = max(self.share, round(min(agreement / _FULL_AGREEMENT, 1.0), 2))

    def held_back(self) -> np.ndarray | None:
        """The part of its step that each weight forgoes, if any does."""
        return self._paced * (1 - self.share) if self.share < 1 else None

    def state(self) -> Arrays:
        totals = np.array([self._squares, self._games, self.share])
        return {"pace.sum": self._sum.copy(), "pace.totals": totals}

    def restore(self, state: Arrays) -> None:
        self._sum = state["pace.sum"].copy()
        self._squares, self._games, self.share = state["pace.totals"].tolist()
