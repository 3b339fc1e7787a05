"""Compiling users' functions, each by itself, and trying each the first time.

The engine trusts its pointers, so users' functions see bounds-checked sequences instead. When a
call fails, the engine hands its position back to Python, where it is repeated and explained.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from wyb._native.compiler import check_once, compile_kernel, plain_kernel
from wyb._native.graph import Checked
from wyb._native.memory import Placeholder, readable, writable
from wyb._rules import board as boards
from wyb._rules import pairs
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.spec import write_nothing
from wyb._rules.usercode.breach import BreachError
from wyb._rules.usercode.comparing import compare_on_samples, explain
from wyb._rules.usercode.files import recall_source
from wyb._rules.usercode.inspector import Function
from wyb._rules.usercode.twins import Cells, Feature, MoveList, Play, Question, Twin, WholeSet
from wyb.kernel import Board, Features, FeatureSet, Moves, State

_user: Any = Placeholder()
_shape: Any = Placeholder()  # constants, so that most bounds checks fold away


# The kernels that the engine calls. Multiplying by 1 refuses whatever is no number.


def _ask(state: State, number: int) -> int:
    return 1 * _user(readable(state, _shape.size))


def _ask_about(state: State, number: int) -> int:
    return 1 * _user(readable(state, _shape.size), number)


def _list(state: State, moves: Moves) -> int:
    return 1 * _user(readable(state, _shape.size), writable(moves, _shape.max_moves))


def _play(state: State, move: int) -> int:
    _user(writable(state, _shape.size), move)
    return 0


def _share(state: State, size: int, side: int) -> float:
    return 1.0 * _user(readable(state, size))


def _value(state: State, size: int, side: int) -> float:
    return 1.0 * _user(readable(state, size), side)


def _write(state: State, side: int, out: Features) -> None:
    _user(readable(state, _shape.size), side, out)


_twins: dict[tuple[int, int], dict[str, Twin]] = defaultdict(dict)
"""By game and address. Functions with the same code share an address."""


def compile_rule(game: Game, name: str, function: Function) -> int:
    """The address of one of `KERNELS`, as `guarded_calls` calls it."""
    if name == "play":
        return _compile(Play(game, name, function), _play)
    if name.endswith("_moves"):
        return _compile(MoveList(game, name, function), _list)
    question = Question(game, name, function)
    if name == "clock_share":
        return _compile(question, _share)
    return _compile(question, _ask_about if question.takes_a_number else _ask)


def compile_feature(game: Game, name: str, function: Function) -> int:
    """The address of a single feature or an ordering, for `guarded_calls.feature_value`."""
    return _compile(Feature(game, name, function), _value)


def compile_set(game: Game, features: FeatureSet, entry: Function, sinks: Mapping[Any, Any]) -> int:
    """The address of `entry`, which calls `pairs.write`. `sinks` names the struct written to."""
    if not game.guarded or features.write is write_nothing:
        name = f"the feature set {features.name!r}"
        return compile_kernel(entry, name, {pairs.write: features.write, **sinks}).address
    # Only the lister shows what a set writes, so it answers for every other entry.
    lister = 0 if entry is pairs.list_pairs else compile_lister(game, features)
    twin = WholeSet(game, features.name, features.write, lister)
    return _compile(twin, entry, {pairs.write: _write, **sinks})


def compile_lister(game: Game, features: FeatureSet) -> int:
    """The address of a set, for `guarded_calls.feature_pairs`."""
    return compile_set(game, features, pairs.list_pairs, {Features: pairs.Pairs})


def compile_board(game: Game, board: Board) -> int:
    """The address of a kernel that gives each cell's content, for `guarded_calls.read_cells`."""
    cells, contents = sum(board.rows), len(board.contents)
    shape = {boards.SHAPE: SimpleNamespace(cells=cells, contents=contents, guarded=game.guarded)}
    if not game.guarded:
        own = {boards.word_of: board.content_at or boards.word_of}
        return compile_kernel(boards.read_cells, "the board", {**shape, **own}).address
    # With no `content_at`, a stray number in a cell was put there by a move.
    twin = Cells(game, "BOARD", board.content_at or game.spec.play)
    guarded = {boards.word_of: _ask_about} if board.content_at else {}
    return _compile(twin, boards.read_cells, {**shape, **guarded})


def _compile(twin: Twin, entry: Function, others: Mapping[Any, Any] | None = None) -> int:
    game = twin.game
    recall_source(twin.function)  # compiling may fail too
    shape = SimpleNamespace(size=game.state_size, max_moves=game.spec.max_moves)
    substitutes = {_user: Checked(twin.function), _shape: shape, **(others or {})}
    kernel = compile_kernel(entry, twin.label, substitutes)
    if not twin.address:
        twin.address = kernel.address
        subject = kernel.fingerprint, game.name, dict(game.options)
        check_once(subject, partial(compare_on_samples, twin))
    game.native.key = id(game)
    game.native.explain = plain_kernel(_explain, "the guards").address
    _twins[id(game), kernel.address][twin.label] = twin
    return kernel.address


class _FailedCompiled(BreachError):
    def __init__(self, game: int, address: int, words: Any, number: int) -> None:
        try:
            explain(list(_twins[game, address].values()), words.tolist(), number)
        except BreachError as error:
            super().__init__(error.breach)


def _raise(game: int, address: int, words: Any, number: int) -> None:
    raise _FailedCompiled(game, address, np.asarray(words).copy(), number)


_allocating_raise: Any = Checked(_raise)


def _explain(game: NativeGame, address: int, state: State, number: int) -> int:
    _allocating_raise(game.key, address, readable(state, game.size), number)
    return 0
