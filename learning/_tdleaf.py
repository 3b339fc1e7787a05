"""TD-Leaf(lambda) (Baxter, Tridgell and Weaver, 1998).

Each search ends at a leaf, whose evaluation gave the root its score. Let v(t) be
tanh(score / scale) from the first side's view, with the game's result as the last v. Move each
leaf's v(t) by the later changes in v, each discounted by lambda for every ply that it lies ahead.
"""

from dataclasses import dataclass

import numpy as np

from learning._gradient_learner import GradientLearner, GradientSettings, Lesson, sparse_gradient
from learning._self_play import SelfPlay, play_traced, result_for_first_side, scaled_scores
from wyb._arena.playout import Trace
from wyb._errors import real_number
from wyb._search.seat import NO_LEAF
from wyb._weights.weights import Weights


@dataclass(frozen=True)
class TdLeafSettings(GradientSettings):
    trace_decay: float = 0.7
    """Lambda: at 0 a leaf learns from the next search alone, and at 1 from the result alone."""

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("lambda", self.trace_decay, 0, 1)


def lesson_of(trace: Trace, weights: Weights, sides: tuple[int, ...], trace_decay: float) -> Lesson:
    """The gradient of half the squared errors, with their targets held fixed."""
    own = np.flatnonzero((trace.movers == sides[0]) | (trace.movers == sides[-1]))
    movers, views = trace.movers[own], trace.leaf_views[own]
    scores = scaled_scores(trace.scores[own], weights) * (1 - 2 * movers)
    values = np.tanh(scores)
    changes = np.append(values[1:], result_for_first_side(trace.outcome)) - values

    # What follows a random move says nothing about the positions before it.
    random_so_far = np.append(0, np.cumsum(trace.explored))
    cut = np.diff(random_so_far[np.append(own, len(trace.movers))]) > 0
    changes[cut] = 0.0
    errors, error = [], 0.0
    for change, is_cut in zip(changes[::-1].tolist(), cut[::-1].tolist(), strict=True):
        error = 0.0 if is_cut else change + trace_decay * error
        errors.append(error)

    # Finished and solved leaves owe nothing to the weights.
    evaluated = views != NO_LEAF
    slopes = -np.array(errors[::-1]) * (1 - values**2) * (1 - 2 * views) * evaluated
    gradient = sparse_gradient(weights, movers, trace.leaves[own], views, slopes)
    return Lesson(*gradient, float(np.sum(changes**2)), len(own), scores[evaluated])


class TdLeaf(GradientLearner):
    Settings = TdLeafSettings
    loss_name = "td_error"
    table_prior = 10.0

    @staticmethod
    def learn_from_game(job: tuple[SelfPlay, GradientSettings], number: int) -> Lesson:
        play, settings = job
        assert isinstance(settings, TdLeafSettings)
        trace = play_traced(play, number)
        return lesson_of(trace, play.weights, play.learning_sides(number), settings.trace_decay)
