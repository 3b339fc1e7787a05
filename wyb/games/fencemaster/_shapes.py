"""Judging a whole board, whose stones may have come in any order."""

from __future__ import annotations

from wyb.games.fencemaster._board import BLACK, OUTCOME, WHITE, cells, content, ring
from wyb.games.fencemaster._chains import chain_sides, is_root, is_tripod
from wyb.kernel import State, popcount

NO_SHAPE = "Nil"


def shape_of(state: State, colour: int) -> str:
    """Tripod, Loop, Both or Nil.

    Loops are counted by Euler's formula: chains - holes = stones - touching pairs + triangles.
    """
    stones = [cell for cell in cells(state) if content(state, cell) == colour]
    chains = [stone for stone in stones if is_root(state, stone)]
    rings = [ring(state, stone, colour) for stone in stones]
    pairs = sum(map(popcount, rings)) // 2
    triangles = sum(popcount(around & (around << 1 | around >> 5)) for around in rings) // 3
    loop = len(chains) > len(stones) - pairs + triangles
    if any(is_tripod(chain_sides(state, chain)) for chain in chains):
        return "Both" if loop else "Tripod"
    return "Loop" if loop else NO_SHAPE


def winning_shape(state: State) -> str:
    return shape_of(state, state[OUTCOME]) if state[OUTCOME] in (WHITE, BLACK) else NO_SHAPE
