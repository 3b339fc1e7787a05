"""The games that learners learn from."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wyb._agents.agent import Agent, BrainContestant, Contestant
from wyb._arena.openings import Opening, random_opening
from wyb._arena.playing import referee
from wyb._arena.playout import Trace, play_out
from wyb._errors import SettingError
from wyb._search.conventions import DECIDED
from wyb._search.negamax import NodeLog
from wyb._search.searcher import Searcher
from wyb._search.seat import Brain
from wyb._search.settings import Limit, SearchSettings
from wyb._seeds import derive_seed
from wyb._weights.weights import Weights
from wyb.games._game import Game
from wyb.games._position import Position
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


def learning_opening(game: Game, agents: Sequence[Agent], seed: int) -> Opening:
    if all(agent.takes_openings for agent in agents):
        return random_opening(game, seed, for_learning=True)
    return Opening.at(game.start())


def play_traced(play: SelfPlay, number: int, logs: tuple[NodeLog, NodeLog] = _NO_LOGS) -> Trace:
    """The run's game of that number. It depends on nothing else."""
    game, seed = play.weights.game, derive_seed(play.seed, play.purpose, number)
    opening = learning_opening(game, [play.opponent] if play.opponent else [], seed)
    max_plies = game._max_plies - len(opening.moves)
    sides = play.learning_sides(number)
    brains: list[Brain] = [
        Searcher(
            play.weights, side, play.limit, SearchSettings(), derive_seed(seed, side), logs[side]
        )
        for side in sides
    ]
    if play.opponent:
        rival_side = 1 - sides[0]
        with closing(play.opponent.join(rival_side, derive_seed(seed, rival_side))) as rival:
            if not isinstance(rival, BrainContestant):
                return _play_refereed(brains[0], rival, sides[0], opening, max_plies)
            brains.insert(rival_side, rival.brain)
    return play_out(
        opening.position,
        (brains[0], brains[1]),
        max_plies,
        adjudicates=True,
        exploration=play.exploration,
        seed=derive_seed(seed, "exploration"),
    )


class _Recorder(BrainContestant):
    def __init__(self, brain: Brain) -> None:
        super().__init__(brain)
        self.rows: list[tuple[int, float, np.ndarray, int]] = []

    def choose(self, position: Position) -> int:
        move, seat = super().choose(position), self.brain.seat
        self.rows.append((move, seat.score, np.array(seat.leaf), seat.leaf_view))
        return move


def _play_refereed(
    brain: Brain, rival: Contestant, side: int, opening: Opening, max_plies: int
) -> Trace:
    """Against an opponent that is not compiled. The trace has the learner's plies alone."""
    recorder = _Recorder(brain)
    contestants = [recorder, rival] if side == 0 else [rival, recorder]
    played = referee(contestants, brain.game.sides, opening, max_plies)
    if played.forfeit:
        raise SettingError(
            f"the opponent forfeited at ply {played.forfeit.ply} ({played.forfeit.reason}), and "
            "such games teach nothing; try it with `wyb check-agent`"
        )
    moves, scores, leaves, views = ([row[column] for row in recorder.rows] for column in range(4))
    return Trace(
        played.outcome,
        played.ending,
        moves=np.array(moves, np.int64),
        movers=np.full(len(moves), side),
        scores=np.array(scores),
        leaves=np.array(leaves, np.int64).reshape(-1, brain.game._state_size),
        leaf_views=np.array(views, np.int64),
        explored=np.zeros(len(moves), np.int64),
    )


def result_for_first_side(outcome: int) -> float:
    return 0.0 if outcome == DRAW else 1.0 - 2 * outcome


def scaled_scores(scores: np.ndarray, weights: Weights) -> np.ndarray:
    """A searcher's scores over the weights' scale, ready for tanh. Forced results stay huge."""
    assert weights.scale is not None
    return np.where(np.abs(scores) > DECIDED, scores, scores * (weights._unit / weights.scale))
