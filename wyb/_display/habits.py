"""What seeded random play shows of a game that declares a board and no view."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import count, islice, takewhile
from typing import NamedTuple, cast

from wyb._display.clicks import READINGS, Path, Reading, named_path, seen_path
from wyb._eval.auto.geometry import DIRECTIONS, places
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.spec import Action
from wyb.kernel import Board, Picture

_PLIES = 300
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
    samples = list(islice(_random_play(game), _PLIES))
    return Habits(_reading(game, samples), _drops(samples), _winning_line(samples))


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
    before, side = _sketch(position), position.side
    return [seen_path(before, _sketch(position.after(move)), side) for move in moves]


def _random_play(game: Game) -> Iterator[_Sample]:
    chance = random.Random(0)
    for seed in range(_PLIES):
        position = game.start(seed)
        for _ in range(game.spec.max_plies):
            if position.winner:
                break
            move = chance.choice(position.moves())
            (path,), after = _seen_paths(position, [move]), position.after(move)
            yield _Sample(position, position.action(move), path, after)
            position = after


def _reading(game: Game, samples: list[_Sample]) -> Reading | None:
    names = [cell.name for cell in _sketch(game.start()).cells]

    def agreement(reading: Reading) -> float:
        read = ((each.path, named_path(each.action, reading, names)) for each in samples)
        verdicts = [set(seen) <= set(named) for seen, named in read if seen and named]
        return sum(verdicts) / max(len(verdicts), len(samples) / 2)

    best = max(READINGS, key=agreement)
    return best if agreement(best) >= _AGREEING_SHARE else None


def _drops(samples: list[_Sample]) -> bool:
    def one_for_each_column(position: Position) -> bool:
        paths = _seen_paths(position, position.moves())
        columns = {path[0].partition(",")[2] for path in paths if len(path) == 1}
        return len(columns) == len(paths)

    return all(one_for_each_column(each.before) for each in samples[::10])


def _winning_line(samples: list[_Sample]) -> int:
    """A length that every winner has reached, and nobody in a game that went on."""
    ends = [each.after for each in samples if each.after.winner not in (None, "draw")]
    if len(ends) < _TELLING_WINS:
        return 0
    length = min(len(longest_line(end, end.outcome)) for end in ends)
    earlier = (len(longest_line(each.before, side)) for each in samples for side in (0, 1))
    return length if length >= _SHORTEST_LINE and all(each < length for each in earlier) else 0
