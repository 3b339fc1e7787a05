"""TreeStrap(alpha-beta) (Veness, Silver, Uther and Blair, 2009).

A search proves a bound, or an exact score, at every node that it expands. Move the evaluation of
each such node to the nearest point within its bounds. Results reach the weights only through the
finished and solved positions that searches see.
"""

from dataclasses import dataclass

import numpy as np

from learning._coordinates import count_saturated, score_factor
from learning._gradient.online import GradientLearner, GradientSettings, Lesson
from wyb._engine import DECIDED, SearchedNodes, SelfPlay, Weights


@dataclass(frozen=True)
class TreeStrapSettings(GradientSettings):
    learning_rate: float = 0.005
    games_per_step: int = 4


def lesson_of(nodes: SearchedNodes, weights: Weights) -> Lesson:
    """The gradient of half the squared distances to the bounds, measured after tanh."""
    side, states, views, lower, upper = nodes
    model, factor, count = weights.model, score_factor(weights), len(states)
    scores, lower, upper = (
        np.where(np.abs(each) > DECIDED, each, each * factor)  # forced results stay huge
        for each in (model.searched_scores(side, states, views), lower, upper)
    )
    values = np.tanh(scores)
    errors = np.tanh(np.clip(scores, lower, upper)) - values
    gradient = model.gradient(side, states, views, -errors * (1 - values**2), count)
    return Lesson(*gradient, float(np.sum(errors**2)), count, count, count_saturated(scores))


class TreeStrap(GradientLearner):
    Settings = TreeStrapSettings
    loss_name = "bound_error"
    table_prior = 100.0

    @staticmethod
    def learn_from_games(job: tuple[SelfPlay, GradientSettings], numbers: range) -> list[Lesson]:
        play, _ = job
        return [_learn_from_game(play, number) for number in numbers]


def _learn_from_game(play: SelfPlay, number: int) -> Lesson:
    lessons = [lesson_of(nodes, play.weights) for nodes in play.searched_nodes(number)]
    indices, values, *counts = zip(*lessons, strict=True)
    return Lesson(np.concatenate(indices), np.concatenate(values), *map(sum, counts))
