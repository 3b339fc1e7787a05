"""Runs a game's functions uncompiled, and holds each single call to the contract."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from operator import getitem
from types import CodeType, FrameType
from typing import Any

from wyb._compiler.shapes import Misfit, are_words
from wyb._compiler.sources import imports_numpy
from wyb._rules.form import FIRST_DIGEST, declared
from wyb._rules.spec import ANSWERS, SMALLEST_WORD, GameSpec, most_pairs, width_of
from wyb._rules.spec_reader import code_of
from wyb._rules.storage import FIELDS, STATES
from wyb._rules.usercode.breach import Breach, BreachError, Fault
from wyb._rules.usercode.files import innermost_line, recall_source
from wyb._rules.usercode.watchdog import RanTooLong, bounded
from wyb._rules.usercode.watched import (
    ArrayWords,
    WatchedPairs,
    WatchedWords,
    check_finite,
    check_word,
)
from wyb.kernel import Board, FeatureSet

Function = Callable[..., Any]
Words = Sequence[int]

_UNWRITTEN = SMALLEST_WORD
_END_THE_LOOP = (
    "make sure that every path through the loop nears its end, and that no range is vast"
)

_MOVES = "make each move of whole numbers, short strings and enum members, in tuples and not lists"
_REMEDIES: dict[type, str] = {
    IndexError: "test that the index is in range before you use it",
    RecursionError: "make sure that every chain of calls ends",
    ZeroDivisionError: "handle the position in which the divisor is 0",
}


class Inspector:
    """Each method makes one call, and returns its answer or raises a BreachError.

    `watching` also catches what Python would let pass, at several times the cost.
    """

    def __init__(self, spec: GameSpec, watching: bool = True) -> None:
        self._spec, self._watching = spec, watching

    def shown(self, move: int) -> Any:
        """As the game's author has it."""
        with suppress(KeyError):
            return move if move < FIRST_DIGEST else repr(self._spec.form.move(None, move))
        return move

    def ask(self, name: str, function: Function, state: Words, *numbers: int) -> Any:
        def call() -> int | float:
            answer = function(self._words(state), *numbers)
            if name == "clock_share":
                return check_finite(answer, "returned")
            return _check_answer(name, answer)

        return self._run(name, function, state, call, *numbers[: name == "move_score"])

    def moves(
        self, name: str, function: Function, state: Words, max_moves: int, fewest: int
    ) -> list[int]:
        def call() -> list[int]:
            buffer = self._words([_UNWRITTEN] * max_moves, "moves", writable=True)
            count = _check_answer(name, function(self._words(state), buffer), max_moves, fewest)
            moves = [check_word(move, "listed") for move in buffer[:count]]
            if _UNWRITTEN in moves:
                raise Fault(
                    f"returned {count}, but left moves[{moves.index(_UNWRITTEN)}] unwritten",
                    "write moves[count] = move, add 1 to count, and return count at the end",
                )
            if min(moves, default=0) < 0:
                raise Fault(
                    f"listed the move {min(moves)}",
                    "number the moves from 0 up; give a pass a number above all the others",
                )
            return moves

        return self._run(name, function, state, call)

    def change(self, name: str, function: Function, state: Words, *move: int) -> tuple[int, ...]:
        """The state after `play` or `recompute`."""

        def call() -> tuple[int, ...]:
            words = self._words(state, writable=True)
            answer = function(words, *move)
            if isinstance(answer, list) and answer is not words:
                raise Fault("returned a new state", "change the state in place, and return nothing")
            if len(words) != len(state):
                raise Fault("changed the state's length", "keep the length that start gives")
            return tuple(words) if self._watching else check_state(words, "stored")

        return self._run(name, function, state, call, *move)

    def value(self, name: str, function: Function, state: Words, side: int) -> float:
        """A single feature, or a move ordering."""

        def call(words: list[int]) -> float:
            return check_finite(function(words, side), "returned")

        return self._describe(name, function, state, call)

    def pairs(self, features: FeatureSet, state: Words, side: int) -> dict[int, float]:
        def call(words: list[int]) -> dict[int, float]:
            out = WatchedPairs(width_of(features), most_pairs(features))
            features.write(words, side, out)
            return out.vector

        return self._describe(f"the feature set {features.name!r}", features.write, state, call)

    def cells(self, board: Board, blamed: Function, state: Words) -> list[int]:
        """The index of each cell's content."""

        def call() -> list[int]:
            words, read = self._words(state), declared(board.content_at or getitem)
            words = self._spec.form.state(words) if board.content_at else words
            held = [check_word(read(words, cell), "returned") for cell in range(sum(board.rows))]
            for cell, content in enumerate(held):
                if not 0 <= content < len(board.contents):
                    raise Fault(
                        f"has {len(board.contents)} contents, but cell {cell} holds {content}",
                        "list a Content for each number from 0 up, or give a content_at that "
                        "turns a cell into its place in that list",
                    )
            return held

        return self._run("BOARD", blamed, state, call)

    def plain(self, name: str, function: Function, state: Words, call: Callable[[], Any]) -> Any:
        """A function that is never compiled. `call` runs it, and may raise a Fault."""
        return self._run(name, function, state, call)

    def breach(
        self,
        name: str,
        function: Function,
        state: Words | None,
        fault: Fault,
        *move: int,
        place: tuple[str, int] | None = None,
    ) -> BreachError:
        """For a fault found after the call. Without a file and line, it is laid at the `def`."""
        recall_source(function)
        code = code_of(function)
        return self._error(
            name, place or (code.co_filename, code.co_firstlineno), state, fault, *move
        )

    def _words(self, words: Words, name: str = "state", writable: bool = False) -> list[int]:
        return WatchedWords(words, name, writable) if self._watching else list(words)

    def _describe(self, name: str, function: Function, state: Words, call: Function) -> Any:
        def attempt() -> Any:
            try:
                return call(self._words(state))
            except AttributeError:
                if not imports_numpy(function.__globals__):
                    raise
                return call(ArrayWords(state))

        return self._run(name, function, state, attempt)

    def _run(
        self, name: str, function: Function, state: Words, call: Callable[[], Any], *move: int
    ) -> Any:
        if self._watching:  # which reads the line that it is on
            recall_source(function)
        try:
            return bounded(call)
        except (Exception, RanTooLong) as failure:
            recall_source(function)
            code = code_of(function)
            place = innermost_line(failure) or (code.co_filename, _returning_line(call, code))
            raise self._error(name, place, state, _as_fault(failure), *move) from None

    def _error(
        self, name: str, place: tuple[str, int], state: Words | None, fault: Fault, *move: int
    ) -> BreachError:
        shown = self._show(state) if state else None
        return BreachError(
            Breach(name, *place, fault.problem, fault.remedy, shown, *map(self.shown, move))
        )

    def _show(self, state: Words) -> str:
        for show in filter(None, [self._spec.format_board, self._spec.form.state]):
            with suppress(Exception, RanTooLong):
                return str(bounded(partial(show, list(state))))
        return str(list(state))


def check_state(state: Any, verb: str) -> tuple[int, ...]:
    if not hasattr(state, "__len__") or isinstance(state, str | dict | set):
        raise Fault(f"{verb} {state if state is None else 'a ' + type(state).__name__}", STATES)
    if are_words(state):
        return tuple(state)
    return tuple(check_word(word, verb) for word in state)


def _check_answer(name: str, answer: Any, max_moves: int = 0, fewest: int = 1) -> int:
    lowest, highest, remedy = ANSWERS[name]
    if name.endswith("_moves"):
        lowest, highest = min(lowest, fewest), max_moves
    # True and False would pass for sides, but an outcome that is one is surely a mistake.
    mistaken = isinstance(answer, bool) and name == "outcome"
    if mistaken or not hasattr(answer, "__index__") or not lowest <= answer <= highest:
        raise Fault(f"returned {answer!r:.40}", f"return {remedy}")
    return int(answer)


def _as_fault(failure: BaseException) -> Fault:
    if isinstance(failure, Fault):
        return failure
    if isinstance(failure, RanTooLong):
        return Fault(str(failure), _END_THE_LOOP)
    if isinstance(failure, Misfit):
        return Fault(
            f"gave a result in which {failure}", _MOVES if failure.path[:1].isalpha() else FIELDS
        )
    remedy = _REMEDIES.get(type(failure), "mend that line, or what it is given")
    return Fault(f"raised {type(failure).__name__}: {str(failure)[:200]}", remedy)


def _returning_line(call: Callable[[], Any], code: CodeType) -> int:
    """Repeat a call that gave a bad answer, to see which `return` gave it."""
    line = code.co_firstlineno

    def note(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal line
        if event == "return" and frame.f_code is code:
            line = frame.f_lineno

    before = sys.getprofile()
    sys.setprofile(note)
    with suppress(Exception, RanTooLong):
        bounded(call)
    sys.setprofile(before)
    return line
