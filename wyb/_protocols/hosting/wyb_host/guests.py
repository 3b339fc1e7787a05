"""The calls of each protocol. Each gives the fields of a reply."""

import gc
import importlib
import importlib.util
import pickle
import sys
from ast import literal_eval
from typing import Any

from .referees import load_game_package, unpickled


class Players:
    """The 2018 referee keeps both colours in one process."""

    class_name = "Player"

    def __init__(self) -> None:
        self.made: dict[str, Any] = {}

    def tidy(self) -> None:
        """Before each call, off the clock."""

    def create(self, kind: Any, colour: str) -> dict[str, Any]:
        # Interned as a literal is, for players that compare it with `is`.
        self.made[colour] = kind(sys.intern(colour))
        return {}

    def action(self, colour: str, turns: int) -> dict[str, Any]:
        action = self.made[colour].action(turns)
        try:
            return {"action": repr(_plain(action))}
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
        self._colour, self._is_exact = load_game_package(referee, "referee").PlayerColor, is_exact
        self._update = "update" if hasattr(sys.modules["referee.game"].Player, "update") else "turn"
        importlib.import_module("numpy")  # the referee does, before it begins to count
        if is_exact:
            vars(sys)["__stdout__"] = _Reserved()

    def tidy(self) -> None:
        if self._is_exact:
            gc.collect()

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
    """The action in built-in types, with its lists and tuples as they are."""
    if action is None:
        return None
    if isinstance(action, int | str) and not isinstance(action, bool):
        if len(str(action)) > 100:
            raise TypeError("it is too long")
        return int(action) if isinstance(action, int) else str(action)
    if not isinstance(action, list | tuple):
        raise TypeError(f"only Python's int, tuple and list will do, not {type(action).__name__}")
    if depth > 2 or len(action) > 8:
        raise TypeError("it is too long")
    parts = [_plain(part, depth + 1) for part in action]
    if {list, tuple} <= set(map(type, parts)):
        raise TypeError("it mixes a list with a tuple")
    return parts if isinstance(action, list) else tuple(parts)
