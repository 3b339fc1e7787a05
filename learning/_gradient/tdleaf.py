"""TD-Leaf(lambda) (Baxter, Tridgell and Weaver, 1998).

Each search ends at a leaf, whose evaluation gave the root its score. Let v(t) be
tanh(score / scale) from the first side's view, with the game's result as the last v. Move each
leaf's v(t) by the later changes in v, each discounted by lambda for every ply that it lies ahead.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from learning._coordinates import count_saturated
from learning._gradient.online import Gradient, OnlineLearner
from learning._gradient.returns import Lessons, lessons_of
from learning._options import TdLeafOptions
from wyb._engine import SelfPlay, Weights


def gradients_of(lessons: Lessons, weights: Weights) -> Iterator[Gradient]:
    """Of half of each game's squared errors, with their targets held fixed."""
    leaves, views, searchers, values, targets, ends, _ = lessons
    errors = targets - values
    slopes = errors * (1 - values**2) * (2 * views - 1)
    for first, end in pairwise([0, *ends.tolist()]):
        game, count = np.s_[first:end], end - first
        sparse = weights.model.gradient(
            searchers[game], leaves[game], views[game], slopes[game], count
        )
        squared = float(np.sum(errors[game] ** 2))
        yield Gradient(*sparse, squared, count, count_saturated(values[game]))


class TdLeaf(OnlineLearner):
    options: TdLeafOptions
    loss_name = "td_error"
    table_prior = 1.0

    @staticmethod
    def gradients(job: tuple[SelfPlay, dict], numbers: range) -> list[Gradient]:
        play, settings = job
        lots = lessons_of(play, numbers, settings["trace_decay"], roots=False)
        return [each for lessons in lots for each in gradients_of(lessons, play.weights)]
