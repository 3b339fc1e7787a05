"""A whole game in one compiled call, with the trace that learners need."""

from typing import Any

import numpy as np

from wyb._native.compiler import Kernel
from wyb._native.memory import Floats, Struct, Words, advance, call_for_int, load_flag, words
from wyb._native.random import random_below, random_bits
from wyb._native.reuse import per_thread
from wyb._native.stopping import raise_if_stopped
from wyb._play.openings import Opening
from wyb._rules import contract as rules
from wyb._rules.game import Game
from wyb._rules.states import adjudicated, copy_state
from wyb._search.seat import Brain, Seat
from wyb.kernel import DRAW, ONGOING


class Trace(Struct):
    """A played game. The first `plies` rows of each array are in use."""

    outcome: int
    adjudicated: bool  # whether it ended with a solved position
    cut_off: bool  # whether it was drawn at the ply limit
    plies: int
    moves: Words
    movers: Words
    scores: Floats  # the searcher's, from the mover's view
    leaves: Words  # the states that gave those scores
    leaf_views: Words  # as `Seat.leaf_view`
    explored: Words  # whether a random move was played in place of the best

    @property
    def ending(self) -> str:
        return "ply limit" if self.cut_off else "solved" if self.adjudicated else "board"


def new_trace(game: Game) -> Trace:
    rows = game._max_plies
    columns = {name: words(rows) for name in ("moves", "movers", "leaf_views", "explored")}
    return Trace(scores=np.zeros(rows), leaves=words(rows, game._state_size), **columns)


class Playout(Struct):
    first: Seat
    second: Seat
    state: Words
    size: int
    generator: Words
    candidates: Words


def _play(
    game: Playout, trace: Trace, max_plies: int, adjudicates: bool, exploration: float, seed: int
) -> int:
    """Fills the trace, and returns its length."""
    state = game.state
    game.generator[0], trace.plies = seed, 0
    while True:
        outcome = adjudicated(state) if adjudicates else rules.outcome(state)
        ply = trace.plies
        if outcome != ONGOING or ply >= max_plies:
            break
        side = rules.side_to_move(state)
        seat = game.first if side == 0 else game.second
        copy_state(state, seat.state, game.size)
        best = move = call_for_int(seat.think, seat.thinker)
        if load_flag(seat.stop):
            break
        if random_bits(game.generator) < int(exploration * 2**31):
            count = rules.candidate_moves(state, game.candidates)
            move = game.candidates[random_below(game.generator, count)]
        trace.moves[ply], trace.movers[ply], trace.explored[ply] = move, side, move != best
        trace.scores[ply], trace.leaf_views[ply] = seat.score, seat.leaf_view
        copy_state(seat.leaf, advance(trace.leaves, ply * game.size), game.size)
        rules.play(state, move)
        trace.plies += 1
    trace.cut_off, trace.adjudicated = outcome == ONGOING, outcome != rules.outcome(state)
    trace.outcome = DRAW if outcome == ONGOING else outcome
    return trace.plies


def game_loop(game: Game) -> Kernel:
    return game._compile(_play, "the game loop")


def new_playout(game: Game) -> Playout:
    return Playout(size=game._state_size, generator=words(1), candidates=words(game._max_moves))


@per_thread
def _spares(game: Game) -> tuple[Playout, Trace]:
    return new_playout(game), new_trace(game)


def play_out(
    opening: Opening,
    brains: tuple[Brain, Brain],
    adjudicates: bool,
    exploration: float = 0.0,
    seed: int = 0,
) -> Trace:
    """Play on the thread that made the brains, which are listed by side.

    That thread's next game overwrites the trace.
    """
    game, (first, second) = opening.position.game, brains
    if first.game is not game or second.game is not game:
        raise ValueError("both brains must be for the opening's game")
    playout: Any
    playout, trace = _spares(game)
    playout.first, playout.second = first.seat, second.seat
    playout.state = opening.position._words()
    max_plies = game._max_plies - len(opening.moves)
    game_loop(game)(playout, trace, max_plies, adjudicates, exploration, seed)
    raise_if_stopped()
    return trace
