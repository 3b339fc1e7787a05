"""Kernels that stand between the engine and users' code.

The engine trusts its pointers, so users' functions see bounds-checked arrays instead, and every
answer that the engine would use as an index is checked.
"""

import math
from collections.abc import Callable
from typing import Any

from wyb._errors import UserCodeError
from wyb._native.graph import Checked
from wyb._native.memory import readable, writable
from wyb.kernel import DRAW, ONGOING, UNSOLVED, Features, Moves, State

_LONGEST_RESULT = 10_000
_LARGEST_MOVE_SCORE = 1_000_000
_RAISED = "raised an error, such as an index out of range or a division by zero"


def place_of(function: Any) -> str:
    code = getattr(function, "py_func", function).__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def guard_feature(name: str, function: Any) -> Callable[[State, int, int], float]:
    user: Any = Checked(function)
    raised = f"{place_of(function)}: the feature {name!r} {_RAISED}"
    not_finite = f"{place_of(function)}: the feature {name!r} returned NaN or infinity"

    def guarded(state: State, size: int, side: int) -> float:
        try:
            value = float(user(readable(state, size), side))
        except Exception:
            raise UserCodeError(raised)  # noqa: B904 (Numba cannot chain exceptions)
        if not math.isfinite(value):
            raise UserCodeError(not_finite)
        return value

    return guarded


def guard_feature_set(function: Any, size: int) -> Callable[[State, int, Features], None]:
    user: Any = Checked(function)
    raised = (
        f"{place_of(function)}: the feature set {_RAISED}, or wrote NaN or more pairs than "
        "its max_pairs; `wyb check-game` explains it"
    )

    def guarded(state: State, side: int, out: Features) -> None:
        try:
            user(readable(state, size), side, out)
        except Exception:
            raise UserCodeError(raised)  # noqa: B904

    return guarded


def guard_rule(name: str, function: Any, size: int, max_moves: int) -> Callable[..., Any]:
    """One of the functions in `_contract`, as a user wrote it."""
    user: Any = Checked(function)
    broken = (
        f"{place_of(function)}: {name} {_RAISED}, or gave an answer outside its range; "
        "`wyb check-game` explains it"
    )
    lowest, highest = {
        "side_to_move": (0, 1),
        "outcome": (ONGOING, DRAW),
        "generate_moves": (1, max_moves),
        "candidate_moves": (1, max_moves),
        "noisy_moves": (0, max_moves),
        "exact_result": (-_LONGEST_RESULT, UNSOLVED),
        "move_score": (-_LARGEST_MOVE_SCORE, _LARGEST_MOVE_SCORE),
    }.get(name, (-(2**63), 2**63 - 1))

    def within_range(answer: int) -> int:
        if not lowest <= answer <= highest:
            raise UserCodeError(broken)
        return answer

    def ask(state: State) -> int:
        try:
            return within_range(user(readable(state, size)))
        except Exception:
            raise UserCodeError(broken)  # noqa: B904

    def ask_about(state: State, number: int) -> int:
        try:
            return within_range(user(readable(state, size), number))
        except Exception:
            raise UserCodeError(broken)  # noqa: B904

    def list_moves(state: State, moves: Moves) -> int:
        try:
            return within_range(user(readable(state, size), writable(moves, max_moves)))
        except Exception:
            raise UserCodeError(broken)  # noqa: B904

    def play(state: State, move: int) -> None:
        try:
            user(writable(state, size), move)
        except Exception:
            raise UserCodeError(broken)  # noqa: B904

    def share(state: State) -> float:
        try:
            return min(1.0, max(0.0, user(readable(state, size))))
        except Exception:
            raise UserCodeError(broken)  # noqa: B904

    if name.endswith("_moves"):
        return list_moves
    shapes: dict[str, Callable[..., Any]] = {
        "play": play,
        "clock_share": share,
        "move_score": ask_about,
        "random_move": ask_about,
    }
    return shapes.get(name, ask)
