"""What a game declares for its tournaments. Only the commands that need a part complain of it."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from wyb._base.errors import UserCodeError
from wyb._rules.form import Form


@dataclass(frozen=True)
class PlayerProtocol:
    """What a tournament of the 2018 kind allows each Player."""

    faults: Sequence[str]  # of the declaration, which an export can do without
    turns: Any = None  # gives the argument of `Player.action`, from a state
    clock: float = 0.0  # CPU seconds a game
    memory: float = 0.0  # megabytes
    libraries: Sequence[str] = ()  # beyond the standard one
    pass_move: int | None = None  # the forfeited turn
    stages: Mapping[str, int] = field(default_factory=dict)  # where the rules change, by ply


@dataclass(frozen=True)
class Adapter:
    """Between moves and the action objects of a referee of 2023 or later."""

    to_referee: Callable[..., Any]
    from_referee: Callable[..., int] | None


def _is_positive(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) < math.inf


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) >= 0


def _are_names(value: Any) -> bool:
    return isinstance(value, list | tuple | set) and all(isinstance(each, str) for each in value)


def _are_stages(value: Any) -> bool:
    return (
        isinstance(value, Mapping) and _are_names([*value]) and all(map(_is_count, value.values()))
    )


PROTOCOL_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "clock": (_is_positive, "the CPU seconds for a game, such as 120"),
    "memory": (_is_positive, "megabytes, such as 100"),
    "libraries": (_are_names, 'a list of names, such as ["numpy"] or []'),
    "pass_move": (lambda move: move is None or _is_count(move), "a move's number, or None"),
    "stages": (_are_stages, 'a dict from names to plies, such as {"the ending": 40} or {}'),
}


def read_protocol(
    stated: Mapping[str, Any] | None, declared: Mapping[str, Any], form: Form
) -> PlayerProtocol | None:
    if stated is None:
        return None
    sound, faults = {}, []
    for key, (test, wanted) in PROTOCOL_KEYS.items():
        if key not in stated:
            faults.append(f"lacks the key {key!r} ({wanted})")
        elif test(stated[key]):
            sound[key] = stated[key]
        else:
            faults.append(f"has {stated[key]!r:.40} for {key!r}, which must be {wanted}")
    if not takes(turns := declared.get("protocol_turns"), "state"):
        faults.append("lacks the function protocol_turns(state)")
        turns = None
    return PlayerProtocol(faults, form.adapted("turns", turns), **sound)


def read_adapter(declared: Mapping[str, Any], label: str, form: Form) -> Adapter:
    to_referee, from_referee = declared.get("to_referee"), declared.get("from_referee")
    if not (inspect.isfunction(to_referee) and takes(to_referee, "state", "move")):
        raise UserCodeError(
            f"{label} lacks a plain function to_referee(state, move), which gives the referee's "
            "action for a move; see docs/course-entry.md"
        )
    is_sound = inspect.isfunction(from_referee) and takes(from_referee, "state", "action")
    if from_referee is not None and not is_sound:
        raise UserCodeError(f"{label}: from_referee must be a plain function of (state, action)")
    to_referee = form.adapted("to_referee", to_referee, ("state", "move"))
    return Adapter(to_referee, form.adapted("from_referee", from_referee))


def takes(function: Any, *parameters: str) -> bool:
    try:
        inspect.signature(function).bind(*parameters)
    except (TypeError, ValueError):
        return False
    return True
