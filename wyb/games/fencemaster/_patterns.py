"""The champion's features: tables, filled in one pass over the board.

`around_own`, `around_enemy` and `around_empty` have a weight for each way that a cell's six
neighbours can look: first for inner cells, then for the board's outer two rings. `chains` has one
for each kind of chain, and `links` for each kind of chain that a move would make by joining two
arcs, or an arc and a side.
"""

from __future__ import annotations

from wyb.games.fencemaster._board import (
    ALL_SIX,
    EMPTY,
    OFF_BOARD,
    arc_starts,
    cell_count,
    cell_reach,
    cell_side,
    cells,
    content,
    neighbour,
    ring,
    walls,
)
from wyb.games.fencemaster._chains import chain_of, chain_reach, chain_size, is_tripod
from wyb.games.fencemaster._reach import FARTHEST, tripod_distance
from wyb.kernel import Features, FeatureSet, State, Table, lowest_bit, popcount

_BY_DIRECTION = [f"{directions:06b}" for directions in range(64)]
_ARC_COUNTS = [popcount(arc_starts(directions)) for directions in range(64)]
_NEAR_A_SIDE = ALL_SIX << 6  # in a reach: at most one step from one


def _number_surroundings() -> list[int]:
    """By `own | enemy << 6`, with a wall in both: a number shared by rotations and reflections."""
    numbers, count = [-1] * 4096, 0
    for key in range(4096):
        if numbers[key] < 0:
            own, enemy = _BY_DIRECTION[key & ALL_SIX] * 2, _BY_DIRECTION[key >> 6] * 2
            for way in (1, -1):
                for turn in range(6):
                    image = enemy[turn : turn + 6][::way] + own[turn : turn + 6][::way]
                    numbers[int(image, 2)] = count
            count += 1
    return numbers


_SURROUNDINGS = _number_surroundings()
_SURROUNDING_KINDS = max(_SURROUNDINGS) + 1
_LENGTHS = 6  # 1 stone, 2 or 3, and so on up to 10 or more
_CHAIN_KINDS = 2 * (FARTHEST + 1) * 3 * _LENGTHS

_NAMES = ("tempo", "enemy_threat", "enemy_double_threat")
_TABLES = (
    *(Table(f"around_{centre}", 2 * _SURROUNDING_KINDS) for centre in ("own", "enemy", "empty")),
    Table("chains", _CHAIN_KINDS),
    Table("links", _CHAIN_KINDS),
)
_AROUND = len(_NAMES)
_CHAINS = _AROUND + 6 * _SURROUNDING_KINDS
_LINKS = _CHAINS + _CHAIN_KINDS
_OWN, _ENEMY = 0, 1


def _chain_kind(whose: int, reach: int, stones: int) -> int:
    """A number for a chain's owner, its distance from a tripod, its sides and its length."""
    kind = whose * (FARTHEST + 1) + tripod_distance(reach)
    kind = kind * 3 + min(popcount(reach & ALL_SIX), 2)
    return kind * _LENGTHS + min(stones >> 1, _LENGTHS - 1)


def _write_link(state: State, cell: int, colour: int, whose: int, out: Features) -> bool:
    """Describe the chain that a stone on this empty cell would make. True if it wins instead."""
    arcs, reach = arc_starts(ring(state, cell, colour)), cell_reach(state, cell)
    stones = last = before_last = 0
    while arcs:
        chain = chain_of(state, neighbour(state, cell, lowest_bit(arcs)))
        if chain == last or chain == before_last:  # noqa: SIM109
            return True
        reach |= chain_reach(state, chain)
        stones += chain_size(state, chain)
        last, before_last = chain, last
        arcs &= arcs - 1
    if is_tripod(reach & ALL_SIX):
        return True
    out.add(_LINKS + _chain_kind(whose, reach, stones), 1)
    return False


def write_patterns(state: State, side: int, out: Features) -> None:
    threats = 0
    for cell in cells(state):
        held = content(state, cell)
        own, enemy, wall = ring(state, cell, side), ring(state, cell, 1 - side), walls(state, cell)
        if held == EMPTY:
            if own | enemy == 0:
                continue
            centre, on_side = EMPTY, 1 if cell_side(state, cell) else 0
            if _ARC_COUNTS[own] + on_side > 1:
                _write_link(state, cell, side, _OWN, out)
            if _ARC_COUNTS[enemy] + on_side > 1:
                threats += _write_link(state, cell, 1 - side, _ENEMY, out)
        elif held == OFF_BOARD:
            continue
        else:
            centre, stones = held ^ side, chain_size(state, cell)
            if stones:  # only a root has a size
                out.add(_CHAINS + _chain_kind(centre, chain_reach(state, cell), stones), 1)
        outer = cell_reach(state, cell) & _NEAR_A_SIDE != 0
        kind = _SURROUNDINGS[own | wall | (enemy | wall) << 6]
        out.add(_AROUND + (2 * centre + outer) * _SURROUNDING_KINDS + kind, 1)
    out.add(0, 1)
    out.add(1, min(threats, 1))
    out.add(2, 1 if threats > 1 else 0)


def patterns(size: int) -> FeatureSet:
    """The same weights at every size. A cell writes at most its surroundings and two links."""
    most = len(_NAMES) + 3 * cell_count(size)
    return FeatureSet("patterns", write_patterns, _NAMES, _TABLES, max_pairs=most)
