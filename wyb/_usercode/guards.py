"""Kernels that stand between the engine and users' code.

The engine trusts its pointers, so users' functions see bounds-checked arrays instead, and every
answer is checked. Machine code knows no line numbers, so a call that fails is repeated uncompiled,
where an Inspector can say what went wrong.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from wyb._native.graph import Checked, trace
from wyb._native.memory import readable, scratch, writable
from wyb._seeds import derive_seed
from wyb._usercode.breach import BreachError, Fault
from wyb._usercode.files import recall_source
from wyb._usercode.inspector import Function, Inspector, answer_range
from wyb.kernel import Features, FeatureSet, Moves, State

_Replay = Callable[[Sequence[int], int], object]

_replays: dict[int, tuple[str, Function, Inspector, _Replay]] = {}

DISAGREEMENT = (
    "compiled whole numbers wrap round at 2**63, so mask after each << and *; test what may "
    "be None with `is None` before you compare it; and compare or join lists as in a[:] == b[:]"
)


class _FailedCompiled(BreachError):
    def __init__(self, key: int, words: Any, number: int) -> None:
        name, function, inspector, replay = _replays[key]
        state = words.tolist()
        fault = Fault("failed when compiled, but not when uncompiled", DISAGREEMENT)
        try:
            replay(state, number)
            raise inspector.breach(name, function, state, fault)
        except BreachError as error:
            super().__init__(error.breach)


def _failure(name: str, function: Function, inspector: Inspector, replay: _Replay) -> Any:
    """A kernel that raises the explanation. It is found again by the function's fingerprint."""
    recall_source(function)  # it is about to be compiled, which may fail too
    key = derive_seed(0, name, trace(Checked(function), {}).fingerprint)
    _replays[key] = name, function, inspector, replay

    def fail(words: Any, number: int) -> None:
        raise _FailedCompiled(key, words.copy(), number)

    return Checked(fail)


def _inspector_for(function: Function) -> Inspector:
    """A function in a game's own file can have its position shown as a board."""
    return Inspector(getattr(function, "__globals__", {}).get("format_board"))


def guard_feature(name: str, function: Any) -> Callable[[State, int, int], float]:
    user: Any = Checked(function)
    inspector = _inspector_for(function)
    fail = _failure(
        f"the feature {name!r}",
        function,
        inspector,
        lambda state, side: inspector.value(name, function, state, side),
    )

    def guarded(state: State, size: int, side: int) -> float:
        try:
            value = 1.0 * user(readable(state, size), side)
        except Exception:
            value = math.nan
        if not math.isfinite(value):
            fail(readable(state, size), side)
        return value

    return guarded


def guard_feature_set(features: FeatureSet, size: int) -> Callable[[State, int, Features], None]:
    user: Any = Checked(features.write)
    inspector = _inspector_for(features.write)
    fail = _failure(
        f"the feature set {features.name!r}",
        features.write,
        inspector,
        lambda state, side: inspector.pairs(features, state, side),
    )

    def guarded(state: State, side: int, out: Features) -> None:
        failed = False
        try:
            user(readable(state, size), side, out)
        except Exception:
            failed = True
        if failed:
            fail(readable(state, size), side)

    return guarded


def guard_rule(name: str, function: Any, size: int, max_moves: int) -> Function:
    """One of the functions in `_contract`, as a user wrote it."""
    user: Any = Checked(function)
    inspector = _inspector_for(function)
    takes_number = name in ("move_score", "random_move")

    def replay(state: Sequence[int], number: int) -> object:
        if name == "play":
            return inspector.change(name, function, state, number)
        if name.endswith("_moves"):
            return inspector.moves(name, function, state, number)
        return inspector.ask(name, function, state, *[number][:takes_number])

    fail = _failure(name, function, inspector, replay)
    if name == "play":
        return _guard_play(user, fail, size)
    if name == "clock_share":
        return _guard_share(user, fail, size)
    lowest, highest = answer_range(name, max_moves)

    def ask(state: State) -> int:
        try:
            answer = user(readable(state, size))
            if lowest <= answer <= highest:
                return answer
        except Exception:
            pass
        fail(readable(state, size), 0)
        return lowest

    def ask_about(state: State, number: int) -> int:
        try:
            answer = user(readable(state, size), number)
            if lowest <= answer <= highest:
                return answer
        except Exception:
            pass
        fail(readable(state, size), number)
        return lowest

    def list_moves(state: State, moves: Moves) -> int:
        try:
            answer = user(readable(state, size), writable(moves, max_moves))
            if lowest <= answer <= highest:
                return answer
        except Exception:
            pass
        fail(readable(state, size), max_moves)
        return lowest

    return list_moves if name.endswith("_moves") else ask_about if takes_number else ask


def _guard_play(user: Any, fail: Any, size: int) -> Function:
    def play(state: State, move: int) -> None:
        before = scratch(size)  # a failure may leave the state half changed
        for word in range(size):
            before[word] = state[word]
        failed = False
        try:
            user(writable(state, size), move)
        except Exception:
            failed = True
        if failed:
            fail(readable(before, size), move)

    return play


def _guard_share(user: Any, fail: Any, size: int) -> Function:
    def clock_share(state: State) -> float:
        try:
            share = 1.0 * user(readable(state, size))
        except Exception:
            share = math.nan
        if not math.isfinite(share):
            fail(readable(state, size), 0)
        return min(1.0, max(0.0, share))

    return clock_share
