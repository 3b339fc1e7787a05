"""A whole game in one compiled call, with the trace that learners need."""

from dataclasses import dataclass

import numpy as np

from wyb._native.memory import Floats, Struct, Words, advance, call_for_int, load_flag, words
from wyb._native.random import random_below, random_bits
from wyb._native.stopping import raise_if_stopped
from wyb._search.seat import Brain, Seat
from wyb.games import _contract as rules
from wyb.games._position import Position
from wyb.games._states import adjudicated, copy_state
from wyb.kernel import DRAW, ONGOING


@dataclass(frozen=True)
class Trace:
    """A played game. Each array has a row for each ply."""

    outcome: int
    ending: str  # "board", "solved" or "ply limit"
    moves: np.ndarray
    movers: np.ndarray
    scores: np.ndarray  # the searcher's, from the mover's view
    leaves: np.ndarray  # the states that gave those scores
    leaf_views: np.ndarray  # as `Seat.leaf_view`
    explored: np.ndarray  # whether a random move was played in place of the best


class _Playout(Struct):
    first: Seat
    second: Seat
    state: Words
    size: int
    max_plies: int
    adjudicates: bool
    exploration: int  # the chance of a random move, out of 2**31
    generator: Words
    candidates: Words

    plies: int
    moves: Words
    movers: Words
    scores: Floats
    leaves: Words
    leaf_views: Words
    explored: Words


def _play(game: _Playout) -> int:
    """Returns the outcome, which is ONGOING at the ply limit."""
    state = game.state
    while True:
        outcome = adjudicated(state) if game.adjudicates else rules.outcome(state)
        ply = game.plies
        if outcome != ONGOING or ply >= game.max_plies:
            return outcome
        side = rules.side_to_move(state)
        seat = game.first if side == 0 else game.second
        copy_state(state, seat.state, game.size)
        best = move = call_for_int(seat.think, seat.thinker)
        if load_flag(seat.stop):
            return ONGOING
        if random_bits(game.generator) < game.exploration:
            count = rules.candidate_moves(state, game.candidates)
            move = game.candidates[random_below(game.generator, count)]
        game.moves[ply], game.movers[ply], game.explored[ply] = move, side, move != best
        game.scores[ply], game.leaf_views[ply] = seat.score, seat.leaf_view
        copy_state(seat.leaf, advance(game.leaves, ply * game.size), game.size)
        rules.play(state, move)
        game.plies += 1


def play_out(
    position: Position,
    brains: tuple[Brain, Brain],
    max_plies: int,
    adjudicates: bool,
    exploration: float = 0.0,
    seed: int = 0,
) -> Trace:
    """Play on from `position`, on the thread that made the brains. They are listed by side."""
    game, rows = position.game, max(max_plies, 0)
    if any(brain.game is not game for brain in brains):
        raise ValueError("both brains must be for the position's game")
    state = position._words()
    columns = {name: words(rows) for name in ("moves", "movers", "leaf_views", "explored")}
    columns |= {"scores": np.zeros(rows), "leaves": np.empty((rows, game._state_size), np.int64)}
    playout = _Playout(
        first=brains[0].seat,
        second=brains[1].seat,
        state=state,
        size=game._state_size,
        max_plies=rows,
        adjudicates=adjudicates,
        exploration=int(exploration * 2**31),
        generator=np.array([seed], np.int64),
        candidates=words(game._max_moves),
        **columns,
    )
    outcome = game._compile(_play, "the game loop")(playout)
    raise_if_stopped()
    if outcome == ONGOING:
        outcome, ending = DRAW, "ply limit"
    else:
        ending = "solved" if Position(game, state.tolist()).winner is None else "board"
    return Trace(outcome, ending, **{name: each[: playout.plies] for name, each in columns.items()})
