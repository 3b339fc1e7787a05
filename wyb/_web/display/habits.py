"""What seeded random play shows of a game that declares a board and no view."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import count, islice, takewhile
from typing import NamedTuple, cast

from wyb._eval.auto.geometry import DIRECTIONS, places
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.random_play import random_game
from wyb._rules.spec import Action
from wyb._web.display.clicks import READINGS, Path, Reading, named_path, seen_paths
from wyb.kernel import Board, Picture

_PLIES, _PLIES_OF_PLACING = 300, 1500  # stones are quick to place, and slow to make a line
_AGREEING_SHARE = 0.8  # the rest may be passes, or moves whose pieces vanish at once
_TELLING_WINS, _SHORTEST_LINE = 5, 3


class Habits(NamedTuple):
    reading: Reading | None = None  # of actions, if they name the cells that they change
    drops: bool = False  # whether a column is enough to name a move
    winning_line: int = 0  # the length of the straight line that wins, if that is how one wins


class _Sample(NamedTuple):
    before: Position
    action: Action
    path: Path
    after: Position


@cache
def habits_of(game: Game) -> Habits:
    if game.spec.view or not game.spec.board():
        return Habits()
    play = _random_play(game)
    samples = list(islice(play, _PLIES))
    reading, drops = _reading(game, samples), _drops(samples)
    if len(_wins(samples)) < _TELLING_WINS and all(len(each.path) <= 1 for each in samples):
        samples += islice(play, _PLIES_OF_PLACING - _PLIES)
    return Habits(reading, drops, _winning_line(samples))


def paths_of(position: Position, moves: list[int]) -> list[Path]:
    """The cells to click for each move, in any game."""
    game = position.game
    if game.spec.view or not game.spec.board():
        return [game.path(position.state, position.action(move)) for move in moves]
    if reading := habits_of(game).reading:
        names = [cell.name for cell in _sketch(position).cells]
        return [named_path(position.action(move), reading, names) for move in moves]
    return _seen_paths(position, moves)


def longest_line(position: Position, side: int) -> list[int]:
    """The cells of the longest straight run of a side's pieces."""
    board, cells = cast(Board, position.game.spec.board()), _sketch(position).cells
    spots = enumerate(zip(places(board).tolist(), cells, strict=True))
    own = {(y, x): at for at, ((y, x), cell) in spots if cell.piece and cell.piece.side == side}

    def run(y: int, x: int, down: int, right: int) -> list[int]:
        ahead = ((y + step * down, x + step * right) for step in count())
        return [own[spot] for spot in takewhile(own.__contains__, ahead)]

    runs = (run(*spot, *way) for spot in own for way in DIRECTIONS[board.tiling])
    return max(runs, key=len, default=[])


def _sketch(position: Position) -> Picture:
    return cast(Picture, position.game.sketched(position.state))


def _seen_paths(position: Position, moves: list[int]) -> list[Path]:
    afters = [_sketch(position.after(move)) for move in moves]
    return seen_paths(_sketch(position), afters, position.side)


def _random_play(game: Game) -> Iterator[_Sample]:
    rng = random.Random(0)
    for seed in range(_PLIES):
        for position, move in random_game(game.start(seed), rng):
            (path,) = _seen_paths(position, [move])
            yield _Sample(position, position.action(move), path, position.after(move))


def _reading(game: Game, samples: list[_Sample]) -> Reading | None:
    names = [cell.name for cell in _sketch(game.start()).cells]

    touched = list(map(_touched, samples))

    def agreement(reading: Reading) -> float:
        read = (named_path(each.action, reading, names) for each in samples)
        verdicts = [set(path) <= cells for path, cells in zip(read, touched, strict=True) if path]
        return sum(verdicts) / max(len(verdicts), len(samples) / 2)

    best = max(READINGS, key=agreement)
    return best if agreement(best) >= _AGREEING_SHARE else None


def _touched(sample: _Sample) -> set[str]:
    """The cells that an action may name: those that change, and the mover's pieces in a move."""
    pairs = list(zip(_sketch(sample.before).cells, _sketch(sample.after).cells, strict=True))
    changed = {old.name for old, new in pairs if old != new}
    own = {old.name for old, _ in pairs if old.piece and old.piece.side == sample.before.side}
    return changed | own if isinstance(sample.action, tuple) else changed


def _wins(samples: list[_Sample]) -> list[_Sample]:
    return [each for each in samples if each.after.winner not in (None, "draw")]


def _drops(samples: list[_Sample]) -> bool:
    def one_for_each_column(position: Position) -> bool:
        paths = _seen_paths(position, position.moves())
        columns = {path[0].partition(",")[2] for path in paths if len(path) == 1}
        return len(columns) == len(paths)

    return all(one_for_each_column(each.before) for each in samples[::10])


def _winning_line(samples: list[_Sample]) -> int:
    """A length that every winner has reached, and nobody in a game that went on."""
    if len(wins := _wins(samples)) < _TELLING_WINS:
        return 0
    length = min(len(longest_line(each.after, each.after.outcome)) for each in wins)
    ongoing = (each.before for each in (*wins, *samples[::10]))
    earlier = (len(longest_line(position, side)) for position in ongoing for side in (0, 1))
    return length if length >= _SHORTEST_LINE and all(each < length for each in earlier) else 0
