"""The default features. Each counts own minus enemy, unless its name says whose it is.

Leaves are scored from the mover's view, so the `enemy_` features are threats that there is still
time to answer. _meanings.py describes them all.
"""

from __future__ import annotations

from wyb.games.watch_your_back._board import (
    CENTRE,
    CORNERS,
    FIRST_SHRINK,
    INNER_COLUMNS,
    INNER_ROWS,
    LIVE,
    MOVING_STARTS,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    ZONES,
    beside_corners,
    east,
    neighbours,
    north,
    pieces,
    south,
    west,
    with_corners,
)
from wyb.kernel import Features, FeatureSet, State, popcount

PHASES = ("opening", "placing", "wide", "first_shrink", "narrow", "second_shrink")
_WARNING = 24  # the plies before a shrink that make a phase of their own
_OPENING_ENDS = 12
_PHASE_STARTS = (
    0,
    _OPENING_ENDS,
    MOVING_STARTS,
    FIRST_SHRINK - _WARNING,
    FIRST_SHRINK,
    SECOND_SHRINK - _WARNING,
)
_PHASE_ENDS = _PHASE_STARTS[1:] + (SECOND_SHRINK,)

# By ply, up to the second shrink: its phase, and how far through that phase it is.
PHASE_AT = [sum(now >= first for first in _PHASE_STARTS) - 1 for now in range(SECOND_SHRINK + 1)]
_PROGRESS_AT = [
    (now - _PHASE_STARTS[phase]) / (_PHASE_ENDS[phase] - _PHASE_STARTS[phase])
    for now, phase in enumerate(PHASE_AT)
]

_INNER_RING = LIVE[2] & ~CENTRE
_MIDDLE_RING = LIVE[1] & ~LIVE[2] & ~CORNERS[2]

FEATURES = (
    "tempo",
    "black_to_move",
    "pieces",
    "centre",
    "centre_late",
    "whole_centre",
    "foothold",
    "secure_centre",
    "inner_ring",
    "last_corners",
    "middle_ring",
    "beside_corner",
    "doomed_late",
    "mobility",
    "centre_access",
    "side_by_side",
    "diagonal_pairs",
    "secure",
    "exposed",
    "enemy_captures",
    "enemy_fork",
)
_PER_PHASE = len(FEATURES)


def _lead(own: int, enemy: int, squares: int) -> int:
    return popcount(own & squares) - popcount(enemy & squares)


def _attack_squares(attacker: int, victim: int, free: int, shrinks: int) -> int:
    """The empty squares from which `attacker` would capture."""
    hostile = with_corners(attacker, shrinks)
    in_row, in_column = victim & INNER_COLUMNS, victim & INNER_ROWS
    across = (in_row & hostile >> 1) >> 1 | (in_row & hostile << 1) << 1
    along = (in_column & hostile >> 8) >> 8 | (in_column & hostile << 8) << 8
    return (across | along) & free


def _secure(own: int) -> int:
    """Pieces that cannot be captured where they stand: they have a friend on each axis."""
    return own & (east(own) | west(own)) & (north(own) | south(own))


def _side_by_side(own: int) -> int:
    return popcount(own & west(own)) + popcount(own & north(own))


def _diagonal_pairs(own: int) -> int:
    """Pieces with a friend diagonally below them."""
    return popcount(own & north(east(own) | west(own)))


def _jumps(own: int) -> int:
    """Where jumps over friends land. Leaving out jumps over enemies saves time and loses little."""
    across = east(east(own) & own) | west(west(own) & own)
    return across | south(south(own) & own) | north(north(own) & own)


def write_standard(state: State, side: int, out: Features) -> None:
    own, enemy = pieces(state, side), pieces(state, 1 - side)
    now, shrinks = min(state[PLY], SECOND_SHRINK), state[SHRINKS]
    first, progress = PHASE_AT[now] * _PER_PHASE, _PROGRESS_AT[now]
    free = LIVE[shrinks] & ~(own | enemy)
    own_count, enemy_count = popcount(own), popcount(enemy)
    own_centre, enemy_centre = popcount(own & CENTRE), popcount(enemy & CENTRE)
    own_steps, enemy_steps = neighbours(own) & free, neighbours(enemy) & free
    if now < MOVING_STARTS:
        # Pieces still in hand count too, or the lead would swing with every placement.
        own_count += (MOVING_STARTS - now + side) >> 1
        enemy_count += (MOVING_STARTS - now + 1 - side) >> 1
        enemy_reach = ZONES[1 - side]
    else:
        enemy_reach = enemy_steps | _jumps(enemy)
    own_secure, enemy_secure = _secure(own), _secure(enemy)
    own_attacks = _attack_squares(own, enemy, free, shrinks)
    enemy_attacks = _attack_squares(enemy, own, free, shrinks)
    enemy_captures = popcount(enemy_attacks & enemy_reach)

    out.add(first + 0, 1)
    out.add(first + 1, side)
    out.add(first + 2, own_count - enemy_count)
    out.add(first + 3, own_centre - enemy_centre)
    out.add(first + 4, progress * (own_centre - enemy_centre))
    out.add(first + 5, (own_centre >> 2) - (enemy_centre >> 2))
    out.add(first + 6, min(own_centre, 1) - min(enemy_centre, 1))
    out.add(first + 7, _lead(own_secure, enemy_secure, CENTRE))
    out.add(first + 8, _lead(own, enemy, _INNER_RING))
    out.add(first + 9, _lead(own, enemy, CORNERS[2]))
    out.add(first + 10, _lead(own, enemy, _MIDDLE_RING))
    out.add(first + 11, _lead(own, enemy, beside_corners(shrinks)))
    out.add(first + 12, progress * _lead(own, enemy, ~LIVE[min(shrinks + 1, 2)]))
    out.add(first + 13, popcount(own_steps) - popcount(enemy_steps))
    out.add(first + 14, _lead(own_steps, enemy_steps, CENTRE))
    out.add(first + 15, _side_by_side(own) - _side_by_side(enemy))
    out.add(first + 16, _diagonal_pairs(own) - _diagonal_pairs(enemy))
    out.add(first + 17, popcount(own_secure) - popcount(enemy_secure))
    out.add(first + 18, popcount(enemy_attacks) - popcount(own_attacks))
    out.add(first + 19, enemy_captures)
    out.add(first + 20, 1 if enemy_captures > 1 else 0)


STANDARD = FeatureSet(
    "standard",
    write_standard,
    names=tuple(f"{phase}.{name}" for phase in PHASES for name in FEATURES),
    max_pairs=_PER_PHASE,
)
