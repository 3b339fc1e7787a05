"""TreeStrap(alpha-beta) (Veness, Silver, Uther and Blair, 2009).

A search proves a bound, or an exact score, at every node that it expands. Move the evaluation of
each such node to the nearest point within its bounds. Results reach the weights only through the
finished and solved positions that searches see.
"""

from dataclasses import dataclass

import numpy as np

from learning._coordinates import count_saturated
from learning._gradient_learner import GradientLearner, GradientSettings, Lesson, sparse_gradient
from wyb._eval.evaluator import compiled_features
from wyb._eval.weights import Weights
from wyb._native.reuse import per_thread
from wyb._play.self_play import Logs, SelfPlay, play_traced, scaled_scores
from wyb._search.negamax import NodeLog

_LOGGED_WORDS = 1 << 20  # for each side of a game; later nodes are not learned from


@dataclass(frozen=True)
class TreeStrapSettings(GradientSettings):
    learning_rate: float = 0.005
    games_per_step: int = 4


def new_log(state_size: int) -> NodeLog:
    capacity = _LOGGED_WORDS // (state_size + 3)
    return NodeLog(
        states=np.empty((capacity, state_size), np.int64),
        views=np.empty(capacity, np.int64),
        lower=np.empty(capacity),
        upper=np.empty(capacity),
        capacity=capacity,
    )


@per_thread
def _logs(state_size: int) -> Logs:
    return new_log(state_size), new_log(state_size)


def lesson_of(log: NodeLog, weights: Weights, side: int) -> Lesson:
    """The gradient of half the squared distances to the bounds, measured after tanh."""
    states, views, lower, upper = (
        np.asarray(column)[: log.count] for column in (log.states, log.views, log.lower, log.upper)
    )
    vector = weights._normalised[weights._row(side)]
    scores = scaled_scores(compiled_features(weights._space).scores(vector, states, views), weights)
    within = np.clip(scores, scaled_scores(lower, weights), scaled_scores(upper, weights))
    values = np.tanh(scores)
    errors = np.tanh(within) - values
    searchers = np.full(log.count, side)
    gradient = sparse_gradient(
        weights, searchers, states, views, -errors * (1 - values**2), log.count
    )
    return Lesson(
        *gradient, float(np.sum(errors**2)), log.count, log.count, count_saturated(scores)
    )


class TreeStrap(GradientLearner):
    Settings = TreeStrapSettings
    loss_name = "bound_error"
    table_prior = 100.0

    @staticmethod
    def learn_from_games(job: tuple[SelfPlay, GradientSettings], numbers: range) -> list[Lesson]:
        play, _ = job
        return [_learn_from_game(play, number) for number in numbers]


def _learn_from_game(play: SelfPlay, number: int) -> Lesson:
    logs = _logs(play.weights.game._state_size)
    logs[0].count = logs[1].count = 0
    next(play_traced(play, [number], logs))
    lessons = [lesson_of(logs[side], play.weights, side) for side in play.learning_sides(number)]
    indices, values, *counts = zip(*lessons, strict=True)
    return Lesson(np.concatenate(indices), np.concatenate(values), *map(sum, counts))
