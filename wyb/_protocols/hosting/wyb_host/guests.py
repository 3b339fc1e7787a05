"""The calls of each protocol. Each gives the fields of a reply."""

import pickle
import sys
from ast import literal_eval
from collections.abc import Collection
from typing import Any

from .referees import load_game_package, unpickled

_LONGEST_ACTION, _DEEPEST_ACTION = 100_000, 8  # characters, and levels of tuples


class Players:
    """The 2018 referee keeps both colours in one process."""

    class_name = "Player"

    def __init__(self) -> None:
        self.made: dict[str, Any] = {}

    def create(self, kind: Any, colour: str) -> dict[str, Any]:
        # Interned as a literal is, for players that compare it with `is`.
        self.made[colour] = kind(sys.intern(colour))
        return {}

    def action(self, colour: str, turns: int) -> dict[str, Any]:
        action = self.made[colour].action(turns)
        try:
            if len(text := repr(_plain(action))) > _LONGEST_ACTION:
                raise TypeError("it is too long")
            return {"action": text}
        except TypeError as flaw:
            return {"fault": f"returned the malformed action {action!r:.80}: {flaw}"}

    def update(self, colour: str, action: str) -> dict[str, Any]:
        self.made[colour].update(literal_eval(action))
        return {}


class _Reserved:
    def write(self, *text: object) -> None:
        raise RuntimeError("the referee keeps sys.__stdout__ for itself; use print")

    flush = write


class Agents:
    """`told` is what the referee passes to every call: the time and the space that are left."""

    class_name = "Agent"

    def __init__(self, referee: str, is_exact: bool) -> None:
        self.made: dict[str, Any] = {}
        self._colour = load_game_package(referee, "referee").PlayerColor
        self._update = "update" if hasattr(sys.modules["referee.game"].Player, "update") else "turn"
        if is_exact:
            vars(sys)["__stdout__"] = _Reserved()

    def create(self, kind: Any, colour: int, told: dict[str, Any]) -> dict[str, Any]:
        self.made["agent"] = kind(color=self._colour(colour), **told)
        return {}

    def action(self, told: dict[str, Any]) -> dict[str, Any]:
        action = self.made["agent"].action(**told)
        try:
            return {"action": pickle.dumps(action).hex()}
        except Exception:
            return {"fault": f"returned {action!r:.80}, which cannot be sent to the referee"}

    def update(self, colour: int, action: str, told: dict[str, Any]) -> dict[str, Any]:
        update = getattr(self.made["agent"], self._update)
        update(self._colour(colour), unpickled(action, "referee"), **told)
        return {}


def _plain(action: Any, depth: int = 0) -> Any:
    """The action in built-in types, with its lists as they are.

    The referee only unpacks it, and takes any kind of int, so a bool or a deque will do.
    """
    if action is None:
        return None
    if isinstance(action, int | str):
        return int(action) if isinstance(action, int) else str(action)
    if not isinstance(action, Collection):
        raise TypeError(f"only Python's int, tuple and list will do, not {type(action).__name__}")
    if depth >= _DEEPEST_ACTION or len(action) > _LONGEST_ACTION:
        raise TypeError("it is too long")
    parts = [_plain(part, depth + 1) for part in action]
    if {list, tuple} <= set(map(type, parts)):
        raise TypeError("it mixes a list with a tuple")
    return parts if isinstance(action, list) else tuple(parts)
