"""The types of compiled values. They are inferred, and only ever widen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from wyb._compiler.shapes import Shape
from wyb._compiler.traps import Trap

_MOST_ALTERNATIVES, _DEEPEST = 16, 6


class Type:
    pass


@dataclass(frozen=True)
class Scalar(Type):
    cls: type
    c: str
    may_be_bool: bool = False


BOOL, INT, WIDE = Scalar(bool, "W"), Scalar(int, "W"), Scalar(int, "Wide")
INT_OR_BOOL = Scalar(int, "W", may_be_bool=True)
FLOAT, TEXT = Scalar(float, "double"), Scalar(str, "Text")
WORDS = (BOOL, INT, INT_OR_BOOL)
WHOLES = (*WORDS, WIDE)
NUMBERS = (*WHOLES, FLOAT)


@dataclass(frozen=True, eq=False)
class Static(Type):
    """One object that is known when compiling, such as None or a function. It takes no room."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


NONE, UNSET = Static(None), Static(object())


class Phantom(Type):
    """Exists only while one C function is written: a closure, a bound method or a generator."""


@dataclass(frozen=True)
class Member(Type):
    """Of an enum, as its place there."""

    cls: Any


@dataclass(frozen=True)
class Numpy(Type):
    """A number from an array. It is held as `plain`, and its arithmetic is NumPy's."""

    cls: Any
    plain: Scalar


class Guess:
    """That something may be compiled the quick way. If it is revoked, inference starts again."""

    revocations: ClassVar[int] = 0
    holds = True

    def revoke(self) -> None:
        Guess.revocations += self.holds
        self.holds = False


@dataclass(frozen=True)
class Tuple(Type):
    """Passed by value: also a range, a frozen dataclass or a list that never changes."""

    items: tuple[Type, ...]
    cls: Any = tuple
    guesses: frozenset[Guess] = frozenset()  # that this list never changes


@dataclass(frozen=True)
class Union(Type):
    alternatives: tuple[Type, ...]


@dataclass(frozen=True)
class View(Type):
    """A pointer into laid-out data: a constant, or memory that the caller owns."""

    shape: Shape
    width: int  # the bytes in a word
    access: str = "constant"  # or "read" or "write"
    guesses: frozenset[Guess] = field(default=frozenset())  # that this slice needs no copy


@dataclass(frozen=True)
class Pointer(Type):
    """To the engine's own arrays."""

    c: str
    item: Type


@dataclass(frozen=True)
class Reference(Type):
    """To one of the engine's structs."""

    cls: Any


class Cell:
    """The type of a field, a container's items or a function's result, as far as it is known."""

    changes: ClassVar[int] = 0
    type: Type | None = None

    def widen(self, other: Type) -> Type:
        if has_phantom(other):
            raise Trap("keeps a generator or an inner function for later")
        wider = join(self.type, other) if self.type else other
        if wider != self.type:
            self.type = wider
            Cell.changes += 1
        return wider


class Heap(Type):
    """A list or an object in the arena. All that may meet in one variable share their cells."""

    def __init__(self, cls: Any) -> None:
        self.cls, self._cells = cls, dict[str, Cell]()
        self._merged_into: Heap | None = None

    @property
    def root(self) -> Heap:
        return self._merged_into.root if self._merged_into else self

    @property
    def cells(self) -> dict[str, Cell]:
        return self.root._cells

    def cell(self, name: str = "item") -> Cell:
        return self.cells.setdefault(name, Cell())

    def merge(self, other: Heap) -> None:
        if self != other:
            cells, other.root._merged_into = other.cells, self.root
            Cell.changes += 1
            for name, cell in cells.items():
                if cell.type:
                    self.cell(name).widen(cell.type)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Heap) and self.root is other.root

    def __hash__(self) -> int:
        return hash(self.cls)


def alternatives(of: Type) -> tuple[Type, ...]:
    return of.alternatives if isinstance(of, Union) else (of,)


def within(of: Type, depth: int = 0) -> Iterator[Type]:
    """It, and all that it holds by value."""
    if depth > 2 * _DEEPEST:
        raise Trap("nests tuples ever more deeply")
    yield of
    if isinstance(of, Tuple | Union):
        for part in of.items if isinstance(of, Tuple) else of.alternatives:
            yield from within(part, depth + 1)


def has_phantom(of: Type) -> bool:
    return any(isinstance(each, Phantom) for each in within(of))


def may_change(of: Type) -> bool:
    """Whether it holds a list or an object, or what is only guessed never to change."""
    return any(isinstance(each, Heap) or getattr(each, "guesses", ()) for each in within(of))


def revoke_guesses(of: Type) -> None:
    for guess in getattr(of, "guesses", ()):
        guess.revoke()


def takes_room(of: Type) -> bool:
    if isinstance(of, Tuple):
        return any(map(takes_room, of.items))
    return not isinstance(of, Static | Phantom)


def family(of: Type) -> object:
    """A union has one alternative for each."""
    if isinstance(of, Tuple):
        return of.cls, len(of.items)
    if isinstance(of, View):
        return replace(of, guesses=frozenset())
    return int if of in WHOLES else (Heap, of.cls) if isinstance(of, Heap) else of


def join(one: Type, other: Type) -> Type:
    if one == other:
        return one
    found = {family(each): each for each in alternatives(one)}
    for each in alternatives(other):
        found[family(each)] = _join_kin(found.get(family(each), each), each)
    if len(found) == 1:
        return found.popitem()[1]
    union = Union(tuple(found.values()))
    if has_phantom(union):
        raise Trap("keeps a generator or an inner function for later")
    lists = [each for each in found.values() if isinstance(each, Tuple | Heap) and each.cls is list]
    for each in lists if len(lists) > 1 else ():
        revoke_guesses(each)
    if len(found) > _MOST_ALTERNATIVES:
        raise Trap("keeps too many kinds of value in one place")
    return union


def _join_kin(one: Any, other: Any) -> Type:
    if one == other:
        return one
    if isinstance(one, Heap):
        one.merge(other)
        return one
    if isinstance(one, Scalar):
        return WIDE if WIDE in (one, other) else INT_OR_BOOL
    if isinstance(one, Tuple):
        one = replace(one, items=tuple(map(join, one.items, other.items)))
    return replace(one, guesses=one.guesses | other.guesses)


def class_of(of: Type) -> Any:
    """That of the Python objects that it stands for."""
    if isinstance(of, Static):
        return type(of.value)
    return getattr(of.shape if isinstance(of, View) else of, "cls", object)
