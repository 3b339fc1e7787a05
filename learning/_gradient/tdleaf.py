"""TD-Leaf(lambda) (Baxter, Tridgell and Weaver, 1998).

Each search ends at a leaf, whose evaluation gave the root its score. Let v(t) be
tanh(score / scale) from the first side's view, with the game's result as the last v. Move each
leaf's v(t) by the later changes in v, each discounted by lambda for every ply that it lies ahead.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from learning._coordinates import SATURATED, score_factor
from learning._gradient.online import GradientLearner, GradientSettings, Lesson
from wyb._engine import (
    DECIDED,
    NO_LEAF,
    Floats,
    SelfPlay,
    Struct,
    Trace,
    Weights,
    per_thread,
    plain_kernel,
    real_number,
    result_for_first_side,
)


@dataclass(frozen=True)
class TdLeafSettings(GradientSettings):
    trace_decay: float = 0.7
    """Lambda: at 0 a leaf learns from the next search alone, and at 1 from the result alone."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("lambda", self.trace_decay, 0, 1)


class _Study(Struct):
    """What is worked out from a trace. Each array has a row for each ply."""

    trace: Trace
    opponent: int  # the side that does not learn, if there is one
    scores: Floats  # over the scale, and from the first side's view
    values: Floats
    slopes: Floats  # the loss's derivative by each leaf's score

    squared_error: float
    samples: int
    leaves: int
    saturated: int


def _scale_scores(study: _Study, factor: float) -> None:
    trace = study.trace
    for ply in range(trace.plies):
        score = trace.scores[ply] * (1 - 2 * trace.movers[ply])
        study.scores[ply] = score if abs(score) > DECIDED else score * factor


def _find_slopes(study: _Study, trace_decay: float) -> None:
    trace = study.trace
    study.squared_error, study.samples, study.leaves, study.saturated = 0.0, 0, 0, 0
    later, error, cut = result_for_first_side(trace.outcome), 0.0, False
    for ply in range(trace.plies - 1, -1, -1):
        study.slopes[ply] = 0.0
        # What follows a random move says nothing about the positions before it.
        cut = cut or trace.explored[ply] != 0
        if trace.movers[ply] == study.opponent:
            continue
        value, view = study.values[ply], trace.leaf_views[ply]
        change = 0.0 if cut else later - value
        error = 0.0 if cut else change + trace_decay * error
        later, cut = value, False
        study.squared_error += change * change
        study.samples += 1
        if view != NO_LEAF:  # finished and solved leaves owe nothing to the weights
            study.slopes[ply] = -error * (1 - value * value) * (1 - 2 * view)
            study.leaves += 1
            study.saturated += abs(study.scores[ply]) > SATURATED


@per_thread
def _study_of(rows: int) -> _Study:
    return _Study(scores=np.zeros(rows), values=np.zeros(rows), slopes=np.zeros(rows))


def lesson_of(trace: Trace, weights: Weights, sides: tuple[int, ...], trace_decay: float) -> Lesson:
    """The gradient of half the squared errors, with their targets held fixed."""
    study: Any = _study_of(len(trace.scores))
    study.trace, study.opponent = trace, 1 - sides[0] if len(sides) == 1 else -1
    plies = trace.plies
    plain_kernel(_scale_scores, "TD-Leaf's scores")(study, score_factor(weights))
    # NumPy's tanh, since the C library's differs from one system to another.
    np.tanh(study.scores[:plies], out=study.values[:plies])
    plain_kernel(_find_slopes, "TD-Leaf's errors")(study, trace_decay)
    movers, leaves, views = map(np.asarray, (trace.movers, trace.leaves, trace.leaf_views))
    gradient = weights.model.gradient(movers, leaves, views, study.slopes, plies)
    return Lesson(*gradient, study.squared_error, study.samples, study.leaves, study.saturated)


class TdLeaf(GradientLearner):
    Settings = TdLeafSettings
    loss_name = "td_error"
    table_prior = 10.0

    @staticmethod
    def learn_from_games(job: tuple[SelfPlay, GradientSettings], numbers: range) -> list[Lesson]:
        play, settings = job
        assert isinstance(settings, TdLeafSettings)
        return [
            lesson_of(trace, play.weights, play.learning_sides(number), settings.trace_decay)
            for number, trace in zip(numbers, play.traces(numbers), strict=True)
        ]
