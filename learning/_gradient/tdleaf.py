"""TD-Leaf(lambda) (Baxter, Tridgell and Weaver, 1998).

Each search ends at a leaf, whose evaluation gave the root its score. Let v(t) be
tanh(score / scale) from the first side's view, with the game's result as the last v. Move each
leaf's v(t) by the later changes in v, each discounted by lambda for every ply that it lies ahead.
"""

import numpy as np

from learning._coordinates import count_saturated
from learning._gradient.online import Gradient, OnlineLearner
from learning._gradient.returns import searches_of
from learning._options import TdLeafOptions
from wyb._engine import NO_LEAF, SelfPlay, Trace, Weights


def gradient_of(trace: Trace, weights: Weights, sides: tuple[int, ...], decay: float) -> Gradient:
    """Of half the squared errors, with their targets held fixed."""
    plies, values, targets = searches_of(trace, weights, sides, decay)
    movers, leaves, views = map(np.asarray, (trace.movers, trace.leaves, trace.leaf_views))
    kept = views[plies] != NO_LEAF  # finished and solved leaves owe nothing to the weights
    plies, errors, values = plies[kept], (targets - values)[kept], values[kept]
    slopes = np.zeros(len(movers))
    slopes[plies] = errors * (1 - values**2) * (2 * views[plies] - 1)
    sparse = weights.model.gradient(movers, leaves, views, slopes, trace.plies)
    return Gradient(*sparse, float(np.sum(errors**2)), len(plies), count_saturated(values))


class TdLeaf(OnlineLearner):
    options: TdLeafOptions
    loss_name = "td_error"
    table_prior = 1.0

    @staticmethod
    def gradients(job: tuple[SelfPlay, dict], numbers: range) -> list[Gradient]:
        play, settings = job
        return [
            gradient_of(trace, play.weights, play.learning_sides(number), settings["trace_decay"])
            for number, trace in zip(numbers, play.traces(numbers), strict=True)
        ]
