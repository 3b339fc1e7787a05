"""What a game's actions call the cells of its board, such as `e4`, `3,4` or `28`.

Each usual way to name them is held against the first moves, whose effect on the board is known.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, permutations, product
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from wyb._play.action_text import notation
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.spec import Action
from wyb.kernel import Cell, Label, Picture

_PLIES, _MOVES_A_PLY = 8, 12
_CONTRADICTED = -3  # so that a naming which is right for only one side is not taken
_LETTERS = ascii_lowercase, ascii_uppercase
_ALPHABETS = *_LETTERS, *(re.sub("[iI]", "", each) for each in _LETTERS)  # Go has no column i
_PARTS = slice(None), slice(2), slice(-2, None), slice(1), slice(-1, None)  # that may be cells

_Reader = Callable[[Action], list[str]]


def _runs(action: Action) -> list[list[str]]:
    """Its numbers, grouped as its tuples group them."""
    if isinstance(action, tuple) and any(isinstance(part, tuple) for part in action):
        return [run for part in action for run in _runs(part)]
    return [re.findall(r"(?:(?<!\w)-)?\d+", notation(action))]


def _pairs(action: Action, from_end: bool = False) -> list[str]:
    runs = (run[len(run) % 2 * from_end :] for run in _runs(action))
    return [",".join(pair) for run in runs for pair in zip(run[::2], run[1::2], strict=False)]


def _last_pairs(action: Action) -> list[str]:
    return _pairs(action, from_end=True)


def _numbers(action: Action) -> list[str]:
    return [number for run in _runs(action) for number in run]


def _squares(action: Action) -> list[str]:
    return [*map("".join, re.findall(r"([A-Za-z]),?(\d+)", notation(action)))]


def _column(action: Action) -> str:
    """Its last word, unless it also names a row."""
    return "" if _pairs(action) or _squares(action) else re.split(r"\W", notation(action))[-1]


_READERS: Sequence[_Reader] = _pairs, _last_pairs, _numbers, _squares


class Naming(NamedTuple):
    cells: dict[str, int]  # by name, in the board's order
    labels: Sequence[Label] = ()  # with none, each cell shows its own name
    read: _Reader | None = None  # None if actions name no cells
    part: slice = _PARTS[0]
    drops: bool = False  # whether an action names a column

    def named_by(self, action: Action) -> list[int]:
        names = self.read(action)[self.part] if self.read else []
        return [self.cells[name] for name in names if name in self.cells]


class _Line(NamedTuple):
    """A coordinate, as each cell has it. Its labels lie one `step` beyond the board, if any."""

    texts: list[str]
    step: tuple[float, float] | None


class _Sample(NamedTuple):
    action: Action
    changed: set[int]
    own: set[int]


def picture_of(position: Position) -> Picture | None:
    """By the game's view, or else by its board."""
    return position.game.rules.viewed(position.state) or board_picture(position)


def board_picture(position: Position) -> Picture | None:
    """Its cells are in the board's order, with the names that moves use."""
    if (picture := position.game.sketched(position.state)) is None:
        return None
    naming = naming_of(position.game)
    cells = [replace(c, name=name) for c, name in zip(picture.cells, naming.cells, strict=True)]
    return replace(picture, cells=cells, labels=naming.labels)


@cache
def naming_of(game: Game) -> Naming:
    picture, samples = game.sketched(game.start().state), [*_samples(game)]
    assert picture is not None
    row, column = (_axes(picture, 0)[name][0] for name in ("row", "column"))
    for texts in [column.texts, _axes(picture, 1)["column"][0].texts, *_lettered(column, 0)]:
        if samples and all({texts[at] for at in x.changed} == {_column(x.action)} for x in samples):
            return _by_lines(picture, row, column._replace(texts=texts))._replace(drops=True)
    words = {read: [read(each.action) for each in samples] for read in _READERS}

    def merit(naming: Naming) -> float:
        assert naming.read is not None
        named = ([*map(naming.cells.get, names[naming.part])] for names in words[naming.read])
        return sum(map(_agreement, samples, named))

    namings = [each for each in _namings(picture) if each.read and any(words[each.read])]
    tried = (each._replace(part=part) for part in _PARTS for each in namings)
    best = max(tried, key=merit, default=None)
    return best if best and merit(best) > len(samples) / 3 else _by_lines(picture, row, column)


def _agreement(sample: _Sample, named: list[int | None]) -> float:
    """A named cell should change, unless it only holds the piece that acts."""
    if {*named} - {None} and sample.changed.isdisjoint(named):
        return _CONTRADICTED
    return sum(1 if at in sample.changed else 0 if at in sample.own else -0.5 for at in named)


def _samples(game: Game) -> Iterator[_Sample]:
    """Moves that change the board, along one short line from the start."""
    position, board = game.start(), game.spec.board()
    assert board is not None
    for ply in range(_PLIES):
        moves, held = position.moves(), game.held(position.state)
        own = {at for at, each in enumerate(held) if board.contents[each].side == position.side}
        for move in moves[:: 1 + len(moves) // _MOVES_A_PLY]:
            after = game.held(position.after(move).state)
            if changed := {at for at, each in enumerate(held) if each != after[at]}:
                yield _Sample(position.action(move), changed, own)
        position = position.after(moves[7 * ply % len(moves)]) if moves else position


def _namings(picture: Picture) -> Iterator[Naming]:
    """The plainest come first, and win a tie."""
    for origin in (0, 1, None):
        axes = _axes(picture, origin)
        for first, second in (
            lines for pair in permutations(axes.values(), 2) for lines in product(*pair)
        ):
            if len({*zip(first.texts, second.texts, strict=True)}) == len(picture.cells):
                naming = _by_lines(picture, first, second)
                yield from (naming._replace(read=read) for read in (_pairs, _last_pairs))
                for texts in _lettered(first, origin):
                    naming = _by_lines(picture, first._replace(texts=texts), second, "")
                    yield naming._replace(read=_squares)
    for origin, downwards in product((0, 1), (1, -1)):
        order = sorted(picture.cells, key=lambda cell: downwards * cell.y)
        numbers = {cell.name: str(at) for at, cell in enumerate(order, origin)}
        yield Naming({numbers[c.name]: at for at, c in enumerate(picture.cells)}, (), _numbers)


def _axes(picture: Picture, origin: int | None) -> dict[str, list[_Line]]:
    """Each is counted both ways, from `origin`, or with none from the middle."""
    rows, columns = zip(*(map(int, cell.name.split(",")) for cell in picture.cells), strict=True)
    axes: dict[str, tuple[Sequence[float], tuple[float, float] | None]] = {
        "row": (rows, (-0.8, 0)),
        "column": (columns, (0, -0.8)),
    }
    if picture.tiling == "hexagons":
        spots = [(cell.x, row / 2) for cell, row in zip(picture.cells, rows, strict=True)]
        falling, rising = [x - y for x, y in spots], [x + y for x, y in spots]
        axes["column"] = columns, (0.5, 0.85) if falling == [*columns] else None
        axes |= {"falling": (falling, (0.5, 0.85)), "rising": (rising, (0.5, -0.85))}

    def counted(values: list[float]) -> list[str]:
        zero = (min(values) + max(values)) // 2 if origin is None else min(values) - origin
        return [str(round(value - zero)) for value in values]

    return {
        name: [_Line(counted([way * value for value in values]), step) for way in (1, -1)]
        for name, (values, step) in axes.items()
    }


def _lettered(line: _Line, origin: int | None) -> list[list[str]]:
    places = [int(text) - (origin or 0) for text in line.texts]
    fitting = (each for each in _ALPHABETS if origin is not None and max(places) < len(each))
    return [[alphabet[place] for place in places] for alphabet in fitting]


def _by_lines(picture: Picture, first: _Line, second: _Line, joint: str = ",") -> Naming:
    names = map(joint.join, zip(first.texts, second.texts, strict=True))
    labels = [each for line in (first, second) for each in _labels(picture.cells, line)]
    return Naming({n: at for at, n in enumerate(names)}, labels * bool(first.step and second.step))


def _labels(cells: Sequence[Cell], line: _Line) -> Iterator[Label]:
    right, down = line.step or (0, 0)
    marked = zip(line.texts, cells, strict=True)
    outermost_first = sorted(marked, key=lambda it: (it[0], -it[1].x * right - it[1].y * down))
    for text, group in groupby(outermost_first, key=lambda it: it[0]):
        _, cell = next(group)
        yield Label(text, cell.x + right, cell.y + down)
