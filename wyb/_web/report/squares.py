"""What each cell is worth to some weights.

A table's layout is its own affair, and so is a state's. So this asks the evaluation, and only about
states that the game itself has made: a state edited from outside could mean anything.
"""

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wyb._eval.model import Model
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.random_play import random_game
from wyb.kernel import UNSOLVED, Picture

_PLIES, _MOST_GAMES = 6000, 300
_PLIES_BETWEEN_SAMPLES = 7  # odd, so that both sides are sampled
_TRIALS_A_MAP = 8000  # positions times cells
_MOVES_TRIED = 10  # in each position
_FEWEST_READINGS = 5
_MOST_MAPS = 12
_OPEN_GROUNDS = ("plain", "side", "corner")


class HeatMap(NamedTuple):
    title: str
    picture: Picture
    worth: dict[str, float]


class _Reading(NamedTuple):
    kind: str  # of piece
    cell: str
    worth: float


_Reader = Callable[[Model, Position, Picture], Iterator[_Reading]]


def heat_maps(model: Model) -> tuple[str, list[HeatMap]]:
    """What they show, and one for each stage, side and kind of piece. Sides may head apart."""
    game, (meaning, read) = model.inputs.game, _method(model)
    if model.is_blank or game.picture(game.start().state) is None:
        return meaning, []
    maps = []
    for (stage, side), samples in _samples(game).items():
        kinds = defaultdict[str, dict[str, list[float]]](lambda: defaultdict(list))
        for kind, cell, worth in (each for sample in samples for each in read(model, *sample)):
            kinds[kind][cell] += [worth] if math.isfinite(worth) else []
        for kind, cells in sorted(kinds.items()):
            known = {cell: each for cell, each in cells.items() if len(each) >= _FEWEST_READINGS}
            title = ", ".join(filter(None, [stage, game.sides[side], kind]))
            medians = {cell: float(np.median(each)) for cell, each in known.items()}
            maps += [HeatMap(title, samples[0][1], medians)] if medians else []
    return meaning, maps[:_MOST_MAPS]


def _method(model: Model) -> tuple[str, _Reader]:
    inputs, view = model.inputs, model.inputs.game.spec.view
    if view and view.add_piece:
        return "What one more piece on each cell adds to its owner's score", _added
    # Only a picture made from the board has its cells in the board's order.
    if view is None and inputs.layout and inputs.layout.board and not inputs.written_size:
        return "The part of its owner's score that a piece on each cell accounts for", _shares
    return "How a move that puts a piece on each cell scores, against the average move", _moved


def _samples(game: Game) -> dict[tuple[str, int], list[tuple[Position, Picture]]]:
    """By stage and side to move."""
    rng, stages = random.Random(0), defaultdict[str, tuple[list, list]](lambda: ([], []))
    for position in itertools.islice(_random_play(game), 0, _PLIES, _PLIES_BETWEEN_SAMPLES):
        if picture := game.picture(position.state):
            stages[picture.stage][position.side].append((position, picture))
    return {
        (stage, side): rng.sample(found, min(len(found), _TRIALS_A_MAP // len(found[0][1].cells)))
        for stage, sides in stages.items()
        for side, found in enumerate(sides)
        if found
    }


def _random_play(game: Game) -> Iterator[Position]:
    """It visits more cells than good play does. Weights never score a solved position."""
    rng = random.Random(0)
    for seed in range(_MOST_GAMES):
        for position, _ in random_game(game.start(seed), rng):
            if game.ask("exact_result", position.state) != UNSOLVED:
                break
            yield position


def _added(model: Model, position: Position, picture: Picture) -> Iterator[_Reading]:
    game, side, tried = position.game, position.side, {}
    assert game.spec.view and game.spec.view.add_piece
    for cell in picture.cells:
        state = list(position.state)
        is_open = cell.piece is None and cell.ground in _OPEN_GROUNDS
        if is_open and game.call(game.spec.view.add_piece, state, cell.name, side):
            tried[cell.name] = state
    states = np.array([position.state, *tried.values()], np.int64)
    before, *after = model.scores(side, states, np.full(len(states), side)).tolist()
    for name, score in zip(tried, after, strict=True):
        yield _Reading("", name, score - before)


def _shares(model: Model, position: Position, picture: Picture) -> Iterator[_Reading]:
    shares = model.explain_slots(position, position.side)
    assert shares is not None
    for cell, share in zip(picture.cells, shares.cells, strict=True):
        if cell.piece and cell.piece.side == position.side:
            yield _Reading(cell.piece.kind, cell.name, share)


def _moved(model: Model, position: Position, picture: Picture) -> Iterator[_Reading]:
    moves, before = position.moves(), {cell.name: cell.piece for cell in picture.cells}
    tried = random.Random(hash(position)).sample(moves, min(len(moves), _MOVES_TRIED))
    children = [child for child in map(position.after, tried) if child.winner is None]
    if len(children) < 2:
        return
    scores = _scores(model, position.side, children)
    for child, score in zip(children, scores, strict=True):
        after = position.game.picture(child.state)
        for cell in after.cells if after else ():
            piece = cell.piece
            if piece and piece.side == position.side and piece != before.get(cell.name):
                yield _Reading(piece.kind, cell.name, score - sum(scores) / len(scores))


def _scores(model: Model, side: int, positions: Sequence[Position]) -> list[float]:
    """As `side`'s search sees them."""
    views = np.array([model.view(each, side) for each in positions])
    scores = model.scores(side, np.array([each.state for each in positions]), views)
    return np.where(views == side, scores, -scores).tolist()
