"""Random games, as arrays of states."""

import numpy as np

from wyb._native.memory import Struct, Words, advance, words
from wyb._native.random import random_below
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame, copy_state
from wyb._rules.game import Game
from wyb.kernel import ONGOING

_MOST_GAMES = 400
_MOST_WORDS = 4_000_000


class _Walk(Struct):
    game: NativeGame
    states: Words
    moves: Words
    generator: Words


def _walk(walk: _Walk, max_plies: int) -> int:
    """Plays on from the first state, and returns how many are unfinished."""
    game = walk.game
    for ply in range(max_plies):
        state, child = (
            advance(walk.states, ply * game.size),
            advance(walk.states, (ply + 1) * game.size),
        )
        if rules.outcome(game, state) != ONGOING:
            return ply
        count = rules.generate_moves(game, state, walk.moves)
        copy_state(game, state, child)
        rules.play(game, child, walk.moves[random_below(walk.generator, count)])
    return max_plies


def random_games(game: Game) -> list[np.ndarray]:
    """The unfinished states of each. They depend on the rules alone."""
    states = words(game.spec.max_plies + 1, game.state_size)
    walk = _Walk(
        game=game.native, states=states, moves=words(game.spec.max_moves), generator=words(1)
    )
    games: list[np.ndarray] = []
    while len(games) < _MOST_GAMES and sum(each.size for each in games) < _MOST_WORDS:
        states[0] = game.start(len(games)).words()
        plies = game.compile(_walk, "random games")(walk, game.spec.max_plies)
        games.append(states[:plies].copy())
    return games
