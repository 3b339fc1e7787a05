"""`_rules.calls` for users' games: each call goes by address, and each answer is checked.

Nothing here depends on the game, so an edit never compiles the engine again.
"""

import math

from wyb._native.memory import Bytes, attempt_for_float, attempt_for_int, call_for_int, scratch
from wyb._rules.calls import NativeGame, copy_state
from wyb._rules.pairs import Pairs
from wyb._rules.spec import MAX_STATE_WORDS, any_move, unsolved, usual_share
from wyb._rules.usercode.inspector import LARGEST_MOVE_SCORE, LONGEST_RESULT
from wyb._rules.usercode.watched import LARGEST_WORD, SMALLEST_WORD
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Moves, State


def fail(game: NativeGame, address: int, state: State, number: int) -> None:
    """Raise the explanation of why the kernel at `address` failed."""
    if game.explain == 0:
        raise RuntimeError("a shipped feature set has failed")
    call_for_int(game.explain, game, address, state, number)


def feature_value(game: NativeGame, address: int, state: State, side: int) -> float:
    failed, value = attempt_for_float(address, state, game.size, side)
    if failed or not math.isfinite(value):
        fail(game, address, state, side)
    return value


def feature_pairs(game: NativeGame, address: int, state: State, side: int, out: Pairs) -> int:
    failed, count = attempt_for_int(address, out, state, side)
    if failed:
        fail(game, address, state, side)
    return count


def read_cells(game: NativeGame, address: int, state: State, contents: Bytes) -> None:
    failed, strays = attempt_for_int(address, state, contents)
    if failed or strays:
        fail(game, address, state, 0)


def _ask(game: NativeGame, address: int, state: State, number: int, low: int, high: int) -> int:
    failed, answer = attempt_for_int(address, state, number)
    if failed or not low <= answer <= high:
        fail(game, address, state, number)
    return answer


def _list(game: NativeGame, address: int, state: State, moves: Moves, fewest: int) -> int:
    failed, count = attempt_for_int(address, state, moves)
    if failed or not fewest <= count <= game.max_moves:
        fail(game, address, state, 0)
    return count


def make_move(game: NativeGame, state: State, move: int, child: State) -> None:
    copy_state(game, state, child)
    if attempt_for_int(game.play, child, move)[0]:
        fail(game, game.play, state, move)


def play(game: NativeGame, state: State, move: int) -> None:
    before = scratch(MAX_STATE_WORDS)  # a failure may leave the state half changed
    copy_state(game, state, before)
    if attempt_for_int(game.play, state, move)[0]:
        fail(game, game.play, before, move)


def side_to_move(game: NativeGame, state: State) -> int:
    return _ask(game, game.side_to_move, state, 0, 0, 1)


def outcome(game: NativeGame, state: State) -> int:
    return _ask(game, game.outcome, state, 0, ONGOING, DRAW)


def generate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return _list(game, game.generate_moves, state, moves, 1)


def candidate_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return _list(game, game.candidate_moves or game.generate_moves, state, moves, 1)


def noisy_moves(game: NativeGame, state: State, moves: Moves) -> int:
    return _list(game, game.noisy_moves, state, moves, 0) if game.noisy_moves else 0


def exact_result(game: NativeGame, state: State) -> int:
    if not game.exact_result:
        return unsolved(state)
    return _ask(game, game.exact_result, state, 0, -LONGEST_RESULT, UNSOLVED)


def has_hash_key(game: NativeGame) -> bool:
    return game.hash_key != 0


def hash_key(game: NativeGame, state: State) -> int:
    return _ask(game, game.hash_key, state, 0, SMALLEST_WORD, LARGEST_WORD) if game.hash_key else 0


def move_score(game: NativeGame, state: State, move: int) -> int:
    if not game.move_score:
        return 0
    return _ask(game, game.move_score, state, move, -LARGEST_MOVE_SCORE, LARGEST_MOVE_SCORE)


def random_move(game: NativeGame, state: State, bits: int) -> int:
    if not game.random_move:
        return any_move(state, bits)
    return _ask(game, game.random_move, state, bits, -1, LARGEST_WORD)


def clock_share(game: NativeGame, state: State) -> float:
    if not game.clock_share:
        return usual_share(state)
    return min(1.0, max(0.0, feature_value(game, game.clock_share, state, 0)))
