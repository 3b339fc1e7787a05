"""Spreading a whole game's clock over its moves."""

from __future__ import annotations

_KEPT_BACK = 0.1  # of what is left, for the work around each search
_OVERRUN = 3.0  # how far past its share a move may go to finish an iteration


def even_share(moves_made: int, usual_moves: int) -> float:
    """Of what is left, for a side that usually makes so many moves. This game may go on longer."""
    return 1 / max(usual_moves - moves_made, max(usual_moves, moves_made) / 3, 2)


def time_target(clock_left: float, share: float) -> float:
    """The seconds that this move should take on average."""
    return max(clock_left, 0.0) * (1 - _KEPT_BACK) * share


def time_limit(clock_left: float, share: float) -> float:
    """The seconds after which the search is cut off."""
    return min(_OVERRUN * time_target(clock_left, share), max(clock_left, 0.0) / 3)


def worth_deepening(elapsed: float, two_iterations_ago: float, target: float, limit: float) -> bool:
    """Whether one more iteration should finish in time.

    Alpha-beta's cost grows unevenly from odd to even depths, so growth is judged over two.
    """
    growth = (elapsed / two_iterations_ago) ** 0.5 if two_iterations_ago > 0 else 4.0
    predicted = elapsed * min(max(growth, 1.5), 10.0)
    return elapsed < target and predicted < min(2 * target, limit)
