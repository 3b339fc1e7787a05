"""The time manager: spreading a clock over a game's moves. All times are in seconds."""

from __future__ import annotations

_KEPT_BACK = 0.1  # of what is left, for the work around each search
_OVERRUN = 3.0  # how far past its share a move may go to finish an iteration
_LAG = 0.01  # what pipes and a busy scheduler may add to a move that another program times
_MOVES_WITH_LAG = 100


def even_share(moves_made: int, usual_moves: int) -> float:
    """Of what is left, for a side that usually makes so many moves. This game may go on longer."""
    return 1 / max(usual_moves - moves_made, max(usual_moves, moves_made) / 3, 2)


def less_lag(clock_left: float, increment: float, most_moves_left: int) -> float:
    """What may be spent of a clock that another program keeps."""
    lag = max(_LAG - increment, 0.0) * min(most_moves_left, _MOVES_WITH_LAG)
    return max(clock_left - lag - 3 * _LAG, clock_left / 10, 0.0)


def move_less_lag(move_time: float) -> float:
    """What may be spent of a move that another program times."""
    return max(move_time - _LAG / 2, 0.8 * move_time)


def time_target(clock_left: float, share: float, increment: float = 0.0) -> float:
    """What this move should take on average. The `increment` comes only after it."""
    left = max(clock_left, 0.0)
    return (1 - _KEPT_BACK) * (share * left + (1 - share) * min(increment, left / 3))


def time_limit(clock_left: float, share: float, increment: float = 0.0) -> float:
    """When the search is cut off."""
    return min(_OVERRUN * time_target(clock_left, share, increment), max(clock_left, 0.0) / 3)


def worth_deepening(elapsed: float, two_iterations_ago: float, target: float, limit: float) -> bool:
    """Whether one more iteration should finish in time.

    Alpha-beta's cost grows unevenly from odd to even depths, so growth is judged over two.
    """
    growth = (elapsed / two_iterations_ago) ** 0.5 if two_iterations_ago > 0 else 4.0
    predicted = elapsed * min(max(growth, 1.5), 10.0)
    return elapsed < target and predicted < min(2 * target, limit)
