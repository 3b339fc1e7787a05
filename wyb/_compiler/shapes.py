"""Laying Python values out as runs of 64-bit words. A shape is inferred from examples.

Exported agents run this too, so it needs only Python 3.8's own library.
"""

from __future__ import annotations

import dataclasses
import struct
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, Callable, Sequence

LONGEST_TEXT = 16  # bytes
_WORD = 2**64


class Misfit(Exception):
    """A value that a shape cannot hold. `path` leads to it, as in `.board[]`."""

    def __init__(self, problem: str, path: str = "") -> None:
        super().__init__(problem, path)
        self.problem, self.path = problem, path

    def __str__(self) -> str:
        return f"{'' if self.path[:1].isalpha() else 'state'}{self.path} {self.problem}"


class Shape:
    cls: Any
    size: int  # in words

    def encode(self, value: Any, words: list[int]) -> None:
        """Append the value's words."""
        raise NotImplementedError

    def decode(self, words: Sequence[int], at: int) -> Any:
        raise NotImplementedError

    def takes(self, value: Any) -> bool:
        """Whether, in a choice, this is the alternative for that value."""
        return isinstance(value, self.cls)

    def misfit(self, value: Any) -> Misfit:
        return Misfit(f"holds {value!r:.40}")


def signed(word: int) -> int:
    return word - _WORD if word >> 63 > 0 else word


@dataclass(frozen=True)
class Nothing(Shape):
    cls, size = type(None), 0

    def encode(self, value: Any, words: list[int]) -> None:
        if value is not None:
            raise self.misfit(value)

    def decode(self, words: Sequence[int], at: int) -> None:
        return None


@dataclass(frozen=True)
class Whole(Shape):
    """An `unsigned` one may use all 64 bits. If it `is_full`, it has been seen to."""

    cls: Any = int
    unsigned: bool = False
    is_full: bool = False
    size = 1

    def encode(self, value: Any, words: list[int]) -> None:
        lowest = 0 if self.unsigned else -_WORD // 2
        if not (self.takes(value) and lowest <= int(value) < lowest + _WORD):
            raise self.misfit(value)
        if self.cls is bool and value not in (0, 1):
            raise self.misfit(value)
        words.append(signed(int(value)))

    def decode(self, words: Sequence[int], at: int) -> Any:
        return self.cls(words[at] % _WORD if self.unsigned else words[at])

    def takes(self, value: Any) -> bool:
        return isinstance(value, self.cls if self.cls.__module__ == "numpy" else ()) or (
            hasattr(value, "__index__") and not isinstance(value, Enum)
        )


@dataclass(frozen=True)
class Real(Shape):
    cls: Any = float
    size = 1

    def encode(self, value: Any, words: list[int]) -> None:
        if not self.takes(value):
            raise self.misfit(value)
        words += struct.unpack("q", struct.pack("d", value))

    def decode(self, words: Sequence[int], at: int) -> Any:
        return struct.unpack("d", struct.pack("q", words[at]))[0]


@dataclass(frozen=True)
class Text(Shape):
    size: int
    cls = str

    def encode(self, value: Any, words: list[int]) -> None:
        if not (self.takes(value) and is_short(value, 8 * self.size)):
            raise self.misfit(value)
        words += struct.unpack(f"<{self.size}q", value.encode().ljust(8 * self.size, b"\0"))

    def decode(self, words: Sequence[int], at: int) -> str:
        return struct.pack(f"<{self.size}q", *words[at : at + self.size]).rstrip(b"\0").decode()

    def takes(self, value: Any) -> bool:
        return isinstance(value, str) and not isinstance(value, Enum)


def is_short(text: str, room: int = LONGEST_TEXT) -> bool:
    return "\0" not in text and len(text.encode(errors="replace")) <= room


@dataclass(frozen=True)
class Named(Shape):
    """A member of an enum."""

    cls: Any
    size = 1

    def encode(self, value: Any, words: list[int]) -> None:
        if not (self.takes(value) and value.name in self.cls._member_names_):
            raise self.misfit(value)
        words.append(self.cls._member_names_.index(value.name))

    def decode(self, words: Sequence[int], at: int) -> Any:
        return self.cls[self.cls._member_names_[words[at]]]


@dataclass(frozen=True)
class Fields(Shape):
    """A tuple, a named tuple or a dataclass."""

    cls: Any
    items: tuple[Shape, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", sum(each.size for each in self.items))

    def encode(self, value: Any, words: list[int]) -> None:
        if not self.takes(value):
            raise self.misfit(value)
        if len(getattr(value, "__dict__", ())) > len(self.items):
            extra = min(vars(value).keys() - field_names(self.cls))
            raise Misfit("is not a field, since its class does not annotate it", f".{extra}")
        for place, (item, part) in enumerate(zip(self.items, parts_of(value))):
            try:
                item.encode(part, words)
            except Misfit as misfit:
                raise Misfit(misfit.problem, step_to(self.cls, place) + misfit.path) from None

    def decode(self, words: Sequence[int], at: int) -> Any:
        parts = []
        for item in self.items:
            parts.append(item.decode(words, at))
            at += item.size
        return self.made(parts)

    def made(self, parts: Sequence[Any]) -> Any:
        if issubclass(self.cls, tuple):
            return tuple.__new__(self.cls, parts)
        made = object.__new__(self.cls)  # __post_init__ may set a field that is stored
        for name, part in zip(field_names(self.cls), parts):
            object.__setattr__(made, name, part)
        return made

    def takes(self, value: Any) -> bool:
        return type(value) is self.cls and (self.cls is not tuple or len(value) == len(self.items))


@dataclass(frozen=True)
class Row(Shape):
    """A sequence. One with no fixed `length` is where its items begin, and their number."""

    cls: Any
    item: Shape
    length: int | None
    longest: int = 0  # where there is no fixed length
    unsigned: frozenset[int] = frozenset()  # places, among plain whole numbers

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", 2 if self.length is None else self.length * self.item.size)

    def encode(self, value: Any, words: list[int]) -> None:
        if not isinstance(value, self.cls):
            raise self.misfit(value)
        if len(value) != self.length:
            raise Misfit("changes its length")
        if self.item == _PLAIN and not self.unsigned and are_words(value):
            words += value
            return
        if not self.unsigned and (memo := _memo(self.item)):
            with suppress(Misfit, TypeError):  # it is met again below
                words += [word for each in map(memo[0], value) for word in each]
                return
        try:
            for place, each in enumerate(value):
                (_UNSIGNED if place in self.unsigned else self.item).encode(each, words)
        except Misfit as misfit:
            raise Misfit(misfit.problem, f"[{place}]{misfit.path}") from None

    def decode(self, words: Sequence[int], at: int) -> Any:
        if self.item == _PLAIN:
            items = list(words[at : at + self.size])
            for place in self.unsigned:
                items[place] %= _WORD
        elif self.item.size and (memo := _memo(self.item)):
            run = iter(words[at : at + self.size])
            items = list(map(memo[1], *[run] * self.item.size))
        else:
            decode, size = self.item.decode, self.item.size
            items = [decode(words, at + place * size) for place in range(self.length or 0)]
        return items if self.cls is list else self.cls(items)

    def takes(self, value: Any) -> bool:
        return type(value) is self.cls and self.length in (None, len(value))


_PLAIN, _UNSIGNED = Whole(), Whole(unsigned=True)


@lru_cache(maxsize=256)
def _memo(shape: Shape) -> Any:
    """Its `encode` and `decode`, for values that never change. A board has few different ones."""

    def words_of(value: Any) -> list[int]:
        words: list[int] = []
        shape.encode(value, words)
        return words

    remember = lru_cache(maxsize=4096, typed=True)
    return _is_value(shape) and (remember(words_of), remember(lambda *x: shape.decode(x, 0)))


def _is_value(shape: Shape) -> bool:
    if isinstance(shape, Either) or (isinstance(shape, Fields) and issubclass(shape.cls, tuple)):
        return all(map(_is_value, shape.items))
    return isinstance(shape, (Nothing, Whole, Text, Named))


def are_words(values: Sequence[Any]) -> bool:
    are_ints = {*map(type, values)} == {int}
    return are_ints and min(values) >= -_WORD // 2 and max(values) < _WORD // 2


@dataclass(frozen=True)
class Either(Shape):
    """A word that says which alternative it is, and then room for each of them.

    None needs no such word beside one other kind. It is -1, and other negative words move down.
    """

    items: tuple[Shape, ...]
    cls, is_optional = object, False

    def __post_init__(self) -> None:
        size = sum(each.size for each in self.items)
        object.__setattr__(self, "is_optional", self._is_optional())
        object.__setattr__(self, "size", size + (not self.is_optional))

    def _is_optional(self) -> bool:
        if len(self.items) != 2 or not isinstance(self.items[0], Nothing):
            return False
        first = self.items[1]
        while isinstance(first, Fields) and first.items:
            first = first.items[0]
        return isinstance(first, Named) or first in (_PLAIN, Whole(bool), Text(1))

    def encode(self, value: Any, words: list[int]) -> None:
        self.encode_by(lambda item, part: item.encode(part, words), value, words)

    def encode_by(self, encode: Callable[[Shape, Any], None], value: Any, words: list[int]) -> None:
        takers = [each for each in self.items if each.takes(value)]
        if not takers:
            raise self.misfit(value)
        first, chosen = len(words), max(takers, key=lambda each: each.cls is type(value))
        words += [] if self.is_optional else [self.items.index(chosen)]
        for item in self.items:
            if item is chosen:
                encode(item, value)
            else:
                words += [0] * item.size
        if self.is_optional and (value is None or words[first] < 0):
            words[first] -= 1

    def decode(self, words: Sequence[int], at: int) -> Any:
        if not self.is_optional:
            before = sum(each.size for each in self.items[: words[at]])
            return self.items[words[at]].decode(words, at + 1 + before)
        if words[at] < -1:
            words, at = [words[at] + 1, *words[at + 1 : at + self.size]], 0
            return self.items[1].decode(words, at)
        return None if words[at] == -1 else self.items[1].decode(words, at)


@lru_cache(maxsize=256)
def field_names(cls: Any) -> tuple[str, ...]:
    """Those that a dataclass leaves out of its comparisons come last."""
    if dataclasses.is_dataclass(cls):
        fields = sorted(dataclasses.fields(cls), key=lambda each: not each.compare)
        return tuple(each.name for each in fields)
    return getattr(cls, "_fields", ())


def parts_of(value: Any) -> Sequence[Any]:
    if isinstance(value, tuple):
        return value
    return [getattr(value, name) for name in field_names(value.__class__)]


def step_to(cls: Any, place: int) -> str:
    return f".{field_names(cls)[place]}" if field_names(cls) else f"[{place}]"


def is_immutable(cls: Any) -> bool:
    params = getattr(cls, "__dataclass_params__", None)
    return issubclass(cls, tuple) or bool(params and params.frozen)
