"""Compiled evaluation: a feature space's pairs, summed against weights or written out.

Each feature set and each user's feature is compiled by itself and called by address. One searcher
for a game then serves every set, and a new feature costs a moment's compiling.
"""

import math
from functools import cache
from typing import Any

import numpy as np

from wyb._eval.inputs import FeatureSpace
from wyb._native.compiler import compile_kernel, plain_kernel
from wyb._native.memory import (
    Floats,
    Struct,
    Words,
    advance,
    call_for_float,
    call_for_int,
    on_stack,
    words,
)
from wyb._native.reuse import per_thread
from wyb._usercode.guards import guard_feature, guard_feature_set
from wyb.kernel import Features, State


class Evaluator(Struct):
    weights: Floats
    dot: int  # the address of the set's `_dot`
    extras: Words  # the address of each single feature
    extra_count: int
    base_size: int
    state_size: int


class Pairs(Struct):
    """A buffer of (index, value) pairs. It checks them, since it may be a user who writes."""

    indices: Words
    values: Floats
    count: int
    capacity: int
    base_size: int

    def add(self, index: int, value: float) -> None:
        if self.count >= self.capacity or not 0 <= index < self.base_size:
            raise IndexError("a feature's index or the number of pairs is out of range")
        self.indices[self.count] = index
        self.values[self.count] = value
        self.count += 1


class _Sum(Struct):
    """Multiplies each pair as it is written, in that order, so every machine gets one total."""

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


def _write(state: State, side: int, out: Features) -> None:
    """Stands for a feature set's `write`."""


def _single(state: State, size: int, side: int) -> float:
    """Stands for a guarded `@feature` function."""
    return 0.0


def _dot(evaluator: Evaluator, state: State, side: int) -> float:
    out = on_stack(_Sum)
    out.weights = evaluator.weights
    out.base_size = evaluator.base_size
    out.total = 0.0
    _write(state, side, out)
    return out.total


def _list(out: Pairs, state: State, side: int) -> int:
    _write(state, side, out)
    return out.count


def _call_single(state: State, size: int, side: int) -> float:
    return _single(state, size, side)


def evaluate(evaluator: Evaluator, state: State, side: int) -> float:
    total = call_for_float(evaluator.dot, evaluator, state, side)
    for extra in range(evaluator.extra_count):
        value = call_for_float(evaluator.extras[extra], state, evaluator.state_size, side)
        total += evaluator.weights[evaluator.base_size + extra] * value
    return total


class _Batch(Struct):
    evaluator: Evaluator
    lister: int  # the address of the set's `_list`
    pairs: Pairs
    states: Words
    sides: Words
    count: int
    numbers: Floats  # one for each state: its score, or its coefficient in the gradient
    indices: Words
    values: Floats
    places: Words  # where each index stands in `indices`; stale entries are harmless


def _list_all(batch: _Batch, row: int) -> int:
    """Fill `batch.pairs` for one state, extras included, and return how many there are."""
    evaluator, pairs = batch.evaluator, batch.pairs
    state, side = advance(batch.states, row * evaluator.state_size), batch.sides[row]
    pairs.count = 0
    count = call_for_int(batch.lister, pairs, state, side)
    for extra in range(evaluator.extra_count):
        pairs.indices[count + extra] = evaluator.base_size + extra
        pairs.values[count + extra] = call_for_float(
            evaluator.extras[extra], state, evaluator.state_size, side
        )
    return count + evaluator.extra_count


def _fill_scores(batch: _Batch) -> None:
    for row in range(batch.count):
        state = advance(batch.states, row * batch.evaluator.state_size)
        batch.numbers[row] = evaluate(batch.evaluator, state, batch.sides[row])


def _fill_rows(batch: _Batch, width: int) -> None:
    for row in range(batch.count):
        for pair in range(_list_all(batch, row)):
            batch.indices[row * width + pair] = batch.pairs.indices[pair]
            batch.values[row * width + pair] = batch.pairs.values[pair]


def _sum_rows(batch: _Batch) -> int:
    """Sum the rows, each times its number, into (indices, values). Returns how many there are."""
    used = 0
    for row in range(batch.count):
        coefficient = batch.numbers[row]
        if coefficient != 0.0:
            for pair in range(_list_all(batch, row)):
                index = batch.pairs.indices[pair]
                place = batch.places[index]
                if place >= used or batch.indices[place] != index:
                    place = batch.places[index] = used
                    batch.indices[place], batch.values[place] = index, 0.0
                    used += 1
                batch.values[place] += coefficient * batch.pairs.values[pair]
    return used


def single_feature_address(name: str, function: object) -> int:
    """Compile `function(state, side)` with bounds checks, to be called as (state, size, side)."""
    guarded = guard_feature(name, function)
    return compile_kernel(_call_single, f"the feature {name}", {_single: guarded}).address


class CompiledFeatures:
    """A feature space as machine code. `states` is always an int64 array, a state a row."""

    def __init__(self, space: FeatureSpace) -> None:
        self.space = space
        self._label = f"the {space.name} features"
        base, game = space.base, space.game
        self._write = base.write if game._trusted else guard_feature_set(base, game._state_size)
        sink = _Sum if game._trusted else _CheckedSum
        substitutes = {_write: self._write, _Sum: sink, Features: sink}
        self._dot = compile_kernel(_dot, self._label, substitutes).address
        self._extras = np.array(
            [single_feature_address(*extra) for extra in space.extras.items()], np.int64
        )
        self._lister = 0

    def evaluator(self, weights: np.ndarray) -> Evaluator:
        if weights.shape != (self.space.size,):
            raise ValueError(f"{self._label} need {self.space.size} weights, not {weights.shape}")
        return Evaluator(
            weights=weights,
            dot=self._dot,
            extras=self._extras,
            extra_count=len(self._extras),
            base_size=self.space.base_size,
            state_size=self.space.game._state_size,
        )

    def scores(self, weights: np.ndarray, states: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """The evaluation of each state, from its side's view."""
        scores = np.zeros(len(states))
        batch = _Batch(evaluator=self.evaluator(weights), numbers=scores)
        plain_kernel(_fill_scores, "batch evaluation")(self._filled(batch, states, sides))
        return scores

    def rows(self, states: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each state's indices and values, padded with zeros to `max_pairs` columns."""
        indices = words(len(states), self.space.max_pairs)
        values = np.zeros(indices.shape)
        batch = self.listing(indices=indices, values=values)
        plain_kernel(_fill_rows, "feature rows")(
            self._filled(batch, states, sides), self.space.max_pairs
        )
        return indices, values

    def gradient(
        self, states: np.ndarray, sides: np.ndarray, coefficients: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The first `count` states' features times their coefficients, as (indices, values)."""
        rows = min(len(states), len(sides), len(coefficients))
        if count > rows or states.shape[1] != self.space.game._state_size:
            raise ValueError("the arrays are too small")
        batch: Any = _summing_batch(self)
        batch.states, batch.sides, batch.numbers, batch.count = states, sides, coefficients, count
        used = plain_kernel(_sum_rows, "gradients")(batch)
        return batch.indices[:used].copy(), batch.values[:used].copy()

    def listing(self, **fields: object) -> _Batch:
        """An empty batch that can list pairs."""
        if not self._lister:
            substitutes = {_write: self._write, Features: Pairs}
            self._lister = compile_kernel(_list, f"{self._label} as pairs", substitutes).address
        space = self.space
        pairs = Pairs(
            indices=words(space.max_pairs),
            values=np.zeros(space.max_pairs),
            capacity=space.max_pairs - len(self._extras),
            base_size=space.base_size,
        )
        unweighted = Evaluator(
            extras=self._extras,
            extra_count=len(self._extras),
            base_size=space.base_size,
            state_size=space.game._state_size,
        )
        return _Batch(evaluator=unweighted, lister=self._lister, pairs=pairs, **fields)

    def _filled(self, batch: Any, states: np.ndarray, sides: np.ndarray) -> _Batch:
        shape = len(sides), self.space.game._state_size
        batch.states = np.ascontiguousarray(states, np.int64).reshape(shape)
        batch.sides, batch.count = np.ascontiguousarray(sides, np.int64), len(sides)
        return batch


@per_thread
def _summing_batch(features: CompiledFeatures) -> _Batch:
    size = features.space.size
    return features.listing(indices=words(size), values=np.zeros(size), places=words(size))


@cache
def compiled_features(space: FeatureSpace) -> CompiledFeatures:
    return CompiledFeatures(space)
