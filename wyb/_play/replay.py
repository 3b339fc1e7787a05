"""Replaying stored moves at native speed, playing none that the rules have not offered."""

from collections.abc import Sequence

import numpy as np

from wyb._base.errors import IllegalAction
from wyb._compiler.memory import Struct, Words, words
from wyb._compiler.primitives import advance
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb.kernel import ONGOING, UNSOLVED


class _Replay(Struct):
    states: Words
    game: NativeGame
    moves: Words
    legal: Words


def _replay(replay: _Replay, plies: int) -> int:
    """How many of the moves were legal."""
    for ply in range(plies):
        state = advance(replay.states, ply * replay.game.size)
        if rules.outcome(replay.game, state) != ONGOING:
            return ply
        for place in range(rules.generate_moves(replay.game, state, replay.legal)):
            if replay.legal[place] == replay.moves[ply]:
                break
        else:
            return ply
        rules.make_move(replay.game, state, replay.moves[ply], advance(state, replay.game.size))
    return plies


def _mark_quiet(replay: _Replay, count: int) -> None:
    """Put each state's mover in `moves`, plus 2 if it is open, and 2 more if it is also quiet."""
    game = replay.game
    for row in range(count):
        state = advance(replay.states, row * game.size)
        is_live = rules.outcome(game, state) == ONGOING
        is_open = is_live and rules.exact_result(game, state) == UNSOLVED
        quiet = is_open and rules.noisy_moves(game, state, replay.legal) == 0
        replay.moves[row] = (
            2 * is_open + 2 * quiet + (rules.side_to_move(game, state) if is_live else 0)
        )


def marks_of(game: Game, states: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each state's mover, whether it is still open, and whether it also has no noisy move."""
    marks = words(len(states))
    job = _Replay(game=game.native, states=states, moves=marks, legal=words(game.spec.max_moves))
    game.compile(_mark_quiet, "the test for quiet")(job, len(states))
    return marks & 1, marks >= 2, marks >= 4


def replay(start: Position, moves: Sequence[int]) -> np.ndarray:
    """A row for each state: `start`, and then the state after each move."""
    game = start.game
    states = np.empty((len(moves) + 1, game.state_size), np.int64)
    states[0] = start.words()
    job = _Replay(
        states=states,
        game=game.native,
        moves=np.array([*moves, 0], np.int64),
        legal=words(game.spec.max_moves),
    )
    played = game.compile(_replay, "replays")(job, len(moves))
    if played < len(moves):
        raise IllegalAction(f"move {moves[played]}, at ply {played}, is not legal")
    return states
