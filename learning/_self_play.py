"""The games that learners learn from."""

from dataclasses import dataclass

import numpy as np

from wyb._agents.agent import Agent, BrainContestant
from wyb._arena.openings import random_opening
from wyb._arena.playout import Trace, play_out
from wyb._search.conventions import DECIDED
from wyb._search.negamax import NodeLog
from wyb._search.searcher import Searcher
from wyb._search.seat import Brain
from wyb._search.settings import Limit, SearchSettings
from wyb._seeds import derive_seed
from wyb._weights.weights import Weights
from wyb.kernel import DRAW

_NO_LOGS = (NodeLog(), NodeLog())


@dataclass(frozen=True)
class SelfPlay:
    """All that a worker needs to play any game of a step."""

    weights: Weights
    limit: Limit
    exploration: float
    seed: int
    purpose: str = "self-play"
    opponent: Agent | None = None

    def learning_sides(self, number: int) -> tuple[int, ...]:
        """Against an opponent, the learner takes each side in turn."""
        return (0, 1) if self.opponent is None else (number % 2,)


def play_traced(play: SelfPlay, number: int, logs: tuple[NodeLog, NodeLog] = _NO_LOGS) -> Trace:
    """The run's game of that number. It depends on nothing else."""
    game, seed = play.weights.game, derive_seed(play.seed, play.purpose, number)
    opening = random_opening(game, seed, for_learning=True)
    brains: list[Brain] = []
    for side in (0, 1):
        own_seed = derive_seed(seed, side)
        if play.opponent is None or side in play.learning_sides(number):
            settings = SearchSettings()
            brains.append(Searcher(play.weights, side, play.limit, settings, own_seed, logs[side]))
        else:
            contestant = play.opponent.join(side, own_seed)
            assert isinstance(contestant, BrainContestant)
            brains.append(contestant.brain)
    return play_out(
        opening.position,
        (brains[0], brains[1]),
        game._max_plies - len(opening.moves),
        adjudicates=True,
        exploration=play.exploration,
        seed=derive_seed(seed, "exploration"),
    )


def result_for_first_side(outcome: int) -> float:
    return 0.0 if outcome == DRAW else 1.0 - 2 * outcome


def scaled_scores(scores: np.ndarray, weights: Weights) -> np.ndarray:
    """A searcher's scores over the weights' scale, ready for tanh. Forced results stay huge."""
    assert weights.scale is not None
    return np.where(np.abs(scores) > DECIDED, scores, scores * (weights._unit / weights.scale))
