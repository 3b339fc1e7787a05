"""Kernels that handle the states of any game."""

from wyb._native.memory import Words
from wyb._native.random import absorb, random_below, random_bits, scramble
from wyb._rules import contract as rules
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Moves, State


def state_size(declared: int) -> int:
    """A constant where the game allows, so that copying and hashing unroll."""
    return rules.FIXED_SIZE if rules.FIXED_SIZE > 0 else declared


def copy_state(source: Words, target: Words, size: int) -> None:
    for word in range(state_size(size)):
        target[word] = source[word]


def make_move(state: State, move: int, child: State, size: int) -> None:
    copy_state(state, child, size)
    rules.play(child, move)


def position_key(state: State, size: int, salt: int) -> int:
    if rules.HAS_HASH_KEY:
        return scramble(absorb(salt, rules.hash_key(state)))
    digest = salt
    for word in range(state_size(size)):
        digest = absorb(digest, state[word])
    return scramble(digest)


def pick_random_move(state: State, moves: Moves, generator: Words) -> int:
    move = rules.random_move(state, random_bits(generator))
    if move >= 0:
        return move
    return moves[random_below(generator, rules.generate_moves(state, moves))]


def adjudicated(state: State) -> int:
    """The outcome, taking a solved position as played out."""
    outcome = rules.outcome(state)
    if outcome != ONGOING:
        return outcome
    result = rules.exact_result(state)
    if result == UNSOLVED:
        return ONGOING
    side = rules.side_to_move(state)
    return DRAW if result == 0 else side if result > 0 else 1 - side
