"""Replaying stored moves at native speed, playing none that the rules have not offered."""

from collections.abc import Sequence

import numpy as np

from wyb._errors import IllegalAction
from wyb._native.memory import Struct, Words, advance, words
from wyb._rules import contract as rules
from wyb._rules.position import Position
from wyb._rules.states import make_move
from wyb.kernel import ONGOING


class _Replay(Struct):
    states: Words
    size: int
    moves: Words
    legal: Words


def _replay(replay: _Replay, plies: int) -> int:
    """How many of the moves were legal."""
    for ply in range(plies):
        state = advance(replay.states, ply * replay.size)
        if rules.outcome(state) != ONGOING:
            return ply
        for place in range(rules.generate_moves(state, replay.legal)):
            if replay.legal[place] == replay.moves[ply]:
                break
        else:
            return ply
        make_move(state, replay.moves[ply], advance(state, replay.size), replay.size)
    return plies


def replay(start: Position, moves: Sequence[int]) -> np.ndarray:
    """A row for each state: `start`, and then the state after each move."""
    game = start.game
    states = np.empty((len(moves) + 1, game._state_size), np.int64)
    states[0] = start._words()
    job = _Replay(
        states=states,
        size=game._state_size,
        moves=np.array([*moves, 0], np.int64),
        legal=words(game._max_moves),
    )
    played = game._compile(_replay, "replays")(job, len(moves))
    if played < len(moves):
        raise IllegalAction(f"move {moves[played]}, at ply {played}, is not legal")
    return states
