"""A whole game in one compiled call, with the trace that learners need."""

from typing import Any

import numpy as np

from wyb._compiler.libraries import Kernel
from wyb._compiler.memory import Floats, Struct, Words, words
from wyb._compiler.primitives import advance, call_for_int
from wyb._compiler.threads import per_thread
from wyb._play.openings import Opening
from wyb._rules import calls as rules
from wyb._rules.builds import widening
from wyb._rules.calls import NativeGame, copy_state
from wyb._rules.game import Game
from wyb._rules.history import adjudicated, note
from wyb._rules.mixing import random_below, random_bits
from wyb._search.seat import CompiledSeat
from wyb._search.turn import Turn
from wyb.kernel import DRAW, ONGOING


class Trace(Struct):
    """A played game. The first `plies` rows of each array are in use."""

    outcome: int
    adjudicated: bool  # whether it ended with a solved position
    cut_off: bool  # whether it was drawn at the ply limit
    repeated: bool  # or by repetition
    plies: int
    states: Words  # before each move
    moves: Words
    movers: Words
    scores: Floats  # the searcher's, from the mover's view
    leaves: Words  # the states that gave those scores
    leaf_views: Words  # as `Turn.leaf_view`
    explored: Words  # whether a random move was played in place of the best
    next: "Trace"  # in a series

    @property
    def ending(self) -> str:
        if self.repeated:
            return "repetition"
        return "ply limit" if self.cut_off else "solved" if self.adjudicated else "board"


def result_for_first_side(outcome: int) -> float:
    return 0.0 if outcome == DRAW else 1.0 - 2 * outcome


def new_trace(game: Game) -> Trace:
    rows = game.spec.max_plies
    columns = {name: words(rows) for name in ("moves", "movers", "leaf_views", "explored")}
    states, leaves = words(2, rows, game.state_size)
    return Trace(states=states, scores=np.zeros(rows), leaves=leaves, **columns)


class Playout(Struct):
    first: Turn
    second: Turn
    state: Words
    opening: Words  # moves to make first, which the trace leaves out
    opening_plies: int
    game: NativeGame
    generator: Words
    candidates: Words


def _note(playout: Playout) -> bool:
    note(playout.game, playout.first.history, playout.state)
    return note(playout.game, playout.second.history, playout.state)


def _play(
    playout: Playout, trace: Trace, max_plies: int, adjudicates: bool, exploration: float, seed: int
) -> int:
    """Fills the trace, and returns its length."""
    game, state = playout.game, playout.state
    playout.generator[0], trace.plies = seed, 0
    for ply in range(playout.opening_plies):
        _note(playout)
        rules.play(game, state, playout.opening[ply])
    while True:
        outcome, ply = rules.outcome(game, state), trace.plies
        trace.repeated = _note(playout) and outcome == ONGOING
        if adjudicates and not trace.repeated and ply < max_plies:
            outcome = adjudicated(game, playout.first.history, state, max_plies - ply)
        if outcome != ONGOING or trace.repeated or ply >= max_plies:
            break
        side = rules.side_to_move(game, state)
        turn = playout.first if side == 0 else playout.second
        copy_state(game, state, turn.state)
        turn.plies_left = max_plies - ply
        best = move = call_for_int(turn.think, turn.thinker)
        if random_bits(playout.generator) < int(exploration * 2**31):
            count = rules.candidate_moves(game, state, playout.candidates)
            move = playout.candidates[random_below(playout.generator, count)]
        trace.moves[ply], trace.movers[ply], trace.explored[ply] = move, side, move != best
        trace.scores[ply], trace.leaf_views[ply] = turn.score, turn.leaf_view
        copy_state(game, state, advance(trace.states, ply * game.size))
        copy_state(game, turn.leaf, advance(trace.leaves, ply * game.size))
        rules.play(game, state, move)
        trace.plies += 1
    trace.cut_off = outcome == ONGOING and not trace.repeated
    trace.adjudicated = outcome != rules.outcome(game, state)
    trace.outcome = DRAW if outcome == ONGOING else outcome
    return trace.plies


def game_loop(game: Game) -> Kernel:
    return game.compile(_play, "the game loop")


def new_playout(game: Game) -> Playout:
    return Playout(game=game.native, generator=words(1), candidates=words(game.spec.max_moves))


@per_thread
def _spares(game: Game) -> tuple[Playout, Trace]:
    return new_playout(game), new_trace(game)


def play_out(
    opening: Opening,
    seats: tuple[CompiledSeat, CompiledSeat],
    adjudicates: bool,
    exploration: float = 0.0,
    seed: int = 0,
) -> Trace:
    """Play on the thread that made the seats, which are listed by side.

    That thread's next game overwrites the trace.
    """
    game, (first, second) = opening.position.game, seats
    if first.game is not game or second.game is not game:
        raise ValueError("both seats must be for the opening's game")
    playout: Any
    playout, trace = _spares(game)
    playout.first, playout.second = first.turn, second.turn
    max_plies = game.spec.max_plies - len(opening.moves)

    def play() -> None:
        playout.state = opening.position.words()
        for seat in seats:
            seat.link()
            seat.recall(opening.position.past)
        game_loop(game)(playout, trace, max_plies, adjudicates, exploration, seed)

    widening(play, first.restart, second.restart)
    return trace
