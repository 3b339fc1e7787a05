"""Constant dicts and sets as tables, and the hashes that Python and compiled code must agree on."""

from dataclasses import dataclass
from typing import Any

from wyb._compiler.digests import digest
from wyb._compiler.prelude.dicts import Mapping, first_slot
from wyb._compiler.prelude.sets import Algebra
from wyb._compiler.prelude.support import give_up
from wyb._compiler.prelude.support import hash_of as compiled_hash
from wyb._compiler.shapes import Misfit, is_immutable, parts_of

_FEW = 8  # keys, which are quicker to go through than to hash


def _place(self: Any, key: Any) -> int:
    if len(self.slots) == 0:
        for at, each in enumerate(self.held):
            if each == key:
                return at
        return -1
    mask = len(self.slots) - 1
    slot = first_slot(compiled_hash(key), mask)
    while (at := self.slots[slot]) >= 0 and self.held[at] != key:
        slot = slot + 1 & mask
    return at


@dataclass(frozen=True, eq=False)
class FrozenDict(Mapping):
    held: list[Any]
    given: list[Any]
    slots: list[int]
    place = _place

    def __len__(self) -> int:
        return len(self.held)

    def places(self) -> Any:
        return range(len(self.held))


@dataclass(frozen=True, eq=False)
class ConstantSet(Algebra):
    held: list[Any]
    slots: list[int]
    is_ordered: bool

    def __len__(self) -> int:
        return len(self.held)

    def __contains__(self, key: Any) -> bool:
        return _place(self, key) >= 0

    def members(self) -> Any:
        return self.held

    def __iter__(self) -> Any:
        if not self.is_ordered and len(self.held) > 1:
            give_up("depends on the order of a set, which sorted(...) would fix")
        return self.held


class ConstantFrozenSet(ConstantSet):
    STANDS_FOR = frozenset


def frozen(value: Any) -> Any:
    if type(value) is dict:
        return FrozenDict(list(value), list(value.values()), _slots(list(value)))
    if type(value) in (set, frozenset):
        is_ordered = all(_steady(each) == each for each in value)
        held = list(value) if is_ordered else sorted(value, key=hash_of)
        cls = ConstantSet if type(value) is set else ConstantFrozenSet
        return cls(held, _slots(held), is_ordered)
    if isinstance(value, dict | set | frozenset):
        raise Misfit(f"is a {type(value).__name__}")
    return value


def _slots(keys: list[Any]) -> list[int]:
    hashes = [*map(hash_of, keys)]
    slots = [-1] * (2 << len(keys).bit_length() if len(keys) > _FEW else 0)
    for at, hashed in enumerate(hashes if slots else ()):
        slot = (hashed ^ hashed % 2**64 >> 29) % len(slots)
        while slots[slot] >= 0:
            slot = (slot + 1) % len(slots)
        slots[slot] = at
    return slots


def hashes_as_number(cls: Any) -> bool:
    return cls.__hash__ is int.__hash__ or (cls.__module__ == "numpy" and hasattr(cls, "__index__"))


def _steady(key: Any) -> Any:
    """Python hashes strings, None and enums' members differently in each process."""
    if type(key) is frozenset:
        return frozenset(map(_steady, key))
    if is_immutable(type(key)):
        parts = tuple(map(_steady, parts_of(key)))
        return key if parts == tuple(parts_of(key)) else parts
    return key if hashes_as_number(type(key)) else digest(key)


def hash_of(key: Any) -> int:
    return hash(_steady(key))
