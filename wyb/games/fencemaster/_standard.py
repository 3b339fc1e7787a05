"""The default features. Each is counted for both colours, and none depends on the board's size.

Leaves are scored from the mover's view, so `own_` and `enemy_` features can weigh a threat by
whose turn it is. docs/fencemaster.md describes them all.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    arc_starts,
    cell_side,
    cells,
    content,
    neighbour,
    ring,
    walls,
)
from wyb.games.fencemaster._chains import chain_sides, chain_size, next_stone, wins_at
from wyb.games.fencemaster._reach import (
    EVERY_LEVEL,
    FARTHEST,
    one_further,
    reach_through,
    tripod_distance,
)
from wyb.kernel import Features, FeatureSet, State, lowest_bit, popcount

_FEATURES = (
    "nearness",
    "near",
    "safe_nearness",
    "safe_near",
    "safe_tripod",
    "safe_sides",
    "second_chain",
    "largest_chain",
    "chains",
    "side_stones",
    "corners",
    "thickness",
    "liberties",
    "links",
    "loop_starts",
    "loop_threats",
    "can_win",
    "double_threat",
)
_PER_COLOUR = len(_FEATURES)
NAMES = ("tempo", *(f"{whose}_{name}" for whose in ("own", "enemy") for name in _FEATURES))


def _write_colour(state: State, colour: int, first: int, out: Features) -> None:
    nearest = safest = second = FARTHEST
    safe_sides = largest = chains = side_stones = corners = thickness = 0
    liberties = links = loop_starts = loop_threats = winners = 0
    for chain in cells(state):
        if content(state, chain) != colour or chain_size(state, chain) == 0:
            continue
        once = twice = 0
        stone = chain
        for _ in range(chain_size(state, chain)):
            own = ring(state, stone, colour)
            side_stones += popcount(cell_side(state, stone))
            corners += popcount(walls(state, stone)) == 3
            thickness += popcount(own & ~arc_starts(own))
            free = ALL_SIX & ~(own | ring(state, stone, 1 - colour) | walls(state, stone))
            while free:
                direction = lowest_bit(free)
                free &= free - 1
                cell = neighbour(state, stone, direction)
                around = ring(state, cell, colour)
                arcs = arc_starts(around)
                back = 1 << (direction + 3) % 6
                if arcs & back == 0:
                    continue
                reach = reach_through(state, cell, colour, chain)
                twice |= once & reach
                once |= reach
                if arcs & (back - 1) == 0:
                    liberties += 1
                    links += arcs != back
                    winners += wins_at(state, cell, colour)
                    clear = ring(state, cell, 1 - colour) | walls(state, cell) == 0
                    loop_starts += clear & (popcount(around) == 3)
                    loop_threats += clear & (popcount(around) == 4)
            stone = next_stone(state, stone)
        held = chain_sides(state, chain) * EVERY_LEVEL
        nearest = min(nearest, tripod_distance(held | one_further(once)))
        distance = tripod_distance(held | twice | one_further(once))
        second = min(second, max(safest, distance))
        safest = min(safest, distance)
        safe_sides = max(safe_sides, popcount((held | twice) & ALL_SIX))
        largest = max(largest, chain_size(state, chain))
        chains += 1
    out.add(first + 0, (FARTHEST - nearest) / 4)
    out.add(first + 1, 4 / (1 + nearest))
    out.add(first + 2, (FARTHEST - safest) / 4)
    out.add(first + 3, max(0, 4 - safest) / 2)
    out.add(first + 4, 1 if safest == 0 else 0)
    out.add(first + 5, safe_sides)
    out.add(first + 6, (FARTHEST - second) / 4)
    out.add(first + 7, largest / 4)
    out.add(first + 8, chains / 2)
    out.add(first + 9, side_stones / 2)
    out.add(first + 10, corners)
    out.add(first + 11, thickness / 4)
    out.add(first + 12, liberties / 4)
    out.add(first + 13, links / 2)
    out.add(first + 14, loop_starts)
    out.add(first + 15, loop_threats)
    out.add(first + 16, min(winners, 1))
    out.add(first + 17, 1 if winners > 1 else 0)


def write_standard(state: State, side: int, out: Features) -> None:
    out.add(0, 1)
    for whose in range(2):
        _write_colour(state, side ^ whose, 1 + whose * _PER_COLOUR, out)


STANDARD = FeatureSet("standard", write_standard, names=NAMES)
