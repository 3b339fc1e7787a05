"""TreeStrap(alpha-beta) (Veness, Silver, Uther and Blair, 2009).

A search proves a bound, or an exact score, at every node that it expands. Move the evaluation of
each such node to the nearest point within its bounds. Results reach the weights only through the
finished and solved positions that searches see.
"""

import numpy as np

from learning._coordinates import count_saturated
from learning._gradient.online import Gradient, OnlineLearner
from learning._gradient.returns import score_factor, values_of
from wyb._engine import SearchedNodes, SelfPlay, Weights


def gradient_of(nodes: SearchedNodes, weights: Weights) -> Gradient:
    """Of half the squared distances to the bounds, measured after tanh."""
    side, states, views, *bounds = nodes
    model, factor = weights.model, score_factor(weights)
    values = values_of(model.searched_scores(side, states, views), factor)
    errors = np.clip(values, *(values_of(each, factor) for each in bounds)) - values
    sparse = model.gradient(side, states, views, -errors * (1 - values**2), len(states))
    return Gradient(*sparse, float(np.sum(errors**2)), len(states), count_saturated(values))


class TreeStrap(OnlineLearner):
    loss_name = "bound_error"
    table_prior = 3.0

    @staticmethod
    def gradients(job: tuple[SelfPlay, dict], numbers: range) -> list[Gradient]:
        return [_gradient_of_game(job[0], number) for number in numbers]


def _gradient_of_game(play: SelfPlay, number: int) -> Gradient:
    sides = [gradient_of(nodes, play.weights) for nodes in play.searched_nodes(number)]
    indices, values, *counts = zip(*sides, strict=True)
    return Gradient(np.concatenate(indices), np.concatenate(values), *map(sum, counts))
