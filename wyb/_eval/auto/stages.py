"""Where the rules change by the clock, as from placing to moving, so that patterns change worth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wyb._eval.auto.layout import MAX_STAGES, Field

_SHORTEST = 8  # plies in a stage
_CERTAINTY = 4.5  # standard deviations


def staged(clock: Field, readings: np.ndarray, boards: Sequence[np.ndarray]) -> Field:
    """`boards` has each random game's cells, ply by ply, and `readings` the clock's values."""
    plies = _turning_points(boards)[: MAX_STAGES - 1]
    return replace(clock, stages=tuple(sorted({int(readings[ply + 1]) for ply in plies} - {0})))


def _turning_points(boards: Sequence[np.ndarray]) -> list[int]:
    """There, most games change more cells than at the same side's last move, or most fewer."""
    trends = np.full((len(boards), max(map(len, boards))), np.nan)
    for trend, cells in zip(trends, boards, strict=True):
        changed = (cells[1:] != cells[:-1]).sum(axis=1)
        trend[2 : len(changed)] = np.sign(changed[2:] - changed[:-2])
    lead, games = np.abs(np.nansum(trends, axis=0)), np.isfinite(trends).sum(axis=0)
    plies = [0]
    for ply in np.flatnonzero((lead > 0.6 * games) & (lead > _CERTAINTY * np.sqrt(games))).tolist():
        if ply >= plies[-1] + _SHORTEST:
            plies.append(ply)
    return plies[1:]
