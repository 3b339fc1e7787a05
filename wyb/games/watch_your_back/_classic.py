"""The 11 features of the 2018 `classic` program.

They keep its asymmetries, so that a weights file means the same in both programs.
"""

from __future__ import annotations

import math

from wyb.games.watch_your_back._board import (
    CENTRE,
    FIRST_SHRINK,
    LIVE,
    MOVING_STARTS,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    east,
    empty_squares,
    north,
    pieces,
    south,
    square,
    west,
)
from wyb.kernel import Features, FeatureSet, State, lowest_bit, popcount

_DISTANCES = [math.sqrt((at % 8 - 3.5) ** 2 + (at // 8 - 3.5) ** 2) for at in range(64)]

# The outer ring and three of the four next corners: the program overlooks the top right one.
_AT_RISK = [LIVE[low] & ~LIVE[low + 1] & ~square(6 - low, low + 1) for low in range(2)]

# By side, then by the number of shrinks. Black's list lacks one square, as in the program.
_HOME_CORNERS = [
    [
        square(low + 1, low)
        | square(low, low + 1)
        | square(6 - low, low)
        | square(7 - low, low + 1)
        for low in range(3)
    ],
    [
        square(low, 6 - low) | square(7 - low, 6 - low) | square(6 - low, 7 - low)
        for low in range(3)
    ],
]


def boxed_in(by: int) -> int:
    """The squares that have one of these pieces on all four diagonals."""
    flanked = east(by) & west(by)
    return north(flanked) & south(flanked)


def count_blocks(own: int) -> int:
    pairs = own & west(own)
    return popcount(pairs & north(pairs))


def count_pincers(own: int, enemy: int) -> int:
    """Two friends at the ends of a zigzag through two enemies, in the program's four shapes."""
    enemy_east, enemy_west = enemy & west(enemy), enemy & east(enemy)
    enemy_below = enemy & north(enemy)
    return (
        popcount(own & north(enemy_east & north(west(own))))
        + popcount(own & south(enemy_west & south(east(own))))
        + popcount(own & west(enemy_below & north(west(own))))
        + popcount(own & east(enemy_below & north(east(own))))
    )


def _total_distance(own: int) -> float:
    total = 0.0
    while own:
        total += _DISTANCES[lowest_bit(own)]
        own &= own - 1
    return total


def _write(state: State, side: int, out: Features) -> None:
    own, enemy, free = pieces(state, side), pieces(state, 1 - side), empty_squares(state)
    now, shrinks = state[PLY], state[SHRINKS]
    exposed_across = own & west(enemy) & east(free)
    exposed_along = own & (north(enemy) & south(free) | south(enemy) & north(free))
    first_soon = MOVING_STARTS + 96 <= now < FIRST_SHRINK
    shrink_soon = first_soon or MOVING_STARTS + 156 <= now < SECOND_SHRINK
    own_home, enemy_home = _HOME_CORNERS[side][shrinks], _HOME_CORNERS[1 - side][shrinks]

    out.add(0, popcount(own) - popcount(enemy))
    out.add(1, 1 / (1 + _total_distance(own)))
    out.add(2, popcount(exposed_across) + popcount(exposed_along))
    out.add(3, popcount(own & boxed_in(enemy)))
    out.add(4, popcount(enemy & boxed_in(own)))
    out.add(5, 10 * popcount(own & CENTRE) - 20 * popcount(enemy & CENTRE))
    out.add(6, count_blocks(own))
    out.add(7, popcount(own & _AT_RISK[shrinks]) if shrink_soon else 0)
    out.add(8, popcount(enemy & enemy_home) - popcount(own & own_home))
    out.add(9, count_pincers(own, enemy) - count_pincers(enemy, own))
    out.add(10, popcount(own))


CLASSIC = FeatureSet(
    "classic",
    _write,
    names=(
        "piece_lead",
        "closeness_to_centre",
        "exposure",
        "own_boxed_in",
        "enemy_boxed_in",
        "centre",
        "blocks",
        "at_risk_of_shrink",
        "beside_home_corners",
        "pincers",
        "own_pieces",
    ),
    view="searcher",
)
