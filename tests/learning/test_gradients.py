from dataclasses import replace

import numpy as np
import pytest
import torch

import wyb
from learning._gradient import tdleaf, treestrap
from tests.support import random_weights
from wyb._eval.weights import load_weights
from wyb._play.agent_spec import make_agent
from wyb._play.self_play import SearchedNodes, SelfPlay
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb._search.settings import Limit

GAME = load_game("wyb")


def weights_for(features):
    if features == "classic":
        return replace(load_weights("classic"), scale=5000.0)
    return replace(random_weights(GAME, features, seed=5), scale=40.0)


def value(weights, parameters, row, state, view):
    """tanh of the score, from the uncompiled features."""
    pairs = []
    out = type("Out", (), {"add": staticmethod(lambda *pair: pairs.append(pair))})
    weights.inputs.base.write(state.tolist(), int(view), out)
    indices, values = zip(*pairs, strict=True)
    chosen = parameters[row % len(parameters), list(indices)]
    return torch.tanh(chosen @ torch.tensor(values, dtype=torch.float64))


def dense(gradient, weights):
    flat = np.bincount(gradient.indices, gradient.values, weights.model.vectors.size)
    return flat.reshape(weights.model.vectors.shape)


@pytest.mark.parametrize(
    ("features", "opponent"),
    [("standard", None), ("classic", None), ("patterns", None), ("standard", "defence")],
)
def test_td_leaf_equals_autograd_on_the_lambda_return(features, opponent):
    weights, decay = weights_for(features), 0.8
    rival = opponent and make_agent(opponent, GAME, Limit(1))
    play = SelfPlay(weights, Limit(2), exploration=0.1, seed=1, opponent=rival)
    trace, sides = next(play.traces([1])), play.learning_sides(1)
    assert trace.explored[: trace.plies].any()
    parameters = torch.tensor(weights.model.vectors / weights.scale, requires_grad=True)

    loss, after, surprise, cut = 0, [1.0, -1.0, 0.0][trace.outcome], 0.0, False
    for ply in reversed(range(trace.plies)):
        cut = cut or trace.explored[ply]
        mover, view = int(trace.movers[ply]), int(trace.leaf_views[ply])
        if mover not in sides:
            continue
        if view < 0:
            estimate = torch.tensor(np.sign(trace.scores[ply]) * (1 - 2 * mover))
        else:
            estimate = value(weights, parameters, mover, trace.leaves[ply], view) * (1 - 2 * view)
        target = np.clip((estimate.item() if cut else after) + decay * surprise, -1, 1)
        loss = loss + (target - estimate) ** 2 / 2
        after, surprise, cut = estimate.item(), target - estimate.item(), False
    loss.backward()

    (gradient,) = tdleaf.TdLeaf.gradients((play, {"trace_decay": decay}), range(1, 2))
    gradient = dense(gradient, weights)
    assert np.abs(gradient).max() > 0.01
    assert np.allclose(gradient, parameters.grad.numpy(), atol=1e-9)


@pytest.mark.parametrize("features", ["standard", "classic"])
def test_treestrap_equals_autograd_and_its_bounds_hold(features):
    weights = weights_for(features)
    _, (_, *columns) = SelfPlay(weights, Limit(2), exploration=0.0, seed=2).searched_nodes(0)
    log = SearchedNodes(1, *(column[:300] for column in columns))
    parameters = torch.tensor(weights.model.vectors / weights.scale, requires_grad=True)
    loss = 0
    for node in range(len(log.states)):
        estimate = value(weights, parameters, 1, log.states[node], log.views[node])
        low, high = (
            np.tanh(bound[node] * weights.model.unit / weights.scale)
            for bound in (log.lower, log.upper)
        )
        loss = loss + (estimate.detach().clamp(low, high) - estimate) ** 2 / 2
        position = Position(GAME, log.states[node])
        if features == "standard":
            true = wyb.search(position, weights, depth=2 if position.turn == "black" else 1).score
            assert log.lower[node] <= true / weights.model.unit <= log.upper[node]
    loss.backward()
    gradient = dense(treestrap.gradient_of(log, weights), weights)
    assert np.abs(gradient).max() > 0.01
    assert np.allclose(gradient, parameters.grad.numpy(), atol=1e-9)


def test_treestrap_skips_odd_depths_for_features_that_cannot_see_the_turn():
    for log in SelfPlay(weights_for("classic"), Limit(2), 0.0, seed=2).searched_nodes(0):
        turns = {Position(GAME, state).turn for state in log.states}
        assert turns == {GAME.sides[log.side]}
