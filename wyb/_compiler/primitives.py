"""Functions that only compiled code can call: those of the C header, and the compiler's own."""

# mypy: disable-error-code="empty-body"
from collections.abc import Callable
from typing import Any, TypeVar

from wyb._compiler.memory import Bytes, Floats, Shorts, Struct, Words

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Record = TypeVar("_Record", bound=Struct)


def marked(mark: str) -> Callable[[_Function], _Function]:
    def apply(function: _Function) -> _Function:
        function.compiles_as = mark  # type: ignore[attr-defined]
        return function

    return apply


checked = marked("checked")
"""It and all that it calls keep Python's meaning or trap. The engine's own code checks nothing."""

shared = marked("shared")
"""In the prelude: a C function of its own, where the others are written out at each use."""

in_c, in_c_and_may_fail = marked("c"), marked("c, may fail")
"""The header has a function of this name. Any body here is for code that runs uncompiled."""


# The compiler's own.


def advance(start: Any, count: int) -> Any:
    """The pointer `count` elements further on."""


def on_stack(kind: type[_Record]) -> _Record:
    """An uninitialised struct that lives until the kernel returns, in registers if it can."""


def scratch(size: int) -> Words:
    """Uninitialised words that live until the kernel returns. `size` must be a constant."""


def call_for_int(address: int, *arguments: object) -> int:
    """Call a kernel of another library by its address."""


def call_for_float(address: int, *arguments: object) -> float:
    """As `call_for_int`, for a kernel that returns a float."""


def trap_site() -> int:
    """In `except Trap`: the number by which `site_numbered` finds its place and cause."""


def view(start: Words, shape: Any, width: Any, access: str) -> Any:
    """The value that is laid out there, without a copy."""


def lay_out(value: Any, target: Any) -> None:
    """Store all of a value in a view."""


def by_type(value: Any, function: Any) -> Any:
    """`function(value)`, compiled apart for each type that the value may have."""


def may_reshape() -> bool:
    """In `except Trap`, a constant: whether some trap there would not happen with a copy."""


def wrapped(number: int) -> int:
    """Its low 64 bits, with a sign."""


# In the header.


@in_c
def copy_words(source: Words, target: Words, count: int) -> None:
    target[:count] = source[:count]


@in_c
def as_floats(start: Words) -> Floats:
    """The same memory, read as doubles."""


@in_c
def as_bytes(start: Words) -> Bytes:
    """The same memory, read as bytes."""


@in_c
def fold(one: int, other: int) -> int:
    """The two halves of the 128-bit product, combined by exclusive or."""


@in_c
def differing_bytes(one: Bytes, other: Bytes) -> int:
    """A bit for each of 64 bytes."""


@in_c
def exchange_lanes(sums: Shorts, added: Shorts, removed: Shorts, count: int) -> None:
    """`sums += added - removed`."""


@in_c
def weigh_squares(sums: Shorts, weights: Shorts, bits: int, count: int) -> int:
    """The sum of `weights * (clip(sums, 0, 2**bits)**2 >> bits)`, for up to 11 bits."""


@in_c
def prefetch(start: Words, place: int) -> None:
    """Start loading this memory into the processor's cache."""


@in_c
def keep(start: Words) -> None:
    """Make the optimiser assume that this memory is read."""


@in_c_and_may_fail
def read_clock(clock: int) -> float:
    """Seconds on one of the `time.CLOCK_*` clocks."""


@in_c_and_may_fail
def check_stop() -> None:
    """Abandon the whole call if this thread has been told to stop, or a signal's handler raises."""


@in_c_and_may_fail
def call_python(function: int, first: int, second: int, start: Words, third: int) -> Words:
    """`function` is an `id`. It gets four whole numbers, and returns an address or raises."""
