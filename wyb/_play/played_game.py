"""One game, and one pair of games, between two agents."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from wyb._base.seeds import derive_seed
from wyb._compiler.threads import raise_if_stopped
from wyb._play.agent import Agent
from wyb._play.forfeit import Forfeit, Forfeited, refuse_to_learn_from
from wyb._play.openings import Opening, OpeningJudge, level_opening
from wyb._play.playout import play_out
from wyb._rules.position import Position
from wyb._search.seat import CompiledSeat, Seat
from wyb.kernel import DRAW, ONGOING

ENDINGS = ("board", "solved", "repetition", "ply limit", "forfeit")


@dataclass(frozen=True)
class PlayedGame:
    opening: Opening
    moves: tuple[int, ...]  # after the opening's
    outcome: int
    ending: str  # one of ENDINGS
    forfeit: Forfeit | None = None
    scores: Sequence[float] = field(default=(), compare=False)
    """Of each move, if both agents are compiled: the mover's, in its searcher's unit."""

    def half_points(self, side: int) -> int:
        return 1 if self.outcome == DRAW else 2 * (self.outcome == side)


Pair = tuple[PlayedGame, PlayedGame]
"""One opening, played with the first agent as side 0 and then as side 1."""


def play_game(agents: tuple[Agent, Agent], opening: Opening, seed: int) -> PlayedGame:
    """`agents` are listed by side."""
    with ExitStack() as stack:
        seats = []
        for side, agent in enumerate(agents):
            seats.append(agent.join_next(side, derive_seed(seed, side)))
            stack.callback(seats[-1].close)
        first, second = seats
        if isinstance(first, CompiledSeat) and isinstance(second, CompiledSeat):
            adjudicates = all(agent.plays_solved_positions_perfectly for agent in agents)
            trace = play_out(opening, (first, second), adjudicates)
            moves = np.asarray(trace.moves)[: trace.plies].tolist()
            scores = np.asarray(trace.scores)[: trace.plies].tolist()
            return PlayedGame(opening, tuple(moves), trace.outcome, trace.ending, scores=scores)
        return referee(seats, [agent.name for agent in agents], opening)


def referee(
    seats: Sequence[Seat],
    names: Sequence[str],
    opening: Opening,
    max_plies: int | None = None,
) -> PlayedGame:
    """A game played a move at a time. A seat that raises Forfeited forfeits it."""
    position = opening.position
    max_plies = max_plies or position.game.spec.max_plies - len(opening.moves)
    moves: list[int] = []
    told = list(accumulate(opening.moves, Position.after, initial=opening.start))
    try:
        for side in (0, 1):
            seats[side].begin()
            for before, move in zip(told, opening.moves, strict=False):
                seats[side].observe(before, move)
        while position.outcome == ONGOING and len(moves) < max_plies:
            raise_if_stopped()
            side = position.side
            move = seats[side].choose(position)
            moves.append(int(move))
            before, position, side = position, position.after(move), 1 - side
            if position.outcome == ONGOING:
                seats[side].observe(before, move)
            else:
                with suppress(Forfeited):  # the result already stands
                    seats[side].observe(before, move)
    except Forfeited as fault:
        ply = len(opening.moves) + len(moves)
        forfeit = Forfeit(names[side], ply, fault.reason, fault.traceback, str(position))
        return PlayedGame(opening, tuple(moves), 1 - side, "forfeit", forfeit)
    if position.outcome == ONGOING:
        return PlayedGame(opening, tuple(moves), DRAW, "ply limit")
    ending = "repetition" if position.is_repeated else "board"
    return PlayedGame(opening, tuple(moves), position.outcome, ending)


def play_pair(agents: tuple[Agent, Agent], deal: tuple[Opening, int]) -> Pair:
    opening, seed = deal
    first, second = agents
    return (
        play_game((first, second), opening, derive_seed(seed, "game", 0)),
        play_game((second, first), opening, derive_seed(seed, "game", 1)),
    )


def play_level_pair(
    agents: tuple[Agent, Agent], judge: OpeningJudge, seed: int, given: Opening | None = None
) -> int:
    """For learning: the first agent's half points. A decided opening would teach nothing."""
    dealt = all(agent.takes_openings for agent in agents)
    opening = given or (level_opening(judge, seed) if dealt else Opening.at(agents[0].game.start()))
    pair = play_pair(agents, (opening, seed))
    refuse_to_learn_from(pair[0].forfeit or pair[1].forfeit)
    return pair_half_points(pair)


def pair_half_points(pair: Pair) -> int:
    """The first agent's result over the pair, from 0 to 4: its bin in the pentanomial."""
    return pair[0].half_points(0) + pair[1].half_points(1)
