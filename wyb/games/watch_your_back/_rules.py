"""The rules of Watch Your Back!, as the official referee v1.2 applies them.

A move is `64 * origin + target`. A placement has its origin on its target. The forfeit is 0, since
no piece ever arrives on square 0.
"""

from __future__ import annotations

from wyb.games.watch_your_back._board import (
    FIRST_SHRINK,
    INNER_COLUMNS,
    INNER_ROWS,
    LIVE,
    MOVER,
    MOVING_STARTS,
    PLY,
    SECOND_SHRINK,
    SHRINKS,
    WAITER,
    ZONES,
    east,
    north,
    south,
    west,
    with_corners,
)
from wyb.kernel import DRAW, ONGOING, Moves, State, lowest_bit

FORFEIT = 0


def start() -> State:
    return [0, 0, 0, 0]


def side_to_move(state: State) -> int:
    return state[PLY] & 1


def _has_two(squares: int) -> bool:
    return squares & (squares - 1) != 0


def outcome(state: State) -> int:
    mover_lives, waiter_lives = _has_two(state[MOVER]), _has_two(state[WAITER])
    if (mover_lives and waiter_lives) or state[PLY] < MOVING_STARTS:
        return ONGOING
    if mover_lives:
        return state[PLY] & 1
    return 1 - (state[PLY] & 1) if waiter_lives else DRAW


def _add(moves: Moves, count: int, targets: int, step: int) -> int:
    """Append a move to each target from `step` squares before it."""
    while targets:
        moves[count] = 65 * lowest_bit(targets) - 64 * step
        count += 1
        targets &= targets - 1
    return count


def generate_moves(state: State, moves: Moves) -> int:
    own = state[MOVER]
    occupied = own | state[WAITER]
    if state[PLY] < MOVING_STARTS:
        return _add(moves, 0, ZONES[state[PLY] & 1] & ~occupied, 0)
    free = LIVE[state[SHRINKS]] & ~occupied
    right, left, down, up = east(own), west(own), south(own), north(own)
    count = _add(moves, 0, right & free, 1)
    count = _add(moves, count, left & free, -1)
    count = _add(moves, count, down & free, 8)
    count = _add(moves, count, up & free, -8)
    count = _add(moves, count, east(right & occupied) & free, 2)
    count = _add(moves, count, west(left & occupied) & free, -2)
    count = _add(moves, count, south(down & occupied) & free, 16)
    count = _add(moves, count, north(up & occupied) & free, -16)
    if count == 0:
        moves[0] = FORFEIT
        return 1
    return count


def noisy_moves(state: State, moves: Moves) -> int:
    """The moves that capture."""
    own, enemy, shrinks = state[MOVER], state[WAITER], state[SHRINKS]
    occupied = own | enemy
    free = LIVE[shrinks] & ~occupied
    # The empty squares from which a piece would capture eastwards, westwards and so on.
    hostile = with_corners(own, shrinks)
    in_row, in_column = enemy & INNER_COLUMNS, enemy & INNER_ROWS
    hit_east = (in_row & hostile >> 1) >> 1 & free
    hit_west = (in_row & hostile << 1) << 1 & free
    hit_south = (in_column & hostile >> 8) >> 8 & free
    hit_north = (in_column & hostile << 8) << 8 & free
    across, along = hit_east | hit_west, hit_south | hit_north
    hits = across | along
    if hits == 0:
        return 0
    if state[PLY] < MOVING_STARTS:
        return _add(moves, 0, hits & ZONES[state[PLY] & 1], 0)
    right, left, down, up = east(own), west(own), south(own), north(own)
    count = _add(moves, 0, right & hits, 1)
    count = _add(moves, count, left & hits, -1)
    count = _add(moves, count, down & hits, 8)
    count = _add(moves, count, up & hits, -8)
    # A jumper cannot capture the piece that it jumped: it has just left the square behind it.
    count = _add(moves, count, east(right & occupied) & (hit_east | along), 2)
    count = _add(moves, count, west(left & occupied) & (hit_west | along), -2)
    count = _add(moves, count, south(down & occupied) & (hit_south | across), 16)
    return _add(moves, count, north(up & occupied) & (hit_north | across), -16)


def victims(target: int, own: int, shrinks: int) -> int:
    """The squares whose enemy, if one is there, a piece arriving on `target` captures."""
    hostile = with_corners(own, shrinks)
    across = target << 1 & hostile >> 1 | target >> 1 & hostile << 1
    along = target << 8 & hostile >> 8 | target >> 8 & hostile << 8
    return across & INNER_COLUMNS | along & INNER_ROWS


def surrounded(enemy: int, shrinks: int) -> int:
    """The squares that lie between two hostile ones."""
    hostile = with_corners(enemy, shrinks)
    return hostile >> 1 & hostile << 1 & INNER_COLUMNS | hostile >> 8 & hostile << 8 & INNER_ROWS


def play(state: State, move: int) -> None:
    own, enemy, shrinks = state[MOVER], state[WAITER], state[SHRINKS]
    if move != FORFEIT:
        target = 1 << (move & 63)
        own = own & ~(1 << (move >> 6)) | target
        enemy &= ~victims(target, own, shrinks)
        own &= ~(target & surrounded(enemy, shrinks))
    played = state[PLY] + 1
    state[MOVER], state[WAITER], state[PLY] = enemy, own, played
    if (played == FIRST_SHRINK or played == SECOND_SHRINK) and _has_two(own) and _has_two(enemy):  # noqa: SIM109
        _shrink(state)


def _shrink(state: State) -> None:
    low = state[SHRINKS] + 1
    high = 7 - low
    state[SHRINKS] = low
    state[MOVER] &= LIVE[low]
    state[WAITER] &= LIVE[low]
    # The order matters on the last board: top left, bottom left, bottom right, top right.
    for turn in range(4):
        x = low if turn < 2 else high
        y = high if 1 <= turn <= 2 else low
        _capture_against_corner(state, 8 * y + x, 1 if x == low else -1)
        _capture_against_corner(state, 8 * y + x, 8 if y == low else -8)


def _capture_against_corner(state: State, corner: int, inward: int) -> None:
    near, far = 1 << (corner + inward), 1 << (corner + 2 * inward)
    if state[WAITER] & far:
        state[MOVER] &= ~near
    elif state[MOVER] & far:
        state[WAITER] &= ~near
