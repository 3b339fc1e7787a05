"""The games that learners learn from."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wyb._base.seeds import derive_seed
from wyb._compiler.threads import per_thread
from wyb._eval.weights import Weights
from wyb._play.agent import Agent, tuning_of
from wyb._play.forfeit import refuse_to_learn_from
from wyb._play.openings import Opening, plies_skipped, random_opening
from wyb._play.played_game import referee
from wyb._play.playout import Trace, new_trace, play_out
from wyb._play.series import SERIES_LENGTH, Series
from wyb._rules.position import Position
from wyb._search.nodes import NodeLog
from wyb._search.searcher import NO_LOG, recycled_searcher
from wyb._search.seat import CompiledSeat, Seat
from wyb._search.settings import Limit, SearchSettings

_LOGGED_WORDS = 1 << 20  # for each side of a game; later nodes are left out
_series_for = per_thread(Series)


class SearchedNodes(NamedTuple):
    """The bounds that one side's searches proved at quiet nodes, each from the side in `views`."""

    side: int
    states: np.ndarray
    views: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


@dataclass(frozen=True)
class SelfPlay:
    """All that a worker needs to play any game of a step. Each depends on its number alone."""

    weights: Weights
    limit: Limit
    exploration: float
    seed: int
    purpose: str = "self-play"
    opponent: Agent | None = None
    search: SearchSettings = field(default_factory=SearchSettings)
    openings: Mapping[int, Opening] = field(default_factory=dict)
    """The user's own, by the games' numbers. Other games are dealt theirs."""

    def prepare(self) -> None:
        """Compile on the caller's thread."""
        Series(self.weights.inputs, self.limit, self.search)

    def learning_sides(self, number: int) -> tuple[int, ...]:
        """Against an opponent, the learner takes each side in turn."""
        return (0, 1) if self.opponent is None else (number % 2,)

    def series(
        self, numbers: Sequence[int], logs: Sequence[NodeLog] = (NO_LOG, NO_LOG)
    ) -> Iterator[tuple[int, list[Trace]]]:
        """A few games at a time, after the first one's number. They last until the next few."""
        seeds = [derive_seed(self.seed, self.purpose, number) for number in numbers]
        if self.opponent:
            for number, seed in zip(numbers, seeds, strict=True):
                yield number, [self._against(self.opponent, number, seed, logs[number % 2])]
            return
        model, tuning = self.weights.model, tuning_of(self.weights)
        series = _series_for(model.inputs, self.limit, self.search)
        games = list(zip(seeds, map(self.openings.get, numbers), strict=True))
        for first in range(0, len(games), SERIES_LENGTH):
            some = games[first : first + SERIES_LENGTH]
            yield numbers[first], series.play(model, some, self.exploration, logs, tuning)

    def traces(self, numbers: Sequence[int]) -> Iterator[Trace]:
        return (trace for _, traces in self.series(numbers) for trace in traces)

    def searched_nodes(self, number: int) -> Iterator[SearchedNodes]:
        """Play one game, and give each learning side's nodes. They last until the next game."""
        logs = _logs(self.weights.game.state_size)
        next(self.series([number], logs))
        for side in self.learning_sides(number):
            log = logs[side]
            columns = log.states, log.views, log.lower, log.upper
            yield SearchedNodes(side, *(np.asarray(each)[: log.count] for each in columns))

    def _against(self, opponent: Agent, number: int, seed: int, log: NodeLog) -> Trace:
        model, game, side = self.weights.model, self.weights.game, number % 2
        opening = self.openings.get(number) or Opening.at(game.start())
        if opponent.takes_openings and number not in self.openings:
            opening = random_opening(game, seed, True, -plies_skipped(game, seed))
        own_seed, rival_seed = derive_seed(seed, side), derive_seed(seed, 1 - side)
        own = recycled_searcher(
            model, side, self.limit, self.search, own_seed, log, tuning_of(self.weights)
        )
        with closing(opponent.join_next(1 - side, rival_seed)) as rival:
            if not isinstance(rival, CompiledSeat):
                return _play_refereed(own, rival, opponent.name, side, opening)
            seats = (own, rival) if side == 0 else (rival, own)
            return play_out(
                opening, seats, True, self.exploration, derive_seed(seed, "exploration")
            )


@per_thread
def _logs(state_size: int) -> list[NodeLog]:
    capacity = _LOGGED_WORDS // (state_size + 3)
    return [
        NodeLog(
            states=np.empty((capacity, state_size), np.int64),
            views=np.empty(capacity, np.int64),
            lower=np.empty(capacity),
            upper=np.empty(capacity),
            capacity=capacity,
        )
        for _ in range(2)
    ]


class _Tracer(Seat):
    def __init__(self, seat: CompiledSeat) -> None:
        self._seat, self.trace = seat, new_trace(seat.game)

    def choose(self, position: Position) -> int:
        move, turn, trace = self._seat.choose(position), self._seat.turn, self.trace
        row = trace.plies
        np.asarray(trace.states)[row] = position.words()
        trace.moves[row], trace.movers[row], trace.scores[row] = move, position.side, turn.score
        np.asarray(trace.leaves)[row], trace.leaf_views[row] = turn.leaf, turn.leaf_view
        trace.plies += 1
        return move


def _play_refereed(own: CompiledSeat, rival: Seat, name: str, side: int, opening: Opening) -> Trace:
    """Against an opponent that is not compiled. The trace has the learner's plies alone."""
    tracer = _Tracer(own)
    played = referee([tracer, rival] if side == 0 else [rival, tracer], (name, name), opening)
    refuse_to_learn_from(played.forfeit)
    tracer.trace.outcome = played.outcome
    return tracer.trace
