"""The standard features, and a weight for each way that a cell and its six neighbours can look.

There is a table for each content of the cell. Its first half is for inner cells, and its second
for the board's outer two rings. Empty cells with no stone beside them are left out.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    EMPTY,
    LARGEST_SIZE,
    OFF_BOARD,
    cell_count,
    cell_reach,
    cells,
    content,
    ring,
    walls,
)
from wyb.games.fencemaster._standard import NAMES, write_standard
from wyb.kernel import Features, FeatureSet, State, Table

_BY_DIRECTION = [f"{directions:06b}" for directions in range(64)]


def _number_surroundings() -> list[int]:
    """By `own | enemy << 6`, with a wall in both: a number shared by rotations and reflections."""
    numbers, count = [-1] * 4096, 0
    for key in range(4096):
        if numbers[key] < 0:
            own, enemy = _BY_DIRECTION[key & ALL_SIX] * 2, _BY_DIRECTION[key >> 6] * 2
            for way in (1, -1):
                for turn in range(6):
                    image = enemy[turn : turn + 6][::way] + own[turn : turn + 6][::way]
                    numbers[int(image, 2)] = count
            count += 1
    return numbers


_SURROUNDINGS = _number_surroundings()
_KINDS = max(_SURROUNDINGS) + 1
_FIRST = len(NAMES)
_NEAR_A_SIDE = ALL_SIX << 6  # in a reach: at most one step from one


def write_patterns(state: State, side: int, out: Features) -> None:
    write_standard(state, side, out)
    for cell in cells(state):
        held = content(state, cell)
        own, enemy, wall = ring(state, cell, side), ring(state, cell, 1 - side), walls(state, cell)
        if held == OFF_BOARD or (held == EMPTY and own | enemy == 0):
            continue
        table = EMPTY if held == EMPTY else held ^ side
        outer = cell_reach(state, cell) & _NEAR_A_SIDE != 0
        kind = _SURROUNDINGS[own | wall | (enemy | wall) << 6]
        out.add(_FIRST + (2 * table + outer) * _KINDS + kind, 1)


PATTERNS = FeatureSet(
    "patterns",
    write_patterns,
    names=NAMES,
    tables=[Table(f"around_{centre}", 2 * _KINDS) for centre in ("own", "enemy", "empty")],
    max_pairs=len(NAMES) + cell_count(LARGEST_SIZE),
)
