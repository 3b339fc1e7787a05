"""Dicts, which keep their keys in the order of arrival, as Python's do."""

from collections import Counter, defaultdict
from typing import Any

from wyb._compiler.prelude import replaces
from wyb._compiler.prelude.iteration import ABSENT
from wyb._compiler.prelude.support import (
    buffer,
    copied,
    give_up,
    hash_of,
    new_object,
    shift_unsigned,
)
from wyb._compiler.primitives import shared


class Mapping:
    """What a constant dict can do too. `place` is a key's place in `held` and `given`, or -1."""

    STANDS_FOR: Any = dict

    def __contains__(self: Any, key: Any) -> bool:
        return self.place(key) >= 0

    def __getitem__(self: Any, key: Any) -> Any:
        return self.given[at] if (at := self.place(key)) >= 0 else self.missing(key)

    def missing(self: Any, key: Any) -> Any:
        raise KeyError

    def get(self: Any, key: Any, default: Any = None) -> Any:
        return self.given[at] if (at := self.place(key)) >= 0 else default

    def __iter__(self: Any) -> Any:
        return (self.held[at] for at in self.places())

    def keys(self: Any) -> Any:
        return _view(_Keys, self)

    def values(self: Any) -> Any:
        return _view(_Values, self)

    def items(self: Any) -> Any:
        return _view(_Items, self)

    def __eq__(self: Any, other: Any) -> bool:
        is_alike = isinstance(other, dict) and len(self) == len(other)
        return is_alike and all(key in other and other[key] == x for key, x in self.items())

    def copy(self: Any) -> Any:
        return dict(self)

    def __or__(self: Any, other: Any) -> Any:
        if type(self) is not dict or type(other) is not dict:
            give_up("joins a dict with something else")
        made = dict(self)
        made.update(other)
        return made

    def __ior__(self: Any, other: Any) -> Any:
        if type(self) is not dict:
            give_up("joins a dict with something else")
        self.update(other)
        return self

    def deep_copy(self: Any, seen: Any) -> Any:
        return {key: copied(each, seen) for key, each in self.items()}


class _Items:
    source: Any

    def __len__(self) -> int:
        return len(self.source)

    def __iter__(self) -> Any:
        return ((self.source.held[at], self.source.given[at]) for at in self.source.places())

    def __eq__(self, other: Any) -> Any:
        give_up("compares a dict's keys or items")


class _Keys(_Items):
    def __iter__(self) -> Any:
        return self.source

    def __contains__(self, key: Any) -> bool:
        return key in self.source


class _Values(_Items):
    def __iter__(self) -> Any:
        return (self.source.given[at] for at in self.source.places())


def _view(cls: type, source: Any) -> Any:
    made = new_object(cls)
    made.source = source
    return made


class Dict(Mapping):
    held: Any
    given: Any
    is_there: Any
    slots: Any
    mask: int
    used: int

    def __len__(self) -> int:
        return self.used

    def places(self) -> Any:
        used, count = self.used, len(self.held)
        for at in range(count):
            if self.is_there[at]:
                yield at
                if self.used != used or len(self.held) != count:
                    raise RuntimeError

    def place(self, key: Any) -> int:
        return self.slots[_slot(self, key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        if (at := self.slots[slot := _slot(self, key)]) >= 0:
            self.given[at] = value
            return
        self.slots[slot] = len(self.held)
        self.held.append(key)
        self.given.append(value)
        self.is_there.append(True)
        self.used += 1
        if 2 * len(self.held) > self.mask:
            _index(self, 4 * self.mask + 3)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: Any = ABSENT) -> Any:
        if (at := self.place(key)) < 0:
            return Mapping.missing(self, key) if default is ABSENT else default
        self.is_there[at] = False
        self.used -= 1
        return self.given[at]

    def update(self, pairs: Any) -> None:
        for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
            self[key] = value

    def clear(self) -> None:
        self.held, self.given, self.is_there, self.used = [], [], [], 0
        _index(self, 31)


class DefaultDict(Dict):
    STANDS_FOR = defaultdict
    factory: Any

    def missing(self, key: Any) -> Any:
        self[key] = value = self.factory()
        return value

    def copy(self, seen: Any = None) -> Any:
        give_up("copies a defaultdict")

    deep_copy = copy


class Tally(Dict):
    STANDS_FOR = Counter

    def missing(self, key: Any) -> int:
        return 0

    def update(self, items: Any) -> None:
        if isinstance(items, dict):
            give_up("adds a dict to a Counter")
        for each in items:
            self[each] += 1

    def most_common(self, count: Any = None) -> Any:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:count]

    def copy(self, seen: Any = None) -> Any:
        give_up("copies or compares a Counter")

    def __eq__(self, other: Any) -> Any:
        return self.copy()

    deep_copy = copy


def first_slot(hashed: int, mask: int) -> int:
    return (hashed ^ shift_unsigned(hashed, 29)) & mask


@shared
def _slot(self: Any, key: Any) -> int:
    slot = first_slot(hash_of(key), self.mask)
    while (at := self.slots[slot]) >= 0 and not (self.is_there[at] and self.held[at] == key):
        slot = slot + 1 & self.mask
    return slot


@shared
def _index(self: Any, mask: int) -> None:
    self.slots, self.mask = buffer(mask + 1), mask
    for slot in range(mask + 1):
        self.slots[slot] = -1
    for at in range(len(self.held)):
        if self.is_there[at]:
            self.slots[_slot(self, self.held[at])] = at


def _filled(cls: type, items: Any) -> Any:
    made = new_object(cls)
    made.clear()
    made.update(items)
    return made


@replaces(dict)
def _dict(pairs: Any = ()) -> Any:
    return _filled(Dict, pairs)


@replaces(dict.fromkeys)
def _from_keys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


@replaces(defaultdict)
def _defaultdict(factory: Any, pairs: Any = ()) -> Any:
    made = _filled(DefaultDict, pairs)
    made.factory = factory
    return made


@replaces(Counter)
def _counter(items: Any = ()) -> Any:
    return _filled(Tally, items)
