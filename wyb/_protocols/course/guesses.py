"""Actions that a referee may allow. Its Board lists none, and can only be asked about each.

So a rule that a game's author has missed is found by changing the actions that the game does make.
"""

import dataclasses
import enum
import random
import typing
from collections import defaultdict
from contextlib import suppress
from typing import Any


class Guesser:
    def __init__(self, action_type: Any, rng: random.Random) -> None:
        self._rng = rng
        self._kinds = typing.get_args(action_type) or [action_type] * bool(action_type)
        self._seen: dict[type, list[Any]] = defaultdict(list)  # actions, and all of their parts
        self._known: set[str] = set()
        self._actions: list[Any] = []

    def learn(self, action: Any) -> None:
        if repr(action) not in self._known:
            self._actions.append(action)
            self._learn_parts(action)

    def _learn_parts(self, value: Any) -> None:
        if repr(value) not in self._known:
            self._known.add(repr(value))
            self._seen[type(value)].append(value)
            for part in _parts(value):
                self._learn_parts(part)

    def guesses(self, legal_now: list[Any], count: int) -> list[Any]:
        """Actions from other positions, changed ones, and those of a kind never seen."""
        rng, found = self._rng, {}
        for number in range(count):
            with suppress(ValueError, TypeError, LookupError):  # as for a cell off the board
                action = rng.choice(self._actions if number % 2 else legal_now)
                for _ in range(rng.choice((0, 0, 1) if number % 2 else (1, 1, 2))):
                    action = self._changed(action)
                found[repr(action)] = action
        for kind in self._kinds:
            for _ in range(0 if self._seen[kind] else count // 4):
                with suppress(ValueError, TypeError, LookupError, NameError):
                    found[repr(action := self._invented(kind))] = action
        return list(found.values())

    def _changed(self, value: Any) -> Any:
        rng, parts = self._rng, _parts(value)
        if isinstance(value, enum.Enum) and rng.random() < 0.1:
            return rng.choice([(value,), [value]])
        if isinstance(value, enum.Enum):
            return rng.choice(list(type(value)))
        if type(value) is int:
            return value + rng.choice((-2, -1, -1, 1, 1, 2))
        if not parts:
            return value
        at = rng.randrange(len(parts))
        if isinstance(value, tuple | list) and rng.random() < 0.15:  # only another spelling
            return rng.choice([parts, tuple(parts), *parts[: len(parts) == 1]])
        if isinstance(value, tuple | list) and rng.random() < 0.5:
            longer = [*parts, rng.choice((parts[at], self._changed(parts[at])))]
            return type(value)(longer if len(parts) == 1 or rng.random() < 0.7 else parts[:-1])
        others = self._seen[type(parts[at])]
        swaps = others and rng.random() < 0.3
        # A piece of another shape has one cell moved next to one of its others.
        near = rng.choice([each for each in parts if type(each) is type(parts[at])])
        near = parts[at] if type(near) is int else near
        if len(parts) > 1 and len(set(map(type, parts))) == 1 and rng.random() < 0.1:
            rng.shuffle(parts)  # which may be only another spelling
        else:
            parts[at] = rng.choice(others) if swaps else self._changed(near)
        return type(value)(parts) if isinstance(value, tuple | list) else type(value)(*parts)

    def _invented(self, kind: Any) -> Any:
        if typing.get_origin(kind) in (tuple, list):
            return (self._invented(typing.get_args(kind)[0]),)
        if choices := typing.get_args(kind):
            return self._invented(self._rng.choice(choices))
        if kind is int:
            return self._rng.randrange(12)
        if issubclass(kind, enum.Enum):
            return self._rng.choice(list(kind))
        hints = typing.get_type_hints(kind)
        return kind(*(self._invented(hints[each.name]) for each in dataclasses.fields(kind)))


def _parts(value: Any) -> list[Any]:
    if dataclasses.is_dataclass(value) and not isinstance(value, enum.Enum):
        return [getattr(value, each.name) for each in dataclasses.fields(value)]
    return list(value) if isinstance(value, tuple | list) else []
