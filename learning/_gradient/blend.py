"""Targets for a record's positions that blend its searches' scores with its results."""

from collections import defaultdict
from itertools import islice

import numpy as np

from learning._gradient.returns import lambda_returns, usual_decay, values_of
from wyb._engine import DECIDED, PlayedGame, Record, marked_positions, result_for_first_side

_SAMPLE_GAMES = 2000


class Blend:
    """Each agent scores in a unit of its own, so the results must first say what that is worth."""

    def __init__(self, record: Record, decay: float | None) -> None:
        seen: dict[str, list[np.ndarray]] = defaultdict(list)
        for names, played in islice(record.named_games(), _SAMPLE_GAMES):
            if played.scores:
                movers = marked_positions(played.opening.position, played.moves)[1][:-1]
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
        later = lambda_returns(values.tolist(), [False] * len(plies), result, decay)
        blended = np.r_[(1 - decay) * values + decay * later, result]
        return blended[np.searchsorted(plies, np.arange(len(movers)))] * signs


def _factor(scores: np.ndarray, results: np.ndarray) -> float:
    """That by which tanh(factor * score) best predicts the result, or 0 if it says nothing."""
    scores, results = (each[abs(scores) <= DECIDED] for each in (scores, results))
    if not scores.any():
        return 0.0
    factors = np.r_[0, 2.0 ** np.arange(-4, 3.1, 0.25) / np.sqrt(np.mean(scores**2))]
    errors = [np.mean((np.tanh(scores * factor) - results) ** 2) for factor in factors]
    return float(f"{factors[np.argmin(errors)]:.3g}")
