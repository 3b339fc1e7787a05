"""The default features. Each is counted for both colours, and none depends on the board's size.

Leaves are scored from the mover's view, so `own_` and `enemy_` features can weigh a threat by
whose turn it is. _meanings.py describes them all.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    EMPTY,
    OFF_BOARD,
    arc_starts,
    cell_side,
    cells,
    content,
    free_ring,
    is_corner,
    ring,
)
from wyb.games.fencemaster._chains import chain_size, is_root, wins_at
from wyb.games.fencemaster._reach import FARTHEST, prospects, tripod_distance
from wyb.kernel import Features, FeatureSet, State, popcount

_OF_CHAINS = (
    "chains",
    "largest_chain",
    "nearness",
    "safe_nearness",
    "almost_safe",
    "safe_tripod",
    "safe_sides",
    "second_chain",
)
_OF_CELLS = (
    "side_stones",
    "corners",
    "thickness",
    "liberties",
    "links",
    "half_loops",
    "near_loops",
    "threat",
    "double_threat",
)
_CHAIN_FEATURES = len(_OF_CHAINS)
_PER_COLOUR = _CHAIN_FEATURES + len(_OF_CELLS)
NAMES = (
    "tempo",
    *(f"{whose}_{name}" for whose in ("own", "enemy") for name in _OF_CHAINS + _OF_CELLS),
)


def _write_chains(state: State, colour: int, first: int, out: Features) -> None:
    chains = largest = safe_sides = 0
    nearest = safest = second_safest = FARTHEST
    for chain in cells(state):
        if content(state, chain) == colour and is_root(state, chain):
            plain, safe = prospects(state, chain, colour)
            distance = tripod_distance(safe)
            chains += 1
            largest = max(largest, chain_size(state, chain))
            nearest = min(nearest, tripod_distance(plain))
            safest, second_safest = min(safest, distance), min(second_safest, max(safest, distance))
            safe_sides = max(safe_sides, popcount(safe & ALL_SIX))
    out.add(first + 0, chains)
    out.add(first + 1, largest)
    out.add(first + 2, 1 / (1 + nearest))
    out.add(first + 3, FARTHEST - safest)
    out.add(first + 4, max(0, 4 - safest))
    out.add(first + 5, 1 if safest == 0 else 0)
    out.add(first + 6, safe_sides)
    out.add(first + 7, FARTHEST - second_safest)


def _write_cells(state: State, colour: int, first: int, out: Features) -> None:
    side_stones = corners = thickness = liberties = links = half_loops = near_loops = winners = 0
    for cell in cells(state):
        held, around = content(state, cell), ring(state, cell, colour)
        if held == colour:
            side_stones += popcount(cell_side(state, cell))
            corners += is_corner(state, cell)
            thickness += popcount(around & ~arc_starts(around))
        elif held != OFF_BOARD and around:
            can_be_ringed = around | free_ring(state, cell) == ALL_SIX
            half_loops += can_be_ringed & (popcount(around) == 3)
            near_loops += can_be_ringed & (popcount(around) == 4)
            if held == EMPTY:
                liberties += 1
                links += popcount(arc_starts(around)) > 1
                winners += wins_at(state, cell, colour)
    out.add(first + 0, side_stones)
    out.add(first + 1, corners)
    out.add(first + 2, thickness)
    out.add(first + 3, liberties)
    out.add(first + 4, links)
    out.add(first + 5, half_loops)
    out.add(first + 6, near_loops)
    out.add(first + 7, min(winners, 1))
    out.add(first + 8, 1 if winners > 1 else 0)


def write_standard(state: State, side: int, out: Features) -> None:
    out.add(0, 1)
    for whose in range(2):
        first = 1 + whose * _PER_COLOUR
        _write_chains(state, side ^ whose, first, out)
        _write_cells(state, side ^ whose, first + _CHAIN_FEATURES, out)


STANDARD = FeatureSet("standard", write_standard, names=NAMES)
