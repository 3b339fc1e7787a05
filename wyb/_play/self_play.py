"""The games that learners learn from."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from wyb._errors import SettingError
from wyb._eval.weights import Weights
from wyb._native.reuse import per_thread
from wyb._play.agent import Agent, BrainContestant, Contestant
from wyb._play.openings import Opening, random_opening
from wyb._play.playing import referee
from wyb._play.playout import Trace, new_trace, play_out
from wyb._play.series import MAX_GAMES, Series
from wyb._rules.position import Position
from wyb._search.conventions import DECIDED
from wyb._search.negamax import NodeLog
from wyb._search.searcher import NO_LOG, recycled_searcher
from wyb._search.seat import Brain
from wyb._search.settings import Limit, SearchSettings
from wyb._seeds import derive_seed
from wyb.kernel import DRAW

Logs = tuple[NodeLog, NodeLog]
_NO_LOGS = NO_LOG, NO_LOG
_series_for = per_thread(Series)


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


def play_traced(play: SelfPlay, numbers: Sequence[int], logs: Logs = _NO_LOGS) -> Iterator[Trace]:
    """The run's games of those numbers, each of which depends on nothing else.

    A trace lasts until the next is asked for.
    """
    seeds = [derive_seed(play.seed, play.purpose, number) for number in numbers]
    if play.opponent:
        for number, seed in zip(numbers, seeds, strict=True):
            yield _play_opponent(play, play.opponent, number, seed, logs)
        return
    series = _series_for(play.weights._space, play.limit)
    for first in range(0, len(seeds), MAX_GAMES):
        yield from series.play(
            play.weights, seeds[first : first + MAX_GAMES], play.exploration, logs
        )


def _play_opponent(play: SelfPlay, opponent: Agent, number: int, seed: int, logs: Logs) -> Trace:
    (side,) = play.learning_sides(number)
    game = play.weights.game
    dealt = opponent.takes_openings
    opening = random_opening(game, seed, for_learning=True) if dealt else Opening.at(game.start())
    own_seed, rival_seed = derive_seed(seed, side), derive_seed(seed, 1 - side)
    own = recycled_searcher(play.weights, side, play.limit, SearchSettings(), own_seed, logs[side])
    with closing(opponent.join_next(1 - side, rival_seed)) as rival:
        if not isinstance(rival, BrainContestant):
            return _play_refereed(own, rival, side, opening)
        brains = (own, rival.brain) if side == 0 else (rival.brain, own)
        return play_out(opening, brains, True, play.exploration, derive_seed(seed, "exploration"))


class _Recorder(BrainContestant):
    def __init__(self, brain: Brain) -> None:
        super().__init__(brain)
        self.trace = new_trace(brain.game)

    def choose(self, position: Position) -> int:
        move, seat, trace = super().choose(position), self.brain.seat, self.trace
        row = trace.plies
        trace.moves[row], trace.movers[row], trace.scores[row] = move, position._side, seat.score
        np.asarray(trace.leaves)[row], trace.leaf_views[row] = seat.leaf, seat.leaf_view
        trace.plies += 1
        return move


def _play_refereed(brain: Brain, rival: Contestant, side: int, opening: Opening) -> Trace:
    """Against an opponent that is not compiled. The trace has the learner's plies alone."""
    recorder = _Recorder(brain)
    contestants = [recorder, rival] if side == 0 else [rival, recorder]
    played = referee(contestants, brain.game.sides, opening)
    if played.forfeit:
        raise SettingError(
            f"the opponent forfeited at ply {played.forfeit.ply} ({played.forfeit.reason}), and "
            "such games teach nothing; try it with `wyb check-agent`"
        )
    recorder.trace.outcome = played.outcome
    return recorder.trace


def result_for_first_side(outcome: int) -> float:
    return 0.0 if outcome == DRAW else 1.0 - 2 * outcome


def score_factor(weights: Weights) -> float:
    """From a searcher's units to the weights' scale."""
    assert weights.scale is not None
    return weights._unit / weights.scale


def scaled_scores(scores: np.ndarray, weights: Weights) -> np.ndarray:
    """A searcher's scores over the weights' scale, ready for tanh. Forced results stay huge."""
    return np.where(np.abs(scores) > DECIDED, scores, scores * score_factor(weights))
