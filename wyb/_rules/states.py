"""Kernels that handle the states of any game."""

from wyb._native.memory import Words
from wyb._native.random import absorb, random_below, random_bits, scramble
from wyb._rules import calls as rules
from wyb._rules.calls import NativeGame, position_words
from wyb.kernel import Moves, State


def key_of_words(state: State, words: int, salt: int) -> int:
    digest = salt
    for word in range(words):
        digest = absorb(digest, state[word])
    return scramble(digest)


def identity_key(game: NativeGame, state: State, salt: int) -> int:
    return key_of_words(state, position_words(game), salt)


def position_key(game: NativeGame, state: State, salt: int) -> int:
    if rules.has_hash_key(game):
        return scramble(absorb(salt, rules.hash_key(game, state)))
    return identity_key(game, state, salt)


def pick_random_move(game: NativeGame, state: State, moves: Moves, generator: Words) -> int:
    move = rules.random_move(game, state, random_bits(generator))
    if move >= 0:
        return move
    return moves[random_below(generator, rules.generate_moves(game, state, moves))]
