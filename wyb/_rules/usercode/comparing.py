"""Holding machine code to what Python answers, and explaining where the two part."""

import dis
import math
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from wyb._native.departures import Cause, Departure
from wyb._native.graph import checked_nodes, codes_within, imports_numpy
from wyb._rules.usercode.breach import BreachError, Fault
from wyb._rules.usercode.inspector import Function, Inspector
from wyb._rules.usercode.samples import sampled_positions
from wyb._rules.usercode.twins import Feature, Twin

_ROUNDING = 1e-5  # NumPy keeps a float32 narrow where compiled code widens it

_FOR_SETS = (
    "a compiled set has its items in another order, so go through sorted(...) of the set instead"
)
_FOR_NUMPY = (
    "put int(...) or float(...) round each number from a narrow array, and np.array(...) round a "
    "part of the state, which is a list"
)
_OTHERWISE = "use no global that changes, and keep large whole numbers and floats apart"


def compare_on_samples(twin: Twin) -> None:
    for position in sampled_positions(twin.game):
        for number in twin.numbers(position):
            _compare(twin, position.state, number)


def _compare(twin: Twin, state: Sequence[int], number: int) -> None:
    """A failure is left to the guards: the engine may never ask about this position."""
    found = _outcome(twin, state, number)
    if _is_endless(found):  # each sample would take as long
        explain([twin], state, number)
    if isinstance(found, Exception) or (isinstance(found, float) and not math.isfinite(found)):
        return
    inspector = _inspector(twin, watching=False)
    try:
        expected = twin.uncompiled(inspector, state, number)
    except BreachError:
        if isinstance(twin, Feature) and imports_numpy(twin.function):
            return  # it may use an array's methods on the state
        raise
    problem = _difference(expected, found)
    if problem and expected == twin.uncompiled(inspector, state, number):  # unless it is random
        raise disagreement(
            inspector, twin.label, twin.function, state, problem, *_move(twin, number)
        )


def _difference(expected: Any, found: Any, place: str = "") -> str | None:
    if isinstance(expected, dict):
        parts = (
            _difference(expected.get(at, 0), found.get(at, 0), f" at index {at}")
            for at in expected | found
        )
        return next(filter(None, parts), None)
    if expected == found or (
        isinstance(found, float) and math.isclose(expected, found, rel_tol=_ROUNDING, abs_tol=1e-6)
    ):
        return None
    return two_answers(f"{expected!s:.80}{place}", found)


def two_answers(uncompiled: object, compiled: object) -> str:
    return f"gave {uncompiled!s:.100} uncompiled, but {compiled!s:.80} compiled"


def disagreement(
    inspector: Inspector,
    name: str,
    function: Function,
    state: Sequence[int],
    problem: str,
    *move: int,
) -> BreachError:
    """No one line is known to be at fault, so this names the likeliest cause."""
    place = _first_set(function)
    remedy = _FOR_SETS if place else _FOR_NUMPY if imports_numpy(function) else _OTHERWISE
    return inspector.breach(name, function, state, Fault(problem, remedy), *move, place=place)


def explain(twins: Sequence[Twin], state: Sequence[int], number: int) -> NoReturn:
    """Raise why the code that these twins share has failed. Python's own account is the best."""
    twin = twins[0]
    failure = _outcome(twin, state, number)
    if not _is_endless(failure):
        for each in twins:
            each.uncompiled(_inspector(each), state, number)
    inspector, move = _inspector(twin), _move(twin, number)
    if isinstance(failure, Departure):
        fault, place = Fault(*failure.cause.value), _line_of(failure, twin.function)
        raise inspector.breach(twin.label, twin.function, state, fault, *move, place=place)
    problem = "failed when compiled, but not when uncompiled"
    raise disagreement(inspector, twin.label, twin.function, state, problem, *move)


def _outcome(twin: Twin, state: Sequence[int], number: int) -> Any:
    """The compiled answer, or the exception."""
    try:
        return twin.compiled(np.array(state, np.int64), number)
    except Exception as failure:
        return failure


def _is_endless(outcome: Any) -> bool:
    return isinstance(outcome, Departure) and outcome.cause is Cause.ENDLESS


def _inspector(twin: Twin, watching: bool = True) -> Inspector:
    return Inspector(twin.game.spec.format_board, watching)


def _move(twin: Twin, number: int) -> list[int]:
    return [number] if twin.label in ("play", "move_score") else []


def _line_of(departure: Departure, function: Function) -> tuple[str, int] | None:
    for node in checked_nodes(function):
        if node.fingerprint == departure.fingerprint:
            code = node.function.__code__
            return code.co_filename, code.co_firstlineno + departure.lines_down
    return None


def _first_set(function: Function) -> tuple[str, int] | None:
    for node in checked_nodes(function):
        for code in codes_within(node.function.__code__):
            for step in dis.get_instructions(code):
                named = step.opname == "LOAD_GLOBAL" and step.argval == "set"
                if (named or step.opname == "BUILD_SET") and step.positions:
                    return code.co_filename, step.positions.lineno or code.co_firstlineno
    return None
