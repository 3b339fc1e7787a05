"""How the engine's kernels call a game. They import this module as `rules`.

For a shipped game, `OWN` becomes its functions, which are inlined. For users' games the whole
module gives way to `usercode.guarded_calls`, so that they all share one compiled engine.
"""

from typing import Any

from wyb._native.memory import Placeholder, Struct, Words
from wyb.kernel import Moves, State

OWN: Any = Placeholder(FIXED_SIZE=0, FIXED_POSITION_WORDS=0)
"""FIXED_SIZE is the words in a state if that is known when compiling, or else 0."""


class NativeGame(Struct):
    size: int
    max_moves: int
    position_words: int

    # For users' code: the addresses of its kernels, or 0 for a hint that it does not give.
    key: int  # tells this game from others, when one of them fails
    explain: int
    side_to_move: int
    generate_moves: int
    play: int
    outcome: int
    candidate_moves: int
    noisy_moves: int
    exact_result: int
    hash_key: int
    move_score: int
    random_move: int
    clock_share: int


def state_size(game: NativeGame) -> int:
    """A constant where the game allows, so that copying and hashing unroll."""
    return OWN.FIXED_SIZE if OWN.FIXED_SIZE > 0 else game.size


def position_words(game: NativeGame) -> int:
    return OWN.FIXED_POSITION_WORDS if OWN.FIXED_POSITION_WORDS > 0 else game.position_words


def copy_state(game: NativeGame, source: Words, target: Words) -> None:
    for word in range(state_size(game)):
        target[word] = source[word]


def make_move(game: NativeGame, state: State, move: int, child: State) -> None:
    copy_state(game, state, child)
    OWN.play(child, move)


def play(game: NativeGame, state: State, move: int) -> None:
    OWN.play(state, move)


def side_to_move(game: NativeGame, state: State) -> int:
    return OWN.side_to_move(state)


def outcome(game: NativeGame, state: State) -> int:
    return OWN.outcome(state)


def generate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return OWN.generate_moves(state, moves)


def candidate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return OWN.candidate_moves(state, moves)


def noisy_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return OWN.noisy_moves(state, moves)


def exact_result(game: NativeGame, state: State) -> int:
    return OWN.exact_result(state)


def has_hash_key(game: NativeGame) -> bool:
    return OWN.HAS_HASH_KEY


def hash_key(game: NativeGame, state: State) -> int:
    return OWN.hash_key(state)


def move_score(game: NativeGame, state: State, move: int) -> int:
    return OWN.move_score(state, move)


def random_move(game: NativeGame, state: State, bits: int) -> int:
    return OWN.random_move(state, bits)


def clock_share(game: NativeGame, state: State) -> float:
    return OWN.clock_share(state)
