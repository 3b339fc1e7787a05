"""Advice to the searcher: which moves matter, and when to think."""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    BLACK,
    EMPTY,
    MOVER,
    SIZE,
    STONES,
    SWAP,
    WHITE,
    arc_starts,
    cell_count,
    cell_side,
    cells,
    content,
    ring,
)
from wyb.games.fencemaster._chains import wins_at
from wyb.games.fencemaster._rules import generate_moves
from wyb.kernel import Moves, State, popcount


def is_beside_stone(state: State, cell: int) -> bool:
    return ring(state, cell, WHITE) | ring(state, cell, BLACK) != 0


def noisy_moves(state: State, moves: Moves) -> int:
    """The forced moves: one that wins or, failing that, each cell where the enemy would."""
    mover, count = state[MOVER], 0
    for cell in cells(state):
        if content(state, cell) == EMPTY and is_beside_stone(state, cell):
            if wins_at(state, cell, mover):
                moves[0] = cell
                return 1
            if wins_at(state, cell, 1 - mover):
                moves[count] = cell
                count += 1
    return count


def candidate_moves(state: State, moves: Moves) -> int:
    """The forced moves if there are any; otherwise the swap and the empty cells next to stones."""
    if state[STONES] == 0:
        return generate_moves(state, moves)
    count = noisy_moves(state, moves)
    if count > 0:
        return count
    for cell in cells(state):
        moves[count] = cell  # kept only if it counts, which saves a branch
        wanted = content(state, cell) == EMPTY and is_beside_stone(state, cell)
        count += wanted or cell == state[SWAP]
    return count


def _local_merit(state: State, cell: int, colour: int) -> int:
    """Joining arcs, or an arc to a side, is good. Thickening one arc is not."""
    around = ring(state, cell, colour)
    arcs = popcount(arc_starts(around))
    links = arcs + popcount(cell_side(state, cell))
    return 10 * arcs * links - 4 * (popcount(around) - arcs)


def move_score(state: State, move: int) -> int:
    """What the cell is worth to the mover, and a little less for what it denies the enemy."""
    mover = state[MOVER]
    return 4 * _local_merit(state, move, mover) + 3 * _local_merit(state, move, 1 - mover)


def clock_share(state: State) -> float:
    """Most games are decided before the board is half full, so plan for that many turns."""
    turns_left = (cell_count(state[SIZE]) // 2 - state[STONES]) // 2
    return 1 / (4 + max(turns_left, 2))
