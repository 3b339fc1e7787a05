"""What a position should have been worth, judged by the searches after it and by the result."""

from collections.abc import Sequence

import numpy as np

from wyb._engine import DECIDED, Trace, Weights, result_for_first_side

_HORIZONS_IN_A_GAME = 7


def usual_decay(plies: float) -> float:
    """The lambda at which a position looks ahead about a seventh of such a game."""
    return max(0.5, 1 - _HORIZONS_IN_A_GAME / plies)


def score_factor(weights: Weights) -> float:
    """From a searcher's units to the weights' scale."""
    assert weights.scale is not None
    return weights.model.unit / weights.scale


def values_of(scores: np.ndarray, factors: np.ndarray | float) -> np.ndarray:
    """A searcher's scores, from -1 to 1. A forced result is certain on any scale."""
    return np.tanh(np.where(abs(scores) > DECIDED, scores, scores * factors))


def lambda_returns(
    values: Sequence[float], explored: Sequence[bool], result: float, decay: float
) -> np.ndarray:
    """What a random move changes is left out, but the surprises after it still count.

    To stop there would keep a long game's result from ever reaching its opening.
    """
    targets, after, surprise = [], result, 0.0
    for value, is_random in zip(reversed(values), reversed(explored), strict=True):
        target = decay * surprise + (value if is_random else after)
        target = -1.0 if target < -1.0 else 1.0 if target > 1.0 else target
        targets.append(target)
        after, surprise = value, target - value
    return np.array(targets[::-1])


def searches_of(
    trace: Trace, weights: Weights, sides: tuple[int, ...], decay: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The plies at which `sides` searched, with their values and returns for the first side."""
    movers, explored = (np.asarray(each)[: trace.plies] for each in (trace.movers, trace.explored))
    plies = np.flatnonzero((movers == sides[0]) | (movers == sides[-1]))
    scores = np.asarray(trace.scores)[plies] * (1 - 2 * movers[plies])
    values = values_of(scores, score_factor(weights))
    cuts, result = np.logical_or.reduceat(explored, plies), result_for_first_side(trace.outcome)
    return plies, values, lambda_returns(values.tolist(), cuts.tolist(), result, decay)
