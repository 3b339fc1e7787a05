"""What the engine's own kernels work with: bare arrays and C-like structs."""

import ctypes
from array import array
from functools import cache
from itertools import accumulate
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, get_type_hints

import numpy as np

from wyb._compiler.types import BOOL, FLOAT, INT, TEXT, Pointer, Reference, Type
from wyb.kernel import State

Words = State
"""A pointer to 64-bit integers. From Python, pass a contiguous int64 array."""

Floats = list[float]
"""A pointer to doubles. From Python, pass a contiguous float64 array."""

if TYPE_CHECKING:  # a kernel widens what it reads from any of them
    Bytes: TypeAlias = Any
    Shorts: TypeAlias = Any
    Ints: TypeAlias = Any
    Singles: TypeAlias = Any
else:
    Bytes, Shorts, Ints, Singles = list[np.uint8], list[np.int16], list[np.int32], list[np.float32]
"""Pointers to narrower numbers, of which a vector instruction takes more at once."""

_ARRAYS: dict[object, tuple[type, Pointer]] = {
    Words: (np.int64, Pointer("W", INT)),
    Floats: (np.float64, Pointer("double", FLOAT)),
    Bytes: (np.uint8, Pointer("U1", INT)),
    Shorts: (np.int16, Pointer("I2", INT)),
    Ints: (np.int32, Pointer("I4", INT)),
    Singles: (np.float32, Pointer("float", FLOAT)),
}
_NUMBERS: dict[object, Type] = {int: INT, bool: BOOL, float: FLOAT, str: TEXT}
_CACHE_LINE = 64
_HUGE_PAGE_WORDS = 2**21 // 8


class Placeholder(SimpleNamespace):
    """Stands for what a library's substitutes supply."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class Struct:
    """A record that Python and kernels share. Annotate its fields, as in a dataclass.

    A field is an int, bool, float, a pointer or another Struct, and starts at zero. The record
    keeps alive whatever it points to.
    """

    fields: ClassVar[dict[str, type]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, localns={cls.__name__: cls})
        cls.fields = {name: kind for name, kind in hints.items() if name != "fields"}
        for slot, (name, kind) in enumerate(cls.fields.items()):
            is_number = kind in _NUMBERS
            setattr(cls, name, _number(slot, kind) if is_number else _Pointer(name, slot, kind))

    def __init__(self, **values: object) -> None:
        self._words = array("q", bytes(8 * len(self.fields)))
        self._floats = memoryview(self._words).cast("B").cast("d")
        self.address = self._as_parameter_ = self._words.buffer_info()[0]
        for name, value in values.items():
            if name not in self.fields:
                raise TypeError(f"{type(self).__name__} has no field {name!r}")
            setattr(self, name, value)


def _number(slot: int, kind: type) -> property:
    def set_word(record: Struct, value: int) -> None:
        record._words[slot] = int(value)

    def set_float(record: Struct, value: float) -> None:
        record._floats[slot] = float(value)

    if kind is float:
        return property(lambda record: record._floats[slot], set_float)
    return property(lambda record: kind(record._words[slot]), set_word)


class _Array:
    """For ctypes, the type of a kernel's parameter. It also takes an address, as of a tensor."""

    def __init__(self, element: type) -> None:
        self._element = np.dtype(element)

    def address(self, target: Any) -> int:
        if target.dtype != self._element or not target.flags.c_contiguous:
            raise TypeError(f"a kernel needs a contiguous array of {self._element} here")
        if target.size and target.flags.writeable:  # this way is five times as quick
            return ctypes.addressof(ctypes.c_char.from_buffer(target))
        return target.ctypes.data

    def from_param(self, target: Any) -> ctypes.c_long:
        return ctypes.c_long(target if isinstance(target, int) else self.address(target))


class _Pointer:
    """It has no `__get__`, so Python reads the target straight from the record's dictionary."""

    def __init__(self, name: str, slot: int, kind: type) -> None:
        self._name, self._slot = name, slot
        self._array = _Array(_ARRAYS[kind][0]) if kind in _ARRAYS else None

    def __set__(self, record: Struct, target: Any) -> None:
        if record.__dict__.get(self._name) is not target:  # finding an array's address is slow
            address = self._array.address(target) if self._array else target.address
            record._words[self._slot], record.__dict__[self._name] = address, target


def argument_type(kind: Type) -> Any:
    """For ctypes."""
    arrays: dict[Type, _Array] = {pointer: _Array(each) for each, pointer in _ARRAYS.values()}
    return arrays.get(kind, ctypes.c_double if kind == FLOAT else ctypes.c_long)


def type_of(annotation: Any) -> Type | None:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return Reference(annotation)
    return _ARRAYS[annotation][1] if annotation in _ARRAYS else _NUMBERS.get(annotation)


@cache
def field_types(cls: type[Struct]) -> dict[str, Any]:
    return {name: type_of(kind) for name, kind in cls.fields.items()}


def signature(function: Any) -> tuple[list[Any], Any]:
    """An entry's parameters and result, from its annotations."""
    *parameters, result = map(type_of, get_type_hints(function).values())
    return parameters, FLOAT if result == FLOAT else INT


def words(*shape: int) -> Any:
    return np.zeros(shape, np.int64)


def floats(*shape: int) -> Any:
    return np.zeros(shape)


def aligned(values: np.ndarray) -> Any:
    """A copy that starts on a cache line, so that no vector instruction straddles two."""
    block = np.empty(values.nbytes + _CACHE_LINE, np.uint8)
    first = -block.ctypes.data % _CACHE_LINE
    copy = block[first : first + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def rows(count: int, *sizes: int) -> list[Any]:
    """For each size, so many arrays of words. Those of one number lie together."""
    block = np.zeros((count, sum(sizes)), np.int64)
    return [block[:, end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


def shared_words(count: int) -> tuple[Any, Any]:
    """For a table that is read at random: one memory, as words and as floats."""
    pages = words(count)
    if count >= _HUGE_PAGE_WORDS // 4:
        # NumPy asks Linux for huge pages from 4 MB up, and only whole, aligned ones are given.
        block = np.empty(count + 2 * _HUGE_PAGE_WORDS, np.int64)
        first = -block.ctypes.data // 8 % _HUGE_PAGE_WORDS
        (pages := block[first : first + count]).fill(0)
    return pages, pages.view(np.float64)


def struct_like(fields: type) -> Any:
    """With a named tuple's fields."""
    return type(f"Native{fields.__name__}", (Struct,), {"__annotations__": get_type_hints(fields)})
