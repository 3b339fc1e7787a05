"""Replaying stored moves at native speed, playing none that the rules have not offered."""

from collections.abc import Sequence

import numpy as np

from wyb._base.errors import IllegalAction
from wyb._compiler.memory import Words, words
from wyb._compiler.primitives import advance
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb.kernel import ONGOING, UNSOLVED


def _replay(game: NativeGame, states: Words, moves: Words, legal: Words, plies: int) -> int:
    """How many of the moves were legal."""
    for ply in range(plies):
        state = advance(states, ply * game.size)
        if rules.outcome(game, state) != ONGOING:
            return ply
        for place in range(rules.generate_moves(game, state, legal)):
            if legal[place] == moves[ply]:
                break
        else:
            return ply
        rules.make_move(game, state, moves[ply], advance(state, game.size))
    return plies


def _mark_quiet(game: NativeGame, states: Words, marks: Words, noisy: Words, count: int) -> None:
    """Each mark is the state's mover, plus 2 if it is open, and 2 more if it is also quiet."""
    for row in range(count):
        state = advance(states, row * game.size)
        is_live = rules.outcome(game, state) == ONGOING
        is_open = is_live and rules.exact_result(game, state) == UNSOLVED
        quiet = is_open and rules.noisy_moves(game, state, noisy) == 0
        marks[row] = 2 * is_open + 2 * quiet + (rules.side_to_move(game, state) if is_live else 0)


def marks_of(game: Game, states: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each state's mover, whether it is still open, and whether it also has no noisy move."""
    marks, noisy = words(len(states)), words(game.spec.max_moves)
    game.compile(_mark_quiet, "the test for quiet")(game.native, states, marks, noisy, len(states))
    return marks & 1, marks >= 2, marks >= 4


def replay(start: Position, moves: Sequence[int]) -> np.ndarray:
    """A row for each state: `start`, and then the state after each move."""
    game, legal = start.game, words(start.game.spec.max_moves)
    states, given = words(len(moves) + 1, game.state_size), np.array(moves, np.int64)
    states[0] = start.words()
    played = game.compile(_replay, "replays")(game.native, states, given, legal, len(moves))
    if played < len(moves):
        raise IllegalAction(f"move {moves[played]}, at ply {played}, is not legal")
    return states
