"""The default features. Each counts own minus enemy, unless its name says whose it is.

Leaves are scored from the mover's view, so `own_` and `enemy_` features can weigh a threat by
whose turn it is. docs/features.md describes them all.
"""

from __future__ import annotations

from wyb.games.watch_your_back._board import (
    CENTRE,
    CORNERS,
    FIRST_SHRINK,
    LIVE,
    MOVING_STARTS,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    ZONES,
    backed_east,
    backed_north,
    backed_south,
    backed_west,
    beside_corners,
    east,
    neighbours,
    north,
    pieces,
    south,
    west,
)
from wyb.kernel import Features, FeatureSet, State, popcount

PHASES = ("placing", "wide", "first_shrink", "narrow", "second_shrink")
_WARNING = 24  # the plies before a shrink that make a phase of their own
_PHASE_STARTS = (0, MOVING_STARTS, FIRST_SHRINK - _WARNING, FIRST_SHRINK, SECOND_SHRINK - _WARNING)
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
    "lead_share",
    "ahead",
    "centre",
    "inner_ring",
    "last_corners",
    "middle_ring",
    "beside_corner",
    "doomed_late",
    "centre_late",
    "mobility",
    "centre_access",
    "side_by_side",
    "diagonal_pairs",
    "blocks",
    "secure",
    "secure_centre",
    "own_exposed",
    "enemy_exposed",
    "own_captures",
    "enemy_captures",
    "enemy_fork",
)
_PER_PHASE = len(FEATURES)


def _lead(own: int, enemy: int, squares: int) -> int:
    return popcount(own & squares) - popcount(enemy & squares)


def _attack_squares(attacker: int, victim: int, shrinks: int) -> int:
    """The squares, empty or not, from which `attacker` would capture."""
    return (
        west(victim & backed_east(attacker, shrinks))
        | east(victim & backed_west(attacker, shrinks))
        | north(victim & backed_south(attacker, shrinks))
        | south(victim & backed_north(attacker, shrinks))
    )


def _secure(own: int) -> int:
    """Pieces that cannot be captured where they stand: they have a friend on each axis."""
    return own & (east(own) | west(own)) & (north(own) | south(own))


def _jumps(own: int) -> int:
    """Where jumps over friends land. A jump over an enemy seldom captures, so it is left out."""
    across = east(east(own) & own) | west(west(own) & own)
    return across | south(south(own) & own) | north(north(own) & own)


def write_standard(state: State, side: int, out: Features) -> None:
    own, enemy = pieces(state, side), pieces(state, 1 - side)
    now, shrinks = min(state[PLY], SECOND_SHRINK), state[SHRINKS]
    first, progress = PHASE_AT[now] * _PER_PHASE, _PROGRESS_AT[now]
    free = LIVE[shrinks] & ~(own | enemy)
    own_count, enemy_count = popcount(own), popcount(enemy)
    own_steps, enemy_steps = neighbours(own) & free, neighbours(enemy) & free
    if now < MOVING_STARTS:
        # Pieces still in hand count too, or the lead would swing with every placement.
        own_count += (MOVING_STARTS - now + side) >> 1
        enemy_count += (MOVING_STARTS - now + 1 - side) >> 1
        own_reach, enemy_reach = ZONES[side], ZONES[1 - side]
    else:
        own_reach, enemy_reach = own_steps | _jumps(own), enemy_steps | _jumps(enemy)
    lead, centre_lead = own_count - enemy_count, _lead(own, enemy, CENTRE)
    own_pairs, enemy_pairs = own & west(own), enemy & west(enemy)
    own_secure, enemy_secure = _secure(own), _secure(enemy)
    own_attacks = _attack_squares(own, enemy, shrinks) & free
    enemy_attacks = _attack_squares(enemy, own, shrinks) & free
    enemy_captures = popcount(enemy_attacks & enemy_reach)
    side_by_side = popcount(own_pairs) + popcount(own & north(own))
    side_by_side -= popcount(enemy_pairs) + popcount(enemy & north(enemy))
    diagonal = popcount(own & north(east(own) | west(own)))
    diagonal -= popcount(enemy & north(east(enemy) | west(enemy)))
    blocks = popcount(own_pairs & north(own_pairs)) - popcount(enemy_pairs & north(enemy_pairs))

    out.add(first + 0, 1)
    out.add(first + 1, side)
    out.add(first + 2, lead)
    out.add(first + 3, 4 * lead / (own_count + enemy_count + 1))
    out.add(first + 4, max(-1, min(lead, 1)))
    out.add(first + 5, centre_lead)
    out.add(first + 6, _lead(own, enemy, _INNER_RING))
    out.add(first + 7, _lead(own, enemy, CORNERS[2]))
    out.add(first + 8, _lead(own, enemy, _MIDDLE_RING))
    out.add(first + 9, _lead(own, enemy, beside_corners(shrinks)))
    out.add(first + 10, progress * _lead(own, enemy, ~LIVE[min(shrinks + 1, 2)]))
    out.add(first + 11, progress * centre_lead)
    out.add(first + 12, popcount(own_steps) - popcount(enemy_steps))
    out.add(first + 13, _lead(own_steps, enemy_steps, LIVE[2]))
    out.add(first + 14, side_by_side)
    out.add(first + 15, diagonal)
    out.add(first + 16, blocks)
    out.add(first + 17, popcount(own_secure) - popcount(enemy_secure))
    out.add(first + 18, _lead(own_secure, enemy_secure, CENTRE))
    out.add(first + 19, popcount(enemy_attacks))
    out.add(first + 20, popcount(own_attacks))
    out.add(first + 21, popcount(own_attacks & own_reach))
    out.add(first + 22, enemy_captures)
    out.add(first + 23, 1 if enemy_captures > 1 else 0)


STANDARD = FeatureSet(
    "standard",
    write_standard,
    names=tuple(f"{phase}.{name}" for phase in PHASES for name in FEATURES),
    max_pairs=_PER_PHASE,
)
