"""A board's shape: the ways to lay it on itself, and the windows that fit on it.

A place is (row, column). On hexagons the columns lean, so a cell's neighbours below are in its own
column and the one before.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from wyb.kernel import Board

Place = tuple[int, int]
Shape = tuple[Place, ...]
Permutation = tuple[int, ...]
"""Where each cell goes."""

DIRECTIONS = {"squares": ((0, 1), (1, 0), (1, 1), (1, -1)), "hexagons": ((0, 1), (1, 0), (1, -1))}
PATCHES: dict[str, tuple[Shape, ...]] = {
    "squares": (((0, 0), (0, 1), (1, 0), (1, 1)),),
    "hexagons": (  # two cells, and the two that touch both
        ((0, 0), (0, 1), (1, 0), (-1, 1)),
        ((0, 0), (1, 0), (0, 1), (1, -1)),
        ((0, 0), (1, -1), (1, 0), (0, -1)),
    ),
}
OBLONGS = tuple(product(range(2), range(3))), tuple(product(range(3), range(2)))
_TURNS = {"squares": np.array([[0, 1], [-1, 0]]), "hexagons": np.array([[1, -1], [1, 0]])}


def places(board: Board) -> np.ndarray:
    widenings = [lower > upper for upper, lower in pairwise(board.rows)]
    firsts = -np.cumsum([0, *widenings])
    rows = enumerate(zip(firsts.tolist(), board.rows, strict=True))
    return np.array([(row, first + at) for row, (first, length) in rows for at in range(length)])


def isometries(board: Board) -> list[Permutation]:
    """The identity, then the other turns and reflections that fit, then a torus's two shifts."""
    spots, turn = places(board), _TURNS[board.tiling]
    images = []
    for times, mirrored in product(range(6), (False, True)):
        image = (spots[:, ::-1] if mirrored else spots) @ np.linalg.matrix_power(turn, times)
        images.append(image - image.min(axis=0) + spots.min(axis=0))
    if board.wrap:
        images += [spots + step for step in np.eye(2, dtype=int)]
    found = (_cells_at(board, image) for image in images)
    return list(dict.fromkeys(tuple(each.tolist()) for each in found if _are_distinct(each)))


def windows(board: Board, shape: Shape) -> np.ndarray:
    """A row of cells for each place where the shape fits."""
    spots = places(board)
    cells = np.stack([_cells_at(board, spots + offset) for offset in shape], axis=1)
    return cells[[_are_distinct(row) for row in cells]]


def lines(board: Board, length: int) -> Iterator[Shape]:
    for down, right in DIRECTIONS[board.tiling]:
        yield tuple((step * down, step * right) for step in range(length))


def closure(
    generators: Sequence[Permutation | np.ndarray], size: int, most: int = 4096
) -> np.ndarray:
    """Every product of the generators, or the first `most`. The identity comes first."""
    found = [np.arange(size, dtype=np.int32)]
    known = {found[0].tobytes()}
    steps = [np.array(each, np.int32) for each in generators]
    for member in found:
        for product_ in (step[member] for step in steps):
            if product_.tobytes() not in known and len(found) < most:
                known.add(product_.tobytes())
                found.append(product_)
    return np.array(found)


def orbits(size: int, permutations: Sequence[np.ndarray]) -> np.ndarray:
    """A number for each item, counting from 0, shared by all that the permutations connect."""
    least = np.arange(size)
    while True:
        before = least
        for permutation in permutations:
            least = np.minimum(least, least[permutation])
        if np.array_equal(before, least := least[least]):
            return np.unique(least, return_inverse=True)[1]


def _cells_at(board: Board, wanted: np.ndarray) -> np.ndarray:
    """-1 off the board."""
    if board.wrap:
        wanted = wanted % (len(board.rows), board.rows[0])
    numbers = {tuple(place): cell for cell, place in enumerate(places(board).tolist())}
    return np.array([numbers.get(tuple(place), -1) for place in wanted.tolist()])


def _are_distinct(cells: np.ndarray) -> bool:
    return cells.min() >= 0 and len(set(cells.tolist())) == len(cells)
