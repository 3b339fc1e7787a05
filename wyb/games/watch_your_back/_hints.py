"""Advice to the searcher: which moves look good, and when to think."""

from __future__ import annotations

from wyb.games.watch_your_back._board import (
    CENTRE,
    FIRST_SHRINK,
    MOVER,
    MOVING_STARTS,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    WAITER,
    east,
    neighbours,
    north,
    south,
    west,
)
from wyb.games.watch_your_back._classic import boxed_in, count_blocks, count_pincers
from wyb.games.watch_your_back._rules import FORFEIT, surrounded, victims
from wyb.kernel import State, popcount

_STEPS_FROM_CENTRE = [abs(2 * (at % 8) - 7) // 2 + abs(2 * (at // 8) - 7) // 2 for at in range(64)]


def move_score(state: State, move: int) -> int:
    """The 2018 program's action score: its terms in its order of merit, with our amounts."""
    if move == FORFEIT:
        return 0
    before, enemy, shrinks = state[MOVER], state[WAITER], state[SHRINKS]
    origin, target = before & 1 << (move >> 6), 1 << (move & 63)
    own = before ^ origin | target
    captured = enemy & victims(target, own, shrinks)
    enemy ^= captured
    if target & surrounded(enemy, shrinks):
        return 1000 * popcount(captured) - 900
    free = ~(own | enemy)
    across = west(enemy) & east(free) | east(enemy) & west(free)
    along = north(enemy) & south(free) | south(enemy) & north(free)
    return (
        1000 * popcount(captured)
        + 200 * (popcount(target & CENTRE) - popcount(origin & CENTRE))
        + 80 * (count_blocks(own) - count_blocks(before))
        + 60 * (count_pincers(own, enemy) - count_pincers(before, enemy))
        + 50 * popcount(enemy & boxed_in(own) & ~boxed_in(before))
        - 10 * _STEPS_FROM_CENTRE[move & 63]
        + 5 * popcount(target & neighbours(neighbours(enemy)))
        - 100 * popcount(target & (across | along))
    )


def mirror_move(move: int) -> int:
    """The same move with left and right exchanged, which halves the opening book."""
    return move if move == FORFEIT else move ^ 0o0707


def _importance(ply: int) -> float:
    """Placing decides most games, and a shrink punishes a late mistake at once."""
    if ply < MOVING_STARTS:
        return 3.0
    if FIRST_SHRINK - 16 <= ply < FIRST_SHRINK or SECOND_SHRINK - 16 <= ply < SECOND_SHRINK:
        return 2.0
    return 1.0


# The last board is solved, so it needs only a small reserve.
_RESERVE = 3.0
_CLOCK_SHARES = [
    _importance(now) / (_RESERVE + sum(map(_importance, range(now, SECOND_SHRINK, 2))))
    for now in range(SECOND_SHRINK)
]


def clock_share(state: State) -> float:
    return _CLOCK_SHARES[state[PLY]] if state[PLY] < SECOND_SHRINK else 0.01
