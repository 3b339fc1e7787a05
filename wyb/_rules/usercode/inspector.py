"""Runs a game's functions uncompiled, and holds each single call to the contract."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import FrameType
from typing import Any

from wyb._compiler.shapes import Misfit, are_words
from wyb._compiler.sources import imports_numpy
from wyb._rules.caller import Caller, Words
from wyb._rules.form import FIRST_DIGEST, declared
from wyb._rules.position import canonical
from wyb._rules.spec import ANSWERS, SMALLEST_WORD, Action, GameSpec, most_pairs, width_of
from wyb._rules.storage import FIELDS, STATES
from wyb._rules.usercode.breach import Breach, BreachError, Fault
from wyb._rules.usercode.files import innermost_line, recall_source
from wyb._rules.usercode.pictures import check_path, check_picture
from wyb._rules.usercode.watchdog import RanTooLong, bounded
from wyb._rules.usercode.watched import (
    ArrayWords,
    WatchedPairs,
    WatchedWords,
    check_finite,
    check_word,
)
from wyb.kernel import Board, FeatureSet, Picture

Function = Callable[..., Any]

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


class Inspector(Caller):
    """Each method makes one call, and returns its answer or raises a BreachError.

    `watching` also catches what Python would let pass, at several times the cost.
    """

    def __init__(self, spec: GameSpec, watching: bool = True) -> None:
        super().__init__(spec)
        self._watching = watching

    def shown(self, move: int) -> Any:
        """As the game's author has it."""
        with suppress(KeyError):
            return move if move < FIRST_DIGEST else repr(self.spec.form.move(None, move))
        return move

    def state_from(self, name: str, returned: Any) -> Words:
        try:
            return check_state(returned, "returned")
        except Fault as fault:
            raise self.breach(name, (), fault) from None

    def ask(self, name: str, state: Words, *numbers: int) -> Any:
        def call(function: Function) -> int | float:
            answer = function(self._words(state), *numbers)
            if name == "clock_share":
                return check_finite(answer, "returned")
            return _check_answer(name, answer, self.spec)

        return self.run(name, state, call, *numbers[: name == "move_score"])

    def listed(self, name: str, state: Words) -> list[int]:
        def call(function: Function) -> list[int]:
            buffer = self._words([_UNWRITTEN] * self.spec.max_moves, "moves", writable=True)
            count = _check_answer(name, function(self._words(state), buffer), self.spec)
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

        return self.run(name, state, call)

    def played(self, state: Words, move: int) -> tuple[int, ...]:
        return self.changed("play", state, move)

    def changed(self, name: str, state: Words, *move: int) -> tuple[int, ...]:
        """The state after `play` or `recompute`."""

        def call(function: Function) -> tuple[int, ...]:
            words = self._words(state, writable=True)
            answer = function(words, *move)
            if isinstance(answer, list) and answer is not words:
                raise Fault("returned a new state", "change the state in place, and return nothing")
            if len(words) != len(state):
                raise Fault("changed the state's length", "keep the length that start gives")
            return tuple(words) if self._watching else check_state(words, "stored")

        return self.run(name, state, call, *move)

    def action(self, state: Words, move: int) -> Action:
        def call(action_of: Function) -> Action:
            if canonical(action := action_of(list(state), move)) != action:
                raise Fault(
                    f"returned {action!r:.40}",
                    "return a whole number, a string, None, or a tuple of those",
                )
            return action

        return self.run("action_of", state, call)

    def cells(self, board: Board, state: Words) -> list[int]:
        def call(_: Function) -> list[int]:
            found = Caller.cells(self, board, self._words(state))
            held = [check_word(each, "returned") for each in found]
            for cell, content in enumerate(held):
                if not 0 <= content < len(board.contents):
                    raise Fault(
                        f"has {len(board.contents)} contents, but cell {cell} holds {content}",
                        "list a Content for each number from 0 up, or give a content_at that "
                        "turns a cell into its place in that list",
                    )
            return held

        # With no `content_at`, a stray number in a cell was put there by a move.
        return self.run("BOARD", state, call, function=board.content_at or self.spec.play)

    def viewed(self, state: Words) -> Picture | None:
        def call(picture: Function) -> Picture:
            return check_picture(picture(list(state)))

        view = self.spec.view
        return self.run("picture", state, call, function=view.picture) if view else None

    def path(self, state: Words, action: Action) -> tuple[str, ...]:
        if not (view := self.spec.view):
            return ()
        picture = _latest_picture(self, tuple(state))
        return self.run(
            "path", state, lambda path: check_path(path(action), picture), function=view.path
        )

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

    def run(self, name: str, state: Words, call: Function, *move: int, function: Any = None) -> Any:
        """`call` runs the function that it is given, by default the contract's of this name."""
        function = function or getattr(self.spec, name)
        if self._watching:  # which reads the line that it is on
            recall_source(function)
        try:
            return bounded(call, function)
        except (Exception, RanTooLong) as failure:
            place = innermost_line(failure) or _returning_line(call, function)
            fault = _as_fault(failure)
            raise self.breach(name, state, fault, *move, function=function, place=place) from None

    def breach(
        self,
        name: str,
        state: Words,
        fault: Fault,
        *move: int,
        function: Any = None,
        place: tuple[str, int] | None = None,
    ) -> BreachError:
        """Without a file and line, the fault is laid at the function's `def`."""
        recall_source(function := function or getattr(self.spec, name))
        code, shown = declared(function).__code__, self._show(state) if state else None
        place = place or (code.co_filename, code.co_firstlineno)
        return BreachError(
            Breach(name, *place, fault.problem, fault.remedy, shown, *map(self.shown, move))
        )

    def _words(self, words: Words, name: str = "state", writable: bool = False) -> list[int]:
        return WatchedWords(words, name, writable) if self._watching else list(words)

    def _describe(self, name: str, function: Function, state: Words, call: Function) -> Any:
        def attempt(function: Function) -> Any:
            try:
                return call(self._words(state))
            except AttributeError:
                if not imports_numpy(function.__globals__):
                    raise
                return call(ArrayWords(state))

        return self.run(name, state, attempt, function=function)

    def _show(self, state: Words) -> str:
        for show in filter(None, [self.spec.format_board, self.spec.form.state]):
            with suppress(Exception, RanTooLong):
                return str(bounded(show, list(state)))
        return str(list(state))


_latest_picture = lru_cache(maxsize=1)(Inspector.viewed)  # `path` is asked for each action


def check_state(state: Any, verb: str) -> tuple[int, ...]:
    if not hasattr(state, "__len__") or isinstance(state, str | dict | set):
        raise Fault(f"{verb} {state if state is None else 'a ' + type(state).__name__}", STATES)
    if are_words(state):
        return tuple(state)
    return tuple(check_word(word, verb) for word in state)


def _check_answer(name: str, answer: Any, spec: GameSpec) -> int:
    lowest, highest = spec.range_of(name)
    # True and False would pass for sides, but an outcome that is one is surely a mistake.
    mistaken = isinstance(answer, bool) and name == "outcome"
    if mistaken or not hasattr(answer, "__index__") or not lowest <= answer <= highest:
        raise Fault(f"returned {answer!r:.40}", f"return {ANSWERS[name][2]}")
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


def _returning_line(call: Function, function: Function) -> tuple[str, int]:
    """Repeat a call that gave a bad answer, to see which `return` gave it."""
    line = (code := declared(function).__code__).co_firstlineno

    def note(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal line
        if event == "return" and frame.f_code is code:
            line = frame.f_lineno

    before = sys.getprofile()
    sys.setprofile(note)
    with suppress(Exception, RanTooLong):
        bounded(call, function)
    sys.setprofile(before)
    return code.co_filename, line
