"""The picture of a game that declares a board, and no view. A cell is named `row,column`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from wyb.kernel import Board, Cell, Picture, Piece

_ROW_HEIGHT = {"squares": 1, "hexagons": math.sqrt(3) / 2}


@dataclass(frozen=True)
class Terrain(Cell):
    """A cell that holds something of nobody's, other than the bare board."""

    content: str = ""
    shade: int = 0


def bare_content(board: Board, at_start: Sequence[int]) -> int | None:
    """What is drawn as nothing: `empty`, or else the commonest that pieces stand among."""
    neutral = [at for at, each in enumerate(board.contents) if each.side is None]
    named = [at for at in neutral if board.contents[at].name.lower() == "empty"]
    grounds = neutral if len(neutral) < len(board.contents) else []
    return max(named or grounds, key=at_start.count, default=None)


def sketch(board: Board, held: Sequence[int], bare: int | None) -> Picture:
    """`held` has each cell's place in the board's contents."""
    kinds_differ = len({each.name for each in board.contents if each.side is not None}) > 1
    terrains = [at for at, each in enumerate(board.contents) if each.side is None and at != bare]
    cells: list[Cell] = []
    for spot, at in zip(_spots(board), held, strict=True):
        content = board.contents[at]
        if content.side is not None:
            cells.append(Cell(*spot, Piece(content.side, content.name * kinds_differ)))
        elif at == bare:
            cells.append(Cell(*spot))
        else:
            cells.append(Terrain(*spot, content=content.name, shade=terrains.index(at)))
    return Picture(board.tiling, cells)


def _spots(board: Board) -> list[tuple[str, float, float]]:
    lean = 0.5 if board.tiling == "hexagons" else 0
    lefts = accumulate((-lean if b > a else lean for a, b in pairwise(board.rows)), initial=0)
    return [
        (f"{row},{column}", left + column, round(row * _ROW_HEIGHT[board.tiling], 3))
        for row, (left, length) in enumerate(zip(lefts, board.rows, strict=True))
        for column in range(length)
    ]
