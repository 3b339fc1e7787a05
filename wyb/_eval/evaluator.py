"""A model as machine code. Each pair is multiplied by its weight as it is written."""

import math
from functools import cache

import numpy as np

from wyb._eval.auto.accumulator import Accumulators, new_accumulators
from wyb._eval.feature_rows import contiguous, extra_addresses
from wyb._eval.inputs import Inputs
from wyb._native.compiler import plain_kernel
from wyb._native.memory import (
    Floats,
    Struct,
    Words,
    advance,
    attempt_for_float,
    call_for_float,
    on_stack,
)
from wyb._rules.calls import NativeGame
from wyb._rules.pairs import write
from wyb._rules.spec import write_nothing
from wyb._rules.usercode.guarded_calls import fail, feature_value
from wyb._rules.usercode.guards import compile_set
from wyb.kernel import Features, State


class Evaluator(Struct):
    game: NativeGame
    weights: Floats
    dot: int  # the address of the set's `_dot`, or 0 if it writes nothing
    extras: Words  # the address of each single feature
    extra_count: int
    base_size: int
    accumulators: Accumulators
    accumulate: int  # the address of their kernel, or 0 if there is no layout


class _Sum(Struct):
    """Adds in the order written, so that every machine gets one total."""

    weights: Floats
    total: float
    base_size: int

    def add(self, index: int, value: float) -> None:
        self.total += self.weights[index] * value


class _CheckedSum(_Sum):
    def add(self, index: int, value: float) -> None:
        if not (0 <= index < self.base_size and math.isfinite(value)):
            raise IndexError("a feature's index or value is out of range")
        self.total += self.weights[index] * value


def _dot(evaluator: Evaluator, state: State, side: int) -> float:
    out = on_stack(_Sum)
    out.weights = evaluator.weights
    out.base_size = evaluator.base_size
    out.total = 0.0
    write(state, side, out)
    return out.total


def evaluate(evaluator: Evaluator, state: State, side: int) -> float:
    total = 0.0
    if evaluator.dot != 0:
        failed, total = attempt_for_float(evaluator.dot, evaluator, state, side)
        if failed:
            fail(evaluator.game, evaluator.dot, state, side)
    for extra in range(evaluator.extra_count):
        value = feature_value(evaluator.game, evaluator.extras[extra], state, side)
        total += evaluator.weights[evaluator.base_size + extra] * value
    if evaluator.accumulate != 0:
        total += call_for_float(evaluator.accumulate, evaluator.accumulators, state, side)
    return total


class _Batch(Struct):
    states: Words
    sides: Words
    scores: Floats


def _fill_scores(evaluator: Evaluator, batch: _Batch, count: int) -> None:
    for row in range(count):
        state = advance(batch.states, row * evaluator.game.size)
        batch.scores[row] = evaluate(evaluator, state, batch.sides[row])


def new_evaluator(inputs: Inputs) -> Evaluator:
    """It needs its weights: see `Model.install`."""
    evaluator = Evaluator(
        game=inputs.game.native,
        dot=0 if inputs.base.write is write_nothing else _dot_address(inputs),
        extras=extra_addresses(inputs),
        extra_count=len(inputs.extras),
        base_size=inputs.base_size,
    )
    if inputs.layout:
        evaluator.accumulators = new_accumulators(inputs.game, inputs.wiring)
    return evaluator


def scores_of(
    inputs: Inputs, evaluator: Evaluator, states: np.ndarray, sides: np.ndarray
) -> np.ndarray:
    states, sides = contiguous(inputs, states, sides)
    batch = _Batch(states=states, sides=sides, scores=(scores := np.zeros(len(sides))))
    plain_kernel(_fill_scores, "batch evaluation")(evaluator, batch, len(sides))
    return scores


@cache
def _dot_address(inputs: Inputs) -> int:
    sink = _CheckedSum if inputs.game.guarded else _Sum
    return compile_set(inputs.game, inputs.base, _dot, {_Sum: sink, Features: sink})
