"""Chains of stones, as a union-find forest that also knows each chain's sides.

A stone's chain word, from the lowest bit:

    11 bits  its parent, which is itself at the root
    11 bits  the next stone of its chain, in a circular list
    11 bits  at a root, the number of stones in the chain
    30 bits  at a root, the union of their reaches

The smaller chain always joins the larger, so a root is a step or two away and never more than
ten. Paths are not compressed, which lets features follow them without writing to the state.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    CHAIN_OFFSET,
    arc_starts,
    cell_reach,
    cell_side,
    neighbour,
    ring,
)
from wyb.kernel import State, lowest_bit, popcount

_FIELD = (1 << 11) - 1
_NEXT_SHIFT, _SIZE_SHIFT, _REACH_SHIFT = 11, 22, 33


def _chain_word(state: State, stone: int) -> int:
    return state[stone + state[CHAIN_OFFSET]]


def is_root(state: State, stone: int) -> bool:
    return _chain_word(state, stone) & _FIELD == stone


def chain_of(state: State, stone: int) -> int:
    """The stone that stands for this stone's whole chain."""
    while not is_root(state, stone):
        stone = _chain_word(state, stone) & _FIELD
    return stone


def next_stone(state: State, stone: int) -> int:
    return _chain_word(state, stone) >> _NEXT_SHIFT & _FIELD


def chain_size(state: State, chain: int) -> int:
    """The number of stones in a chain, as named by `chain_of`."""
    return _chain_word(state, chain) >> _SIZE_SHIFT & _FIELD


def chain_reach(state: State, chain: int) -> int:
    return _chain_word(state, chain) >> _REACH_SHIFT


def chain_sides(state: State, chain: int) -> int:
    """A bit for each side that a chain, as named by `chain_of`, has a stone on."""
    return chain_reach(state, chain) & ALL_SIX


def is_tripod(sides: int) -> bool:
    return popcount(sides) >= 3


def _write(state: State, stone: int, parent: int, following: int, size: int, reach: int) -> None:
    state[stone + state[CHAIN_OFFSET]] = (
        parent | following << _NEXT_SHIFT | size << _SIZE_SHIFT | reach << _REACH_SHIFT
    )


def _unite(state: State, first: int, second: int) -> int:
    """Merge two chains, and return the root. Exchanging their successors splices the lists."""
    if chain_size(state, first) <= chain_size(state, second):
        first, second = second, first
    size = chain_size(state, first) + chain_size(state, second)
    reach = chain_reach(state, first) | chain_reach(state, second)
    after_first, after_second = next_stone(state, first), next_stone(state, second)
    _write(state, first, first, after_second, size, reach)
    _write(state, second, first, after_first, 0, 0)
    return first


def link_stone(state: State, stone: int, colour: int) -> bool:
    """Join a new stone to the chains around it. True if that makes a tripod or a loop.

    Neighbours in one arc are already linked, so one of each is enough. If two arcs belong to the
    same chain, the stone closes a loop round the gap on one side of them.
    """
    _write(state, stone, stone, stone, 1, cell_reach(state, stone))
    chain, loop = stone, False
    around = ring(state, stone, colour)
    arcs = 1 if around == ALL_SIX else arc_starts(around)
    while arcs:
        other = chain_of(state, neighbour(state, stone, lowest_bit(arcs)))
        if other == chain:
            loop = True
        else:
            chain = _unite(state, chain, other)
        arcs &= arcs - 1
    return loop or is_tripod(chain_sides(state, chain))


def wins_at(state: State, cell: int, colour: int) -> bool:
    """Whether a stone of `colour` on this empty cell would make a tripod or a loop."""
    sides, arcs = cell_side(state, cell), arc_starts(ring(state, cell, colour))
    if popcount(arcs) + popcount(sides) < 2:
        return False
    last = before_last = 0  # there are at most three arcs
    while arcs:
        chain = chain_of(state, neighbour(state, cell, lowest_bit(arcs)))
        if chain == last or chain == before_last:  # noqa: SIM109
            return True
        sides |= chain_sides(state, chain)
        last, before_last = chain, last
        arcs &= arcs - 1
    return is_tripod(sides)
