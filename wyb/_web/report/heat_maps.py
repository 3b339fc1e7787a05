"""What a piece on each cell is worth: the score with it less the score without, on average."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple, cast

import numpy as np

from wyb._eval.auto.layout import Layout
from wyb._eval.auto.slots import slots_of
from wyb._eval.model import Model
from wyb._play.agent import RandomAgent
from wyb._play.openings import Opening
from wyb._play.playout import play_out
from wyb._rules.game import Game
from wyb._web.display.board import Marks, svg
from wyb._web.display.naming import board_picture
from wyb.kernel import Board, Picture

_WORDS, _PLIES, _MOST_GAMES = 4_000_000, 40_000, 1000  # of random play
_DRAWN = 150_000  # cells, where a view must say what they hold
_BATCH, _READINGS = 200, 70_000  # positions at a time, and cells for each map
_ENOUGH, _STEADY = 0.03, 0.08  # most cells' 95% error, as a share of the map's largest worth
_FEWEST_READINGS, _MOST_MAPS, _MOST_NUMBERED = 20, 12, 225
_OPEN_GROUNDS = ("plain", "side", "corner")

_Rows = np.ndarray


class HeatMap(NamedTuple):
    title: str
    picture: Picture
    worth: dict[str, float]


def drawn(game: Game, maps: list[HeatMap]) -> tuple[float, list[tuple[str, str, str]]]:
    """One unit, in which every figure fits its cell, and each map's title, SVG and greatest."""
    tops = [max(map(abs, each.worth.values())) for each in maps]
    power = math.floor(math.log10((max(tops, default=0) or 3) / 3)) - 1  # of the last digit
    unit, digits = (1, max(-power, 0)) if -2 <= power <= 0 else (10.0**power, 0)
    drawings: list[tuple[str, str, str]] = []
    for (title, picture, worth), top in zip(maps, tops, strict=True):
        figures = {name: f"{x / unit:z.{digits}f}" for name, x in worth.items()}
        heat = {name: x / (top or 1) for name, x in worth.items()}
        marks = Marks(figures=figures if len(picture.cells) <= _MOST_NUMBERED else {}, heat=heat)
        drawings.append((title, svg(game, picture, marks).strip(), f"{top / unit:.{digits}f}"))
    return unit, drawings


class _Subject(NamedTuple):
    title: str
    picture: Picture
    side: int
    first: int  # the row of its stage's first position
    rows: _Rows
    add: Callable[[_Rows, int], tuple[_Rows, np.ndarray]]
    """Those of some rows that can take the piece on a cell, and their states with it."""
    is_relative: bool = False


def heat_maps(model: Model, seed: int = 0) -> list[HeatMap]:
    """One for each stage, side and kind of piece. Sides may head apart."""
    game, maps = model.inputs.game, []
    adds = game.spec.view and game.spec.view.add_piece
    if model.is_blank or not (adds or game.spec.board()):
        return []
    states, movers = _random_play(game, seed)
    subjects = (_by_view if adds else _by_board)(game, states, movers)
    for each in islice(subjects, _MOST_MAPS):
        worth, title = _worth(model, states, each), each.title
        if not worth:  # one position has no noise
            worth = _worth(model, states, each._replace(rows=np.array([each.first])))
            title += ", in its first position"
        if worth:
            middle = sum(worth.values()) / len(worth) * each.is_relative
            named = {each.picture.cells[at].name: x - middle for at, x in worth.items()}
            title += ", against its average cell" * each.is_relative
            maps.append(HeatMap(title, each.picture, named))
    return maps


def _random_play(game: Game, seed: int) -> tuple[np.ndarray, ...]:
    """Unfinished and unsolved states, and their movers. Good play would visit fewer cells."""
    first, second = (RandomAgent("", game).compiled_seat(0, 2 * seed + at) for at in (0, 1))
    games, wanted = list[tuple[np.ndarray, ...]](), min(_PLIES, _WORDS // game.state_size)
    while wanted > 0 and len(games) < _MOST_GAMES:
        start = game.start(seed * _MOST_GAMES + len(games))
        trace = play_out(Opening.at(start), (first, second), adjudicates=True)
        games.append(tuple(np.array(each[: trace.plies]) for each in (trace.states, trace.movers)))
        wanted -= trace.plies
    return tuple(map(np.concatenate, zip(*games, strict=True)))


def _worth(model: Model, states: np.ndarray, of: _Subject) -> dict[int, float]:
    """It reads on until every cell is steady. Empty once it is plain that they never will be."""
    cells = range(len(of.picture.cells))
    gains = [np.zeros(0) for _ in cells]
    shuffled = np.random.default_rng(0).permutation(of.rows)[: max(_READINGS // len(cells), _BATCH)]
    batches = np.array_split(shuffled, 1 + len(shuffled) // _BATCH)
    fewest = min(_FEWEST_READINGS, len(shuffled))
    for done, batch in enumerate(batches, 1):
        rows, added = zip(*(of.add(batch, cell) for cell in cells), strict=True)
        both = np.concatenate([*added, states[np.concatenate(rows)]])
        scores = model.searched_scores(of.side, both, np.full(len(both), of.side))
        found = np.split(np.subtract(*np.split(scores, 2)), np.cumsum([*map(len, rows)]))
        gains = [np.concatenate(pair) for pair in zip(gains, found, strict=False)]
        read = {at: _mean(each) for at, each in enumerate(gains) if len(each) >= fewest}
        means, errors = np.reshape([*read.values()] or [(0.0, 0.0)], (-1, 2)).T
        top, usual = max(np.abs(means) - errors), np.quantile(errors, 0.8)
        if usual * math.sqrt(done / len(batches)) > _STEADY * top:
            return {}
        if len(read) == np.count_nonzero([*map(len, gains)]) and usual <= _ENOUGH * top:
            break
    return {at: x * model.unit for at, (x, error) in read.items() if error <= 2 * _STEADY * top}


def _mean(gains: np.ndarray) -> tuple[float, float]:
    """With its 95% error. The extremes are drawn in, or a rare threat would decide it."""
    tame = np.clip(gains, *np.quantile(gains, [0.05, 0.95]))
    return float(tame.mean()), 2.2 * float(tame.std()) / math.sqrt(len(tame))


def _by_view(game: Game, states: np.ndarray, movers: np.ndarray) -> Iterator[_Subject]:
    """The view's `add_piece` keeps the whole state in step."""
    start = cast(Picture, game.rules.viewed(states[0].tolist()))
    add_piece = cast(Any, game.spec.view).add_piece
    stride = len(states) * len(start.cells) // _DRAWN | 1  # odd, so that both sides get to move
    drawn = {
        row: cast(Picture, game.rules.viewed(states[row].tolist()))
        for row in range(0, len(states), stride)
    }

    def add(side: int, rows: _Rows, at: int) -> tuple[_Rows, np.ndarray]:
        added = {}
        for row in (each for each in rows if at < len(drawn[each].cells)):
            cell = drawn[row].cells[at]
            is_open = not cell.piece and cell.ground in _OPEN_GROUNDS
            if is_open and game.call(add_piece, state := states[row].tolist(), cell.name, side):
                added[row] = state
        rows = np.array([*added], int)
        return rows, np.array([*added.values()], np.int64).reshape(len(rows), game.state_size)

    for stage, side in product(dict.fromkeys(each.stage for each in drawn.values()), (0, 1)):
        if rows := [row for row in drawn if (drawn[row].stage, movers[row]) == (stage, side)]:
            title = ", ".join(filter(None, [stage, game.sides[side]]))
            first = next(row for row in drawn if drawn[row].stage == stage)
            yield _Subject(title, drawn[first], side, first, np.array(rows), partial(add, side))


def _by_board(game: Game, states: np.ndarray, movers: np.ndarray) -> Iterator[_Subject]:
    """A piece is the bits that always differ between a cell with it and the same cell bare.

    The board is then read back, and must show that piece and no other change.
    """
    board, picture = cast(Board, game.spec.board()), cast(Picture, board_picture(game.start()))
    layout, bare = Layout(board, (), None, (), ()), game.bare_content
    held = slots_of(game, layout, states)

    def add(content: int, bits: list[np.ndarray], rows: _Rows, at: int) -> tuple[_Rows, np.ndarray]:
        rows = rows[held[rows, at] == bare] if bits[at].any() else rows[:0]
        added, wanted = states[rows] ^ bits[at], held[rows]
        wanted[:, at] = content
        is_right = (slots_of(game, layout, added) == wanted).all(axis=1)
        return rows[is_right], added[is_right]

    for content, each in enumerate(board.contents if bare is not None else ()):
        if each.side is not None and len(rows := np.flatnonzero(movers == each.side)):
            own = states[rows]
            bits = [_bits(own, column == content, column == bare) for column in held[rows, :-1].T]
            is_fixed = not np.ptp((held[:, :-1] == content).sum(axis=1))  # as a king is
            title, adds = f"{game.sides[each.side]} {each.name}", partial(add, content, bits)
            yield _Subject(title, picture, each.side, 0, rows, adds, is_fixed)


def _bits(states: np.ndarray, is_full: np.ndarray, is_bare: np.ndarray) -> np.ndarray:
    rows = map(np.flatnonzero, (is_full, is_bare))
    full, bare = (states[each[:: 1 + len(each) // 1000]] for each in rows)
    always, ever = np.bitwise_and.reduce, np.bitwise_or.reduce
    differing = always(full) & ~ever(bare) | always(bare) & ~ever(full)
    return differing * bool(len(full) and len(bare))
