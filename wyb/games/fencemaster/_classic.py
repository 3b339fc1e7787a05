"""The four terms of the 2014 program's evaluation, from the searching side's view."""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    EMPTY,
    MOVER,
    arc_starts,
    cell_side,
    cells,
    content,
    moves_played,
    neighbour,
    ring,
)
from wyb.games.fencemaster._chains import chain_of, chain_size, wins_at
from wyb.kernel import Features, FeatureSet, State, lowest_bit, popcount


def _is_critical(state: State, cell: int, colour: int) -> bool:
    """Whether at least two arcs round an empty cell belong to chains of two or more stones."""
    arcs = arc_starts(ring(state, cell, colour))
    if popcount(arcs) < 2:
        return False
    long_arcs = 0
    while arcs:
        chain = chain_of(state, neighbour(state, cell, lowest_bit(arcs)))
        long_arcs += chain_size(state, chain) >= 2
        arcs &= arcs - 1
    return long_arcs >= 2


def write_classic(state: State, side: int, out: Features) -> None:
    edges = largest = criticals = winners = 0
    for cell in cells(state):
        held = content(state, cell)
        if held == side:
            edges += popcount(cell_side(state, cell))
            largest = max(largest, chain_size(state, cell))  # only a root has a size
        elif held == 1 - side:
            edges -= popcount(cell_side(state, cell))
        elif held == EMPTY and _is_critical(state, cell, side):
            criticals += 1
            winners += wins_at(state, cell, side)
    played = moves_played(state)
    after_own_move = state[MOVER] != side  # the program's "odd depth"
    out.add(0, edges)
    out.add(1, largest)
    out.add(2, criticals * (played // 3))
    out.add(3, 3 * winners * winners // max(played // 2, 1) if after_own_move else 0)


CLASSIC = FeatureSet(
    "classic",
    write_classic,
    names=("edges", "largest_chain", "criticals", "winners"),
    view="searcher",
)
