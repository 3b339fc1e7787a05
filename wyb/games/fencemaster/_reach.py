"""How near a chain is to a tripod.

A reach has five levels of six bits. Level k is the set of sides that are at most k steps away, so
`|` merges two reaches and keeps the shorter way to each side.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    REACH_LEVELS,
    arc_starts,
    cell_reach,
    free_ring,
    neighbour,
    opposite,
    ring,
)
from wyb.games.fencemaster._chains import chain_of, chain_reach, chain_sides, chain_size, next_stone
from wyb.kernel import State, lowest_bit, popcount

FARTHEST = 3 * REACH_LEVELS
_EVERY_LEVEL = sum(1 << 6 * level for level in range(REACH_LEVELS))  # times some sides: a reach


def tripod_distance(reach: int) -> int:
    """The steps to the three nearest sides, added up."""
    distance = 0
    for level in range(REACH_LEVELS):
        distance += max(0, 3 - popcount(reach >> 6 * level & ALL_SIX))
    return distance


def _reach_through(state: State, liberty: int, arcs: int, chain: int) -> int:
    """The reach of an empty cell beside `chain`, and of the other chains that it would link."""
    free = free_ring(state, liberty)
    unblocked = (free | free >> 1 | free << 5) & ALL_SIX  # directions s and s + 1 lead to side s
    reach = cell_reach(state, liberty)
    reach = (reach & ALL_SIX) * _EVERY_LEVEL | reach & unblocked * _EVERY_LEVEL
    if popcount(arcs) > 1:
        while arcs:
            other = chain_of(state, neighbour(state, liberty, lowest_bit(arcs)))
            if other != chain:
                reach |= chain_reach(state, other)
            arcs &= arcs - 1
    return reach


def prospects(state: State, chain: int, colour: int) -> tuple[int, int]:
    """A chain's reach by way of the empty cells beside it: plain, and safe.

    The safe reach saves a step wherever two such cells do equally well, since the enemy can take
    only one of them.
    """
    once = twice = 0
    stone = chain
    for _ in range(chain_size(state, chain)):
        free = free_ring(state, stone)
        while free:
            direction = lowest_bit(free)
            liberty = neighbour(state, stone, direction)
            arcs = arc_starts(ring(state, liberty, colour))
            if arcs >> opposite(direction) & 1:  # the rest of that arc would count it again
                reach = _reach_through(state, liberty, arcs, chain)
                twice |= once & reach
                once |= reach
            free &= free - 1
        stone = next_stone(state, stone)
    plain = chain_sides(state, chain) * _EVERY_LEVEL | once << 6 & ALL_SIX * _EVERY_LEVEL
    return plain, plain | twice
