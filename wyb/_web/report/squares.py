"""What each square is worth to some weights.

A pattern table's layout is its own affair, so this asks the evaluation instead: how much does one
more piece on the square add to its owner's score?
"""

import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wyb._eval.evaluator import compiled_features
from wyb._eval.weights import Weights
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.view import Picture, View, view_of
from wyb.kernel import UNSOLVED

_GAMES = 40
_PLIES_BETWEEN_SAMPLES = 7  # odd, so that both sides are sampled
_TRIALS_A_STAGE = 16_000  # positions times squares
_OPEN_GROUNDS = ("plain", "side", "corner")


class HeatMap(NamedTuple):
    picture: Picture
    worth: dict[str, float]


def heat_maps(weights: Weights) -> list[HeatMap]:
    """One for each stage of the game. A game with no view has none."""
    view = view_of(weights.game)
    if view is None:
        return []
    maps = []
    for samples in _samples(weights.game, view).values():
        gains = defaultdict(list)
        for position, picture in samples:
            for cell, gain in _gains(weights, view, position, picture).items():
                gains[cell].append(gain)
        worth = {cell: float(np.median(each)) for cell, each in gains.items()}
        maps += [HeatMap(samples[0][1], worth)] if worth else []
    return maps


def _samples(game: Game, view: View) -> dict[str, list[tuple[Position, Picture]]]:
    """Positions from seeded random play, by stage. Weights never score a solved one."""
    rng, stages = random.Random(0), defaultdict(list)
    for seed in range(_GAMES):
        position = game.start(seed)
        for ply in range(game._max_plies):
            if position.winner or game._functions.exact_result(list(position._state)) != UNSOLVED:
                break
            if (ply + seed) % _PLIES_BETWEEN_SAMPLES == 0:
                picture = view.picture(list(position._state))
                stages[picture.stage].append((position, picture))
            position = position._after(rng.choice(position._moves()))
    return {
        stage: rng.sample(found, min(len(found), _TRIALS_A_STAGE // len(found[0][1].cells)))
        for stage, found in stages.items()
    }


def _gains(weights: Weights, view: View, position: Position, picture: Picture) -> dict[str, float]:
    side, tried = position._side, {}
    for cell in picture.cells:
        state = list(position._state)
        is_open = cell.piece is None and cell.ground in _OPEN_GROUNDS
        if is_open and view.add_piece(state, cell.name, side):
            tried[cell.name] = state
    states = np.array([position._state, *tried.values()], np.int64)
    vector, sides = weights._vectors[weights._row(side)], np.full(len(states), side)
    scores = compiled_features(weights._space).scores(vector, states, sides)
    return dict(zip(tried, (scores[1:] - scores[0]).tolist(), strict=True))
