"""How near a chain is to a tripod.

A reach is a set of sides for each number of stones from 0 to 4: those that so many more stones
would touch. Each set takes six bits, so `|` merges two reaches and keeps the nearer of each side.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    BLACK,
    REACH_LEVELS,
    WHITE,
    arc_starts,
    cell_reach,
    neighbour,
    ring,
)
from wyb.games.fencemaster._chains import chain_of, chain_reach
from wyb.kernel import State, lowest_bit, popcount

FARTHEST = 3 * REACH_LEVELS
EVERY_LEVEL = sum(1 << 6 * level for level in range(REACH_LEVELS))  # times some sides: a reach


def one_further(reach: int) -> int:
    return reach << 6 & ALL_SIX * EVERY_LEVEL


def tripod_distance(reach: int) -> int:
    """The stones needed to touch the three nearest sides, each by its own path."""
    distance = 0
    for level in range(REACH_LEVELS):
        distance += max(0, 3 - popcount(reach >> 6 * level & ALL_SIX))
    return distance


def reach_through(state: State, cell: int, colour: int, chain: int) -> int:
    """What a chain would reach from an empty cell beside it, with the chains that it joins there.

    Two directions lead towards each side, and a side is out of reach if stones block both.
    """
    own = ring(state, cell, colour)
    free = ALL_SIX & ~(ring(state, cell, WHITE) | ring(state, cell, BLACK))
    open_sides = (free | free >> 1 | free << 5) & ALL_SIX
    reach = cell_reach(state, cell) & open_sides * EVERY_LEVEL
    arcs = arc_starts(own)
    if popcount(arcs) > 1:
        while arcs:
            other = chain_of(state, neighbour(state, cell, lowest_bit(arcs)))
            if other != chain:
                reach |= chain_reach(state, other)
            arcs &= arcs - 1
    return reach
