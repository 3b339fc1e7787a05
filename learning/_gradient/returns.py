"""What a position should have been worth, judged by the searches after it and by the result."""

from collections.abc import Sequence

import numpy as np

from wyb._engine import DECIDED

_HORIZONS_IN_A_GAME = 7


def usual_decay(plies: float) -> float:
    """The lambda at which a position looks ahead about a seventh of such a game."""
    return max(0.5, 1 - _HORIZONS_IN_A_GAME / plies)


def values_of(scores: np.ndarray, factors: np.ndarray | float) -> np.ndarray:
    """A searcher's scores, from -1 to 1. A forced result is certain on any scale."""
    return np.tanh(np.where(abs(scores) > DECIDED, scores, scores * factors))


def lambda_returns(
    values: Sequence[float], explored: Sequence[bool], result: float, decay: float
) -> list[float]:
    """What a random move changes is left out, but the surprises after it still count.

    To stop there would keep a long game's result from ever reaching its opening.
    """
    targets, after, surprise = [], result, 0.0
    for value, is_random in zip(reversed(values), reversed(explored), strict=True):
        target = decay * surprise + (value if is_random else after)
        targets.append(min(1.0, max(-1.0, target)))
        after, surprise = value, targets[-1] - value
    return targets[::-1]
