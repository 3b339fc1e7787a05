"""Targets for a record's positions that blend its searches' scores with its results."""

from collections import defaultdict
from itertools import islice

import numpy as np

from learning._gradient.recipe import usual_decay
from learning._gradient.returns import lambda_returns, values_of
from wyb._engine import DECIDED, PlayedGame, Record, marks_of, replay, result_for_first_side

_SAMPLE_GAMES, _SAMPLE_ROWS = 2000, 100_000
_RESULTS_SHARE = 0.5


class Blend:
    """Each agent scores in a unit of its own, so the results must first say what that is worth."""

    def __init__(self, record: Record, decay: float | None) -> None:
        seen: dict[str, list[np.ndarray]] = defaultdict(list)
        for names, played in islice(record.named_games(), _SAMPLE_GAMES):
            if played.scores:
                start = played.opening.position
                movers = marks_of(start.game, replay(start, played.moves))[0][:-1]
                results = result_for_first_side(played.outcome) * (1 - 2 * movers)
                for side, name in enumerate(names):
                    seen[name].append(np.array([played.scores, results])[:, movers == side])
        self._factors = {name: _factor(*np.hstack(parts)) for name, parts in seen.items()}
        self._decay = decay

    def targets(self, names: tuple[str, str], played: PlayedGame, movers: np.ndarray) -> np.ndarray:
        """For the mover of each state, the last included. A ply with no score takes the next's."""
        result, signs = result_for_first_side(played.outcome), 1 - 2 * movers
        factors = np.array([self._factors.get(name, 0.0) for name in names])[movers[:-1]]
        plies = np.flatnonzero(factors) if played.scores else np.zeros(0, int)
        scores = np.array(played.scores)[plies] * signs[plies]
        values = values_of(scores, factors[plies])
        decay = usual_decay(len(movers)) if self._decay is None else self._decay
        later = lambda_returns(values, [False] * len(plies), result, decay)
        targets = np.r_[(1 - decay) * values + decay * later, result]
        return targets[np.searchsorted(plies, np.arange(len(movers)))] * signs


def blended(
    results: np.ndarray, scores: np.ndarray, signs: np.ndarray, share: float | None
) -> np.ndarray:
    """Targets for labelled positions, with this `share` of each result and the rest its score.

    The results tell the scores' unit, and whether they are the mover's or the first side's.
    """
    some = np.flatnonzero(np.isfinite(scores))
    if share == 1 or not len(some := some[:: 1 + len(some) // _SAMPLE_ROWS]):
        return results
    scores = scores / (np.median(abs(scores[some])) or 1.0)
    scores = max(scores, scores * signs, key=lambda view: np.tanh(view[some]) @ results[some])
    if not (factor := _factor(scores[some].clip(-20, 20), results[some])):
        return results
    share, values = _RESULTS_SHARE if share is None else share, np.tanh(scores * factor)
    return np.where(np.isnan(scores), results, share * results + (1 - share) * values)


def _factor(scores: np.ndarray, results: np.ndarray) -> float:
    """That by which tanh(factor * score) best predicts the result, or 0 if it says nothing."""
    scores, results = (each[abs(scores) <= DECIDED] for each in (scores, results))
    if not scores.any():
        return 0.0
    factors = np.r_[0, 2.0 ** np.arange(-4, 3.1, 0.25) / np.sqrt(np.mean(scores**2))]
    errors = [np.mean((np.tanh(scores * factor) - results) ** 2) for factor in factors]
    return float(f"{factors[np.argmin(errors)]:.3g}")
