"""Compiled calls of a game's functions. A user's is checked, and runs in Python if it traps."""

# mypy: disable-error-code="arg-type"
import copy
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from wyb._compiler.memory import Placeholder, Words
from wyb._compiler.prelude.support import remembered_as
from wyb._compiler.primitives import (
    as_bytes,
    as_floats,
    call_python,
    checked,
    copy_words,
    lay_out,
    may_reshape,
    scratch,
    trap_site,
    view,
    wrapped,
)
from wyb._compiler.traps import Trap
from wyb._rules.calls import NativeGame
from wyb._rules.form import FIRST_DIGEST, number_of
from wyb.kernel import State

GAME: Any = Placeholder()
"""What is known of the game when compiling: see `Build`."""


@dataclass(eq=False)
class Call:
    """`kind` is one of the classes below."""

    NEVER_COMPILED: ClassVar = ("flat", "features")

    kind: Any
    name: str
    function: Callable[..., Any]
    is_guarded: bool
    index: int = 0  # among those that the library's fallback knows
    low: int = 0
    high: int = 0
    takes: str = ""  # after the state: "move", "number", "moves" or nothing
    flat: Any = None  # the function in the flat form, for Python to call
    features: Any = None  # the set that it writes


def ask(game: NativeGame, call: Call, state: State, number: int, out: Any) -> Any:
    """The state is read where it lies, or else from a copy. If that traps too, Python is asked."""
    if not call.is_guarded:
        return call.kind.run(call, viewed, state, number, out)
    try:
        return _checked(call, viewed, state, number, out)
    except Trap:
        site = trap_site()
        if may_reshape():
            try:
                return _checked(call, copied, state, number, out)
            except Trap:
                site = trap_site()
        return call.kind.take(call_python(game.fallback, call.index, site, state, number), out)


@checked
def _checked(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
    return call.kind.run(call, read, state, number, out)


def viewed(state: State) -> Any:
    return view(state, GAME.shape, GAME.width, "read")


def copied(state: State) -> Any:
    return copy.deepcopy(viewed(state))


def _move(read: Any, state: State, number: int) -> Any:
    if GAME.are_moves_numbers:
        if GAME.listing is not None and number >= FIRST_DIGEST:
            raise ValueError
        return number
    return remembered_as(number, number_of, lambda: GAME.listing(read(state)))


def _within(call: Call, answer: Any) -> int:
    if call.name == "hash_key":
        return wrapped(answer)
    number = operator.index(answer)
    if call.is_guarded and not call.low <= number <= call.high:
        raise ValueError
    return number


class Question:
    """Its answer is a whole number. `take` reads what Python has answered in its place."""

    @staticmethod
    def run(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
        if call.takes == "":
            return _within(call, call.function(read(state)))
        answer = call.function(
            read(state), _move(read, state, number) if call.takes == "move" else number
        )
        if call.name == "random_move" and GAME.listing is not None:
            return -1 if answer is None or answer == -1 else number_of(answer)
        return _within(call, answer)

    @staticmethod
    def take(answer: Words, out: Any) -> Any:
        return answer[0]


class Amount:
    @staticmethod
    def run(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
        subject = read(state)
        answer = float(
            0 + (call.function(subject, number) if call.takes else call.function(subject))
        )
        if call.is_guarded and not math.isfinite(answer):
            raise ValueError
        return answer

    @staticmethod
    def take(answer: Words, out: Any) -> Any:
        return as_floats(answer)[0]


class Listing:
    """It stops early once it has `number` moves, if it can."""

    @staticmethod
    def run(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
        moves, count = view(out, GAME.moves, 8, "write"), 0
        if call.takes == "moves":
            return _within(call, call.function(read(state), moves))
        for move in call.function(read(state)):
            moves[count] = number_of(move)
            count += 1
            if count == number:
                break
        return _within(call, count)

    @staticmethod
    def take(answer: Words, out: Any) -> Any:
        for place in range(answer[0]):
            out[place] = answer[place + 1]
        return answer[0]


class Play:
    @staticmethod
    def run(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
        child, move = view(out, GAME.shape, GAME.width, "write"), _move(read, state, number)
        if read is viewed:
            copy_words(state, out, GAME.packed_words)
            answer = call.function(child, move)
        else:
            answer = call.function(changed := copied(state), move)
            lay_out(changed, child)
        if (
            call.is_guarded
            and isinstance(answer, GAME.shape.cls)
            and answer is not (child if read is viewed else changed)
        ):
            raise ValueError

    @staticmethod
    def take(answer: Words, out: Any) -> Any:
        copy_words(answer, out, GAME.packed_words)


class Cells:
    """`high` is the number of cells, and `low` the number of contents."""

    @staticmethod
    def run(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
        subject = read(state) if call.takes else view(state, GAME.words, GAME.width, "read")
        # A store to `out` might change the state, for all that clang knows, and one here cannot.
        cells, strays = as_bytes(scratch((call.high + 7) // 8)), False
        for cell in range(call.high):
            content = operator.index(call.function(subject, cell) if call.takes else subject[cell])
            strays |= (content < 0) | (content >= call.low)
            cells[cell] = content
        if call.is_guarded and strays:
            raise ValueError
        for cell in range(call.high):
            out[cell] = cells[cell]

    @staticmethod
    def take(answer: Words, out: Any) -> Any:
        for cell in range(answer[0]):
            out[cell] = as_bytes(answer)[8 * (cell + 1)]


class Pairs:
    @staticmethod
    def run(call: Call, read: Any, state: State, number: int, out: Any) -> Any:
        out.clear()
        call.function(read(state), number, out)

    @staticmethod
    def take(answer: Words, out: Any) -> Any:
        out.clear()
        for pair in range(answer[0]):
            out.put(answer[2 * pair + 1], as_floats(answer)[2 * pair + 2])
