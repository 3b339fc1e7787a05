"""Kernels that handle the states of any game."""

from wyb._compiler.memory import Words
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame
from wyb._rules.mixing import random_below, random_bits
from wyb.kernel import Moves, State


def pick_random_move(game: NativeGame, state: State, moves: Moves, generator: Words) -> int:
    move = rules.random_move(game, state, random_bits(generator))
    if move >= 0:
        return move
    return moves[random_below(generator, rules.generate_moves(game, state, moves))]
