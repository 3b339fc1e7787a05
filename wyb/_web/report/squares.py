"""What each square is worth to some weights.

A pattern table's layout is its own affair, so this asks the evaluation instead: how much does one
more piece on the square add to its owner's score?
"""

import random
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from wyb._eval.weights import Weights
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb.kernel import UNSOLVED, Picture

_GAMES = 40
_PLIES_BETWEEN_SAMPLES = 7  # odd, so that both sides are sampled
_TRIALS_A_STAGE = 16_000  # positions times squares
_OPEN_GROUNDS = ("plain", "side", "corner")


class HeatMap(NamedTuple):
    picture: Picture
    worth: dict[str, float]


def heat_maps(weights: Weights) -> list[HeatMap]:
    """One for each stage of the game. A game whose view cannot add a piece has none."""
    view = weights.game.spec.view
    if view is None or view.add_piece is None:
        return []
    maps = []
    for samples in _samples(weights.game).values():
        gains = defaultdict(list)
        for position, picture in samples:
            for cell, gain in _gains(weights, view.add_piece, position, picture).items():
                gains[cell].append(gain)
        worth = {cell: float(np.median(each)) for cell, each in gains.items()}
        maps += [HeatMap(samples[0][1], worth)] if worth else []
    return maps


def _samples(game: Game) -> dict[str, list[tuple[Position, Picture]]]:
    """Positions from seeded random play, by stage. Weights never score a solved one."""
    rng, stages = random.Random(0), defaultdict(list)
    for seed in range(_GAMES):
        position = game.start(seed)
        for ply in range(game.spec.max_plies):
            if position.winner or game.ask("exact_result", position.state) != UNSOLVED:
                break
            due = (ply + seed) % _PLIES_BETWEEN_SAMPLES == 0
            if due and (picture := game.picture(position.state)):
                stages[picture.stage].append((position, picture))
            position = position.after(rng.choice(position.moves()))
    return {
        stage: rng.sample(found, min(len(found), _TRIALS_A_STAGE // len(found[0][1].cells)))
        for stage, found in stages.items()
    }


def _gains(
    weights: Weights, add_piece: Any, position: Position, picture: Picture
) -> dict[str, float]:
    side, tried = position.side, {}
    for cell in picture.cells:
        state = list(position.state)
        is_open = cell.piece is None and cell.ground in _OPEN_GROUNDS
        if is_open and position.game.call(add_piece, state, cell.name, side):
            tried[cell.name] = state
    states = np.array([position.state, *tried.values()], np.int64)
    scores = weights.model.scores(side, states, np.full(len(states), side))
    return dict(zip(tried, (scores[1:] - scores[0]).tolist(), strict=True))
