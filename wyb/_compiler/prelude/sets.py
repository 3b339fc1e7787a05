"""Sets. Each member goes in the slot that CPython would give it, so a loop meets them in its order.

Where that order is not known, as for strings, whose hashes change from run to run, a loop traps.
"""

from typing import Any

from wyb._compiler.prelude import replaces
from wyb._compiler.prelude.iteration import in_any_order
from wyb._compiler.prelude.support import (
    buffer,
    give_up,
    has_fixed_hash,
    hash_member,
    hash_members_end,
    hash_of,
    is_in_arena,
    new_object,
    next_probe,
    shift_unsigned,
)
from wyb._compiler.primitives import shared

_EMPTY, _FULL, _DELETED = range(3)
_SMALLEST, _NEIGHBOURS = 8, 9


class Algebra:
    """What a constant set can do too."""

    STANDS_FOR: Any = set

    def __or__(self: Any, other: Any) -> Any:
        return self.union(_set_only(other))

    def __and__(self: Any, other: Any) -> Any:
        return self.intersection(_set_only(other))

    def __sub__(self: Any, other: Any) -> Any:
        return self.difference(_set_only(other))

    def __xor__(self: Any, other: Any) -> Any:
        return _unordered((self - other) | (other - self))

    def symmetric_difference(self: Any, other: Any) -> Any:
        return self ^ set(other)

    def __eq__(self: Any, other: Any) -> bool:
        return isinstance(other, set | frozenset) and len(self) == len(other) and self <= other

    def __le__(self: Any, other: Any) -> bool:
        return all(each in _set_only(other) for each in self.members())

    def __lt__(self: Any, other: Any) -> bool:
        return len(self) < len(other) and self <= other

    def issubset(self: Any, items: Any) -> bool:
        return self <= (items if isinstance(items, set | frozenset) else set(items))

    def issuperset(self: Any, items: Any) -> bool:
        return all(each in self for each in in_any_order(items))

    def isdisjoint(self: Any, items: Any) -> bool:
        return not any(each in self for each in in_any_order(items))

    def copy(self: Any) -> Any:
        return self if isinstance(self, frozenset) else set(self)

    def deep_copy(self: Any, seen: Any) -> Any:
        return _like(self, _unordered(set(self)))

    def union(self: Any, *others: Any) -> Any:
        made = set(self)
        made.update(*others)
        return _like(self, made)

    def intersection(self: Any, other: Any) -> Any:
        if not isinstance(other, set | frozenset):
            return _like(self, {each for each in other if each in self})
        made: Any = set()
        if len(other) > len(self):
            made.update(each for each in self.members() if each in other)
        else:
            made.update(each for each in other.members() if each in self)
        is_same = is_in_arena(self) and is_in_arena(other) and self is other
        made.is_ordered = self.is_ordered and other.is_ordered and not is_same
        return _like(self, made)

    def difference(self: Any, other: Any) -> Any:
        if isinstance(other, set | frozenset | dict) and len(self) >> 2 <= len(other):
            made: Any = {each for each in self.members() if each not in other}
            made.is_ordered = self.is_ordered
            return _like(self, made)
        made = set(self)
        made.difference_update(other)
        return _like(self, made)


def union_with(self: Any, groups: Any) -> Any:
    made = set(self)
    for each in list(groups):
        made.update(each)
    return _like(self, made)


def hash_of_members(items: Any) -> int:
    if not isinstance(items, frozenset):
        give_up("uses a set as a key")
    found = 0
    for each in items.members():
        found = hash_member(found, hash_of(each))
    return hash_members_end(found, len(items))


def _like(model: Any, made: Any) -> Any:
    return _holding(new_object(Frozen), made) if isinstance(model, frozenset) else made


def _holding(self: Any, made: Any) -> Any:
    """It takes over the slots of a set that nothing else uses."""
    self.keys, self.hashes, self.states, self.mask = made.keys, made.hashes, made.states, made.mask
    self.used, self.filled, self.is_ordered = made.used, made.filled, made.is_ordered
    return self


def _set_only(other: Any) -> Any:
    if not isinstance(other, set | frozenset):
        give_up("combines a set with something else")
    return other


def _unordered(made: Any) -> Any:
    made.is_ordered = False
    return made


class _Slots(Algebra):
    keys: Any
    hashes: Any
    states: Any
    mask: int
    used: int
    filled: int  # deleted slots too
    is_ordered: bool

    def __len__(self) -> int:
        return self.used

    def __contains__(self, key: Any) -> bool:
        return self.used > 0 and self.states[_find(self, key, hash_of(key))] == _FULL

    def members(self) -> Any:
        used, at = self.used, 0
        while used and at <= self.mask:
            if self.states[at] == _FULL:
                yield self.keys[at]
                if self.used != used:
                    raise RuntimeError
            at += 1

    def __iter__(self) -> Any:
        self.check_order()
        return self.members()

    def check_order(self) -> None:
        if self.used > 1 and not (self.is_ordered and has_fixed_hash(self.keys)):
            give_up("depends on the order of a set, which sorted(...) would fix")


class Frozen(_Slots):
    STANDS_FOR = frozenset


class Set(_Slots):
    finger: int  # where `pop` looks first

    def add(self, key: Any) -> None:
        _add(self, key, hash_of(key))

    def discard(self, key: Any) -> None:
        if self.used and self.states[at := _find(self, key, hash_of(key))] == _FULL:
            self.states[at] = _DELETED
            self.used -= 1

    def remove(self, key: Any) -> None:
        if key not in self:
            raise KeyError
        self.discard(key)

    def pop(self) -> Any:
        if not self.used:
            raise KeyError
        self.check_order()
        at = self.finger & self.mask
        while self.states[at] != _FULL:
            at = at + 1 & self.mask
        self.states[at], self.finger = _DELETED, at + 1
        self.used -= 1
        return self.keys[at]

    def clear(self) -> None:
        self.used = self.filled = 0
        self.mask, self.is_ordered = -1, True

    def update(self, *groups: Any) -> None:
        if groups:
            _update(self, groups[0])
            self.update(*groups[1:])

    def difference_update(self, items: Any) -> None:
        for each in list(in_any_order(items)):
            self.discard(each)
        if self.filled - self.used > max(self.mask, _SMALLEST - 1) // 4:
            _resize(self, 4 * self.used)

    def intersection_update(self, items: Any) -> None:
        _holding(self, self.intersection(items))

    def __ior__(self, other: Any) -> Any:
        self.update(_set_only(other))
        return self

    def __isub__(self, other: Any) -> Any:
        self.difference_update(_set_only(other))
        return self

    def __iand__(self, other: Any) -> Any:
        self.intersection_update(_set_only(other))
        return self

    def __ixor__(self, other: Any) -> Any:
        give_up("uses ^= on a set")


@replaces(set)
def _set(items: Any = ()) -> Any:
    """It has no slots until its first member comes."""
    made = new_object(Set)
    made.keys, made.hashes, made.states, made.finger = buffer(0), buffer(0), buffer(0), 0
    made.clear()
    _update(made, items)
    return made


@replaces(frozenset)
def _frozenset(items: Any = ()) -> Any:
    return items if isinstance(items, frozenset) else _holding(new_object(Frozen), set(items))


def display(items: Any, is_folded: bool) -> Any:
    """Python builds one of three constants or more in another way."""
    made = _set(items)
    made.is_ordered = not is_folded
    return made


def _update(self: Any, items: Any) -> None:
    if (
        isinstance(items, set | frozenset | dict)
        and (self.filled + len(items)) * 5 >= max(self.mask, 7) * 3
    ):
        _resize(self, 2 * (self.used + len(items)))
    if not isinstance(items, set | frozenset):
        for each in items:
            self.add(each)
    elif not is_in_arena(items):
        self.update(items.members())
        self.is_ordered = False
    elif items.used:
        self.is_ordered = self.is_ordered and items.is_ordered
        if self.mask < 0:
            _resize(self, 0)
        is_twin = self.filled == 0 and self.mask == items.mask and items.filled == items.used
        for at in range(items.mask + 1):
            if items.states[at] == _FULL and is_twin:
                _put(self, at, items.keys[at], items.hashes[at])
            elif items.states[at] == _FULL:
                _add(self, items.keys[at], items.hashes[at])


def _put(self: Any, at: int, key: Any, hashed: int) -> None:
    self.keys[at], self.hashes[at], self.states[at] = key, hashed, _FULL
    self.used += 1
    self.filled += 1


@shared
def _find(self: Any, key: Any, hashed: int) -> int:
    """The key's slot, or else the first empty one on its way."""
    mask, perturbation = self.mask, hashed
    first = hashed & mask
    while True:
        for at in range(first, first + 1 + _NEIGHBOURS * (first + _NEIGHBOURS <= mask)):
            state = self.states[at]
            if state == _EMPTY or (
                state == _FULL and self.hashes[at] == hashed and self.keys[at] == key
            ):
                return at
        perturbation = shift_unsigned(perturbation, 5)
        first = next_probe(first, perturbation) & mask


@shared
def _add(self: Any, key: Any, hashed: int) -> None:
    if self.mask < 0:
        _resize(self, 0)
    if self.states[at := _find(self, key, hashed)] == _EMPTY:
        # Versions of Python differ on whether a deleted slot is used again.
        self.is_ordered = self.is_ordered and self.filled == self.used
        _put(self, at, key, hashed)
        if self.filled * 5 >= self.mask * 3:
            _resize(self, self.used * (2 if self.used > 50_000 else 4))


@shared
def _resize(self: Any, least: int) -> None:
    keys, hashes, states, mask, size = self.keys, self.hashes, self.states, self.mask, _SMALLEST
    while size <= least:
        size *= 2
    self.keys, self.hashes, self.states = buffer(size), buffer(size), buffer(size)
    self.mask, self.used, self.filled = size - 1, 0, 0
    for at in range(size):
        self.states[at] = _EMPTY
    for at in range(mask + 1):
        if states[at] == _FULL:
            _put(self, _find(self, keys[at], hashes[at]), keys[at], hashes[at])
