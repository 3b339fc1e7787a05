"""Compiling users' functions, each by itself, and explaining their failures.

The engine trusts its pointers, so users' functions see bounds-checked arrays instead. Machine code
knows no line numbers, so a call that fails is repeated uncompiled, where an Inspector can say what
went wrong.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from wyb._native.compiler import compile_kernel, plain_kernel
from wyb._native.graph import Checked
from wyb._native.memory import Placeholder, readable, writable
from wyb._rules import pairs
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.spec import write_nothing
from wyb._usercode.breach import BreachError, Fault
from wyb._usercode.files import recall_source
from wyb._usercode.inspector import Function, Inspector
from wyb.kernel import Features, FeatureSet, Moves, State

DISAGREEMENT = (
    "compiled whole numbers wrap round at 2**63, so mask after each << and *; test what may "
    "be None with `is None` before you compare it; and compare or join lists as in a[:] == b[:]"
)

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


class _Suspect(NamedTuple):
    name: str
    function: Function
    replay: Callable[[Sequence[int], int], object]


_suspects: dict[tuple[int, int], dict[str, _Suspect]] = defaultdict(dict)
"""By game and address. Functions with the same code share an address."""


def compile_rule(game: Game, name: str, function: Function) -> int:
    """The address of one of `KERNELS`, as `guarded_calls` calls it."""
    inspector = _inspector_for(function)
    entry: Function = _share if name == "clock_share" else _ask
    replay: Any = lambda state, _: inspector.ask(name, function, state)  # noqa: E731
    if name == "play":
        entry, replay = _play, partial(inspector.change, name, function)
    elif name in ("move_score", "random_move"):
        entry, replay = _ask_about, partial(inspector.ask, name, function)
    elif name.endswith("_moves"):
        most = game.spec.max_moves
        entry, replay = _list, lambda state, _: inspector.moves(name, function, state, most)
    return _compile(game, entry, _Suspect(name, function, replay))


def compile_feature(game: Game, name: str, function: Function) -> int:
    """The address of a single feature or an ordering, for `guarded_calls.feature_value`."""
    replay = partial(_inspector_for(function).value, name, function)
    return _compile(game, _value, _Suspect(f"the feature {name!r}", function, replay))


def compile_set(game: Game, features: FeatureSet, entry: Function, sinks: Mapping[Any, Any]) -> int:
    """The address of `entry`, which calls `pairs.write`. `sinks` names the struct written to."""
    name = f"the feature set {features.name!r}"
    if not game.guarded or features.write is write_nothing:
        return compile_kernel(entry, name, {pairs.write: features.write, **sinks}).address
    replay = partial(_inspector_for(features.write).pairs, features)
    suspect = _Suspect(name, features.write, replay)
    return _compile(game, entry, suspect, {pairs.write: _write, **sinks})


def compile_lister(game: Game, features: FeatureSet) -> int:
    """The address of a set, for `guarded_calls.feature_pairs`."""
    return compile_set(game, features, pairs.list_pairs, {Features: pairs.Pairs})


def _compile(
    game: Game, entry: Function, suspect: _Suspect, others: Mapping[Any, Any] | None = None
) -> int:
    recall_source(suspect.function)  # compiling may fail too
    shape = SimpleNamespace(size=game.state_size, max_moves=game.spec.max_moves)
    substitutes = {_user: Checked(suspect.function), _shape: shape, **(others or {})}
    address = compile_kernel(entry, suspect.name, substitutes).address
    game.native.key = id(game)
    game.native.explain = plain_kernel(_explain, "the guards").address
    _suspects[id(game), address][suspect.name] = suspect
    return address


def _inspector_for(function: Function) -> Inspector:
    """A function in a game's own file can have its position shown as a board."""
    return Inspector(getattr(function, "__globals__", {}).get("format_board"))


class _FailedCompiled(BreachError):
    def __init__(self, game: int, address: int, words: Any, number: int) -> None:
        state = words.tolist()
        fault = Fault("failed when compiled, but not when uncompiled", DISAGREEMENT)
        try:
            for name, function, replay in _suspects[game, address].values():  # noqa: B007
                replay(state, number)
            raise _inspector_for(function).breach(name, function, state, fault)
        except BreachError as error:
            super().__init__(error.breach)


def _raise(game: int, address: int, words: Any, number: int) -> None:
    raise _FailedCompiled(game, address, words.copy(), number)


_allocating_raise: Any = Checked(_raise)


def _explain(game: NativeGame, address: int, state: State, number: int) -> int:
    _allocating_raise(game.key, address, readable(state, game.size), number)
    return 0
