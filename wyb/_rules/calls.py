"""How the engine's kernels call a game. They import this module as `rules`.

Here each call goes by address, on states of whole words, so one compiled kernel serves every game.
Where speed matters, `inlined` takes this module's place.
"""

from wyb._compiler.memory import Bytes, Struct, Words
from wyb._compiler.primitives import call_for_float, call_for_int, copy_words, scratch
from wyb._rules.spec import MAX_STATE_WORDS
from wyb.kernel import Moves, State


class NativeGame(Struct):
    size: int
    max_moves: int
    has_hash_key: bool
    fallback: int  # the `id` of what runs a function in Python when it traps

    # The addresses of kernels.
    side_to_move: int
    outcome: int
    generate_moves: int
    candidate_moves: int
    noisy_moves: int
    make_move: int
    exact_result: int
    hash_key: int
    move_score: int
    random_move: int
    clock_share: int
    identity_key: int
    read_cells: int  # 0 until a board is wanted


def copy_state(game: NativeGame, source: Words, target: Words) -> None:
    copy_words(source, target, game.size)


def word(state: State, place: int) -> int:
    return state[place]


def make_move(game: NativeGame, state: State, move: int, child: State) -> None:
    call_for_int(game.make_move, game, state, move, child)


def play(game: NativeGame, state: State, move: int) -> None:
    copy_state(game, state, before := scratch(MAX_STATE_WORDS))
    make_move(game, before, move, state)


def side_to_move(game: NativeGame, state: State) -> int:
    return call_for_int(game.side_to_move, game, state)


def outcome(game: NativeGame, state: State) -> int:
    return call_for_int(game.outcome, game, state)


def generate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return call_for_int(game.generate_moves, game, state, moves)


def candidate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return call_for_int(game.candidate_moves, game, state, moves)


def noisy_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return call_for_int(game.noisy_moves, game, state, moves)


def exact_result(game: NativeGame, state: State) -> int:
    return call_for_int(game.exact_result, game, state)


def hash_key(game: NativeGame, state: State) -> int:
    return call_for_int(game.hash_key, game, state)


def move_score(game: NativeGame, state: State, move: int) -> int:
    return call_for_int(game.move_score, game, state, move)


def random_move(game: NativeGame, state: State, bits: int) -> int:
    return call_for_int(game.random_move, game, state, bits)


def clock_share(game: NativeGame, state: State) -> float:
    return call_for_float(game.clock_share, game, state)


def identity_key(game: NativeGame, state: State) -> int:
    """Of the words that make the position."""
    return call_for_int(game.identity_key, game, state)


def read_cells(game: NativeGame, state: State, contents: Bytes) -> None:
    call_for_int(game.read_cells, game, state, contents)
