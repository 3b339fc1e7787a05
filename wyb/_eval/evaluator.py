"""A model as machine code. Each pair is multiplied by its weight as it is written."""

from typing import Any

import numpy as np

from wyb._compiler.memory import Floats, Struct, Words, floats, words
from wyb._compiler.primitives import advance, call_for_float, on_stack
from wyb._eval.auto.accumulator import Accumulators, accumulated, new_accumulators
from wyb._eval.feature_rows import contiguous
from wyb._eval.inputs import Inputs
from wyb._rules import inlined as rules
from wyb._rules.builds import Library, widening
from wyb._rules.calls import NativeGame
from wyb._rules.guards import GAME
from wyb._rules.pairs import features_known, is_sound, write_features
from wyb.kernel import State


class Evaluator(Struct):
    game: NativeGame
    score: int  # the address of `score`
    weights: Floats
    accumulators: Accumulators


class _Sum(Struct):
    """Adds in the order written, so that every machine gets one total."""

    weights: Floats
    total: float

    def clear(self) -> None:
        self.total = 0.0

    def add(self, index: int, value: float) -> None:
        if GAME.feature_set.is_guarded and not is_sound(index, value):
            raise IndexError
        self.put(index, value)

    def put(self, index: int, value: float) -> None:
        self.total += self.weights[index] * value


def score(evaluator: Evaluator, state: State, side: int) -> float:
    out = on_stack(_Sum)
    out.weights = evaluator.weights
    write_features(evaluator.game, state, side, out)
    if GAME.slots == 0:
        return out.total
    return out.total + accumulated(evaluator.game, evaluator.accumulators, state, side)


def evaluate(evaluator: Evaluator, state: State, side: int) -> float:
    """By address, so that one searcher serves every model."""
    return call_for_float(evaluator.score, evaluator, state, side)


def _fill_scores(
    evaluator: Evaluator, states: Words, sides: Words, scores: Floats, packed: Words, count: int
) -> None:
    for row in range(count):
        rules.pack(evaluator.game, advance(states, row * evaluator.game.size), packed)
        scores[row] = evaluate(evaluator, packed, sides[row])


def new_evaluator(inputs: Inputs) -> Evaluator:
    """It needs its weights: see `Model.install`."""
    evaluator = Evaluator()
    if inputs.layout:
        evaluator.accumulators = new_accumulators(inputs.game, inputs.wiring)
    return evaluator


def link(evaluator: Evaluator, inputs: Inputs, build: Any) -> Library:
    """Give it the code for these inputs, and for the width of the network that it holds."""
    layout, both = inputs.layout, evaluator.accumulators if inputs.layout else None
    sizes = {
        "slots": np.size(both.reader.values) if both else 0,
        "units": both.tables.width if both else 0,
        "has_windows": bool(layout and inputs.has_auto and layout.shapes),
        "has_board": bool(layout and layout.board),
    }

    def known() -> dict[str, Any]:
        cells = inputs.game.cells_call() if sizes["has_board"] else None
        return features_known(inputs.game, inputs.base, inputs.extras) | sizes | {"cells": cells}

    key = "evaluation", inputs.name, inputs.added, *sizes.values()
    library = build.library(key, {"score": score, "scores": _fill_scores}, "the evaluation", known)
    evaluator.game, evaluator.score = library.native, library.kernels["score"].address
    return library


def scores_of(
    inputs: Inputs, evaluator: Evaluator, states: np.ndarray, sides: np.ndarray
) -> np.ndarray:
    states, sides = contiguous(inputs, states, sides)
    scores, game = floats(len(sides)), inputs.game
    batch = states, sides, scores, words(game.state_size), len(sides)
    widening(lambda: link(evaluator, inputs, game.build).kernels["scores"](evaluator, *batch))
    return scores
