"""What the engine's own kernels work with: raw arrays, C-like structs and a few primitives.

Kernels get bare pointers rather than NumPy arrays, so nothing is reference-counted and a call
passes one register for each argument. Nothing here imports Numba: `lowering` gives each
primitive its machine code.
"""

from array import array
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar, get_type_hints

import numpy as np

from wyb.kernel import State

Words = State
"""A pointer to 64-bit integers. From Python, pass a contiguous int64 array."""

Floats = list[float]
"""A pointer to doubles. From Python, pass a contiguous float64 array."""

if TYPE_CHECKING:  # a kernel widens what it reads from any of them
    Bytes: TypeAlias = Any
    Shorts: TypeAlias = Any
    Ints: TypeAlias = Any
else:
    Bytes, Shorts, Ints = list[np.uint8], list[np.int16], list[np.int32]
"""Pointers to narrower numbers, of which a vector instruction takes more at once."""

ELEMENTS: dict[object, np.dtype] = {
    Words: np.dtype(np.int64),
    Floats: np.dtype(np.float64),
    Bytes: np.dtype(np.uint8),
    Shorts: np.dtype(np.int16),
    Ints: np.dtype(np.int32),
}
LANES = 64
"""How many shorts the vector primitives take at once."""

_CACHE_LINE = 64
_HUGE_PAGE_WORDS = 2**21 // 8


class Placeholder(SimpleNamespace):
    """Stands for what `compile_kernel`'s substitutes supply."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class Struct:
    """A record that Python and kernels share. Annotate its fields, as in a dataclass.

    A field is an int, bool, float, a pointer or another Struct, and starts at zero. The record
    keeps alive whatever it points to.
    """

    fields: ClassVar[dict[str, type]]

    def __init_subclass__(cls) -> None:
        cls.fields = {name: kind for name, kind in get_type_hints(cls).items() if name != "fields"}
        for slot, (name, kind) in enumerate(cls.fields.items()):
            is_number = kind in (int, bool, float)
            setattr(cls, name, _number(slot, kind) if is_number else _Pointer(name, slot, kind))

    def __init__(self, **values: object) -> None:
        self._words = array("q", bytes(8 * len(self.fields)))
        self._floats = memoryview(self._words).cast("B").cast("d")
        self.address = self._words.buffer_info()[0]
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


class _Pointer:
    """It has no `__get__`, so Python reads the target straight from the record's dictionary."""

    def __init__(self, name: str, slot: int, kind: type) -> None:
        self._name, self._slot, self._element = name, slot, ELEMENTS.get(kind)

    def __set__(self, record: Struct, target: Any) -> None:
        targets = record.__dict__
        if targets.get(self._name) is target:  # finding an array's address is slow
            return
        if self._element is None:
            record._words[self._slot] = target.address
        elif target.dtype == self._element and target.flags.c_contiguous:
            record._words[self._slot] = target.ctypes.data
        else:
            raise TypeError(f"{self._name} must be a contiguous array of {self._element}")
        targets[self._name] = target


def words(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.int64)


def aligned(values: np.ndarray) -> Any:
    """A copy that starts on a cache line, so that no vector instruction straddles two."""
    block = np.empty(values.nbytes + _CACHE_LINE, np.uint8)
    first = -block.ctypes.data % _CACHE_LINE
    copy = block[first : first + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def words_on_huge_pages(count: int) -> np.ndarray:
    """For a table that is read at random. A system without huge pages gives ordinary ones."""
    if count < _HUGE_PAGE_WORDS // 4:
        return words(count)
    # NumPy asks Linux for huge pages from 4 MB up, and only whole, aligned ones are given.
    block = np.empty(count + 2 * _HUGE_PAGE_WORDS, np.int64)
    first = -block.ctypes.data // 8 % _HUGE_PAGE_WORDS
    pages = block[first : first + count]
    pages.fill(0)
    return pages


_Record = TypeVar("_Record", bound=Struct)


def advance(start: Any, count: int) -> Any:
    """The pointer `count` elements further on."""
    raise NotImplementedError("compiled code only")


def on_stack(kind: type[_Record]) -> _Record:
    """An uninitialised struct that lives until the kernel returns, in registers if it can."""
    raise NotImplementedError("compiled code only")


def scratch(size: int) -> Words:
    """Uninitialised words that live until the kernel returns. `size` must be a constant."""
    raise NotImplementedError("compiled code only")


def as_floats(start: Words) -> Floats:
    """The same memory, read as doubles."""
    raise NotImplementedError("compiled code only")


def differing_bytes(one: Bytes, other: Bytes) -> int:
    """A bit for each of 64 bytes."""
    raise NotImplementedError("compiled code only")


def narrow_words(source: Words, target: Bytes) -> None:
    """The low bytes of 64 words, in one store, so that `differing_bytes` need not wait for them."""
    raise NotImplementedError("compiled code only")


def exchange_lanes(sums: Shorts, added: Shorts, removed: Shorts) -> None:
    """`sums += added - removed`, over LANES shorts."""
    raise NotImplementedError("compiled code only")


def weigh_squares(sums: Shorts, weights: Shorts, bits: int) -> int:
    """The sum of `weights * (clip(sums, 0, 2**bits)**2 >> bits)` over LANES, for up to 11 bits."""
    raise NotImplementedError("compiled code only")


def prefetch(start: Words) -> None:
    """Start loading this memory into the processor's cache."""
    raise NotImplementedError("compiled code only")


def keep(word: int) -> None:
    """Make the optimiser assume that this word is used, so that it drops no work that led to it."""
    raise NotImplementedError("compiled code only")


def readable(start: Words, size: int) -> Any:
    """A read-only array over the memory, for code that is compiled with bounds checks."""
    raise NotImplementedError("compiled code only")


def writable(start: Words, size: int) -> Any:
    """An array over the memory, for code that is compiled with bounds checks."""
    raise NotImplementedError("compiled code only")


def load_flag(flag: Words) -> int:
    """Read a word that another thread may set. A plain read would be hoisted out of its loop."""
    raise NotImplementedError("compiled code only")


def read_clock(clock: int) -> float:
    """Seconds on one of the `time.CLOCK_*` clocks."""
    raise NotImplementedError("compiled code only")


def call_for_int(address: int, *arguments: object) -> int:
    """Call a separately compiled kernel by its address. Its exceptions pass through."""
    raise NotImplementedError("compiled code only")


def call_for_float(address: int, *arguments: object) -> float:
    """As `call_for_int`, for a kernel that returns a float."""
    raise NotImplementedError("compiled code only")


def attempt_for_int(address: int, *arguments: object) -> tuple[bool, int]:
    """As `call_for_int`, but it gives whether the kernel failed, and otherwise its result."""
    raise NotImplementedError("compiled code only")


def attempt_for_float(address: int, *arguments: object) -> tuple[bool, float]:
    """As `attempt_for_int`, for a kernel that returns a float."""
    raise NotImplementedError("compiled code only")
