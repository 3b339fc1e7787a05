"""The features of the 2018 `defence` program, and the plain piece count."""

from __future__ import annotations

from wyb.games.watch_your_back._board import (
    FIRST_SHRINK,
    LIVE,
    MOVING_STARTS,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    backed_east,
    backed_north,
    backed_south,
    backed_west,
    pieces,
)
from wyb.kernel import Features, FeatureSet, State, popcount


def _open_axes(own: int, shrinks: int) -> int:
    """Axes along which a piece can be captured: both neighbours exist and neither is a friend."""
    others = LIVE[shrinks] & ~own
    across = backed_east(others, shrinks) & backed_west(others, shrinks)
    along = backed_south(others, shrinks) & backed_north(others, shrinks)
    return popcount(own & across) + popcount(own & along)


def _hostile_neighbours(own: int, enemy: int, shrinks: int) -> int:
    return (
        popcount(own & backed_east(enemy, shrinks))
        + popcount(own & backed_west(enemy, shrinks))
        + popcount(own & backed_south(enemy, shrinks))
        + popcount(own & backed_north(enemy, shrinks))
    )


def _stage_progress(now: int) -> float:
    if now < FIRST_SHRINK:
        return max(now - MOVING_STARTS, 0) / (FIRST_SHRINK - MOVING_STARTS)
    return (now - FIRST_SHRINK) / (SECOND_SHRINK - FIRST_SHRINK)


def _write_defence(state: State, side: int, out: Features) -> None:
    own, enemy, shrinks = pieces(state, side), pieces(state, 1 - side), state[SHRINKS]
    doomed = ~LIVE[min(shrinks + 1, 2)]
    danger = _hostile_neighbours(own, enemy, shrinks) - _hostile_neighbours(enemy, own, shrinks)
    out.add(0, popcount(own) - popcount(enemy))
    out.add(1, _open_axes(own, shrinks) - _open_axes(enemy, shrinks))
    out.add(2, danger / 4)  # a half for each neighbour, averaged over two axes
    out.add(3, (popcount(own & doomed) - popcount(enemy & doomed)) * _stage_progress(state[PLY]))


def _write_material(state: State, side: int, out: Features) -> None:
    out.add(0, popcount(pieces(state, side)) - popcount(pieces(state, 1 - side)))


DEFENCE = FeatureSet(
    "defence", _write_defence, ("pieces", "open_axes", "enemy_danger", "shrink_danger")
)
MATERIAL = FeatureSet("material", _write_material, ("pieces",))
