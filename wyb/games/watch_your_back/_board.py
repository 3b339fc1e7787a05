"""The state's layout and the board's geometry.

Bit 63 is a corner and never holds a piece. It is left out of every mask here, so that bitboards
are positive and compiled 64-bit code agrees with Python's integers.
"""

from __future__ import annotations

from wyb.kernel import State

WHITE, BLACK = 0, 1

# The words of a state. SHRINKS is not implied by PLY: a game that ends on a shrink's ply has none.
MOVER, WAITER, PLY, SHRINKS = 0, 1, 2, 3

PIECES_EACH = 12
MOVING_STARTS = 24
FIRST_SHRINK = MOVING_STARTS + 128
SECOND_SHRINK = MOVING_STARTS + 192

# By the number of shrinks so far.
LIVE = (0x7EFFFFFFFFFFFF7E, 0x003C7E7E7E7E3C00, 0x0000183C3C180000)
CORNERS = (0x0100000000000081, 0x0042000000004200, 0x0000240000240000)
_ALL_CORNERS = (CORNERS[0] - 2**63, CORNERS[1], CORNERS[2])

INNER_COLUMNS, INNER_ROWS = 0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00
CENTRE = 0x0000001818000000
ZONES = (0x0000FFFFFFFFFF7E, 0x7EFFFFFFFFFF0000)

# The squares that have a corner on their east, west, south or north.
CORNER_TO_EAST = (0x4000000000000040, 0x0020000000002000, 0x0000100000100000)
CORNER_TO_WEST = (0x0200000000000002, 0x0004000000000400, 0x0000080000080000)
CORNER_TO_SOUTH = (0x0081000000000000, 0x0000420000000000, 0x0000002400000000)
CORNER_TO_NORTH = (0x0000000000008100, 0x0000000000420000, 0x0000000024000000)


def square(x: int, y: int) -> int:
    """The bitboard of one square. The corner (7, 7) gives 0."""
    return 1 << (8 * y + x) & 0x7FFFFFFFFFFFFFFF


def east(squares: int) -> int:
    """Each square moved one step to the right. Those that leave the board are dropped."""
    return squares << 1 & 0x7EFEFEFEFEFEFEFE


def west(squares: int) -> int:
    return squares >> 1 & 0x7F7F7F7F7F7F7F7F


def south(squares: int) -> int:
    return squares << 8 & 0x7FFFFFFFFFFFFFFF


def north(squares: int) -> int:
    return squares >> 8


def neighbours(squares: int) -> int:
    """The squares one step from any of these."""
    return east(squares) | west(squares) | south(squares) | north(squares)


def ply(state: State) -> int:
    """The number of actions since the game began."""
    return state[PLY]


def pieces(state: State, side: int) -> int:
    """The squares of a side's pieces. The other side is `1 - side`."""
    return state[(state[PLY] ^ side) & 1]


def live_squares(state: State) -> int:
    """The squares that a piece can stand on, after the shrinks so far."""
    return LIVE[state[SHRINKS]]


def empty_squares(state: State) -> int:
    return LIVE[state[SHRINKS]] & ~(state[MOVER] | state[WAITER])


def corners(state: State) -> int:
    """The present corners, except (7, 7), which has no bit."""
    return CORNERS[state[SHRINKS]]


def with_corners(allies: int, shrinks: int) -> int:
    """All that an enemy can be captured against, with (7, 7) as the sign bit, for bare shifts.

    Only an inner square lies between two others. INNER_COLUMNS and INNER_ROWS therefore drop all
    that a shift wraps round the board or spreads from the sign.
    """
    return allies | _ALL_CORNERS[shrinks]


def backed_east(allies: int, shrinks: int) -> int:
    """The squares whose eastern neighbour is one of `allies` or a corner."""
    return west(allies) | CORNER_TO_EAST[shrinks]


def backed_west(allies: int, shrinks: int) -> int:
    return east(allies) | CORNER_TO_WEST[shrinks]


def backed_south(allies: int, shrinks: int) -> int:
    return north(allies) | CORNER_TO_SOUTH[shrinks]


def backed_north(allies: int, shrinks: int) -> int:
    return south(allies) | CORNER_TO_NORTH[shrinks]


def beside_corners(shrinks: int) -> int:
    horizontal = CORNER_TO_EAST[shrinks] | CORNER_TO_WEST[shrinks]
    return horizontal | CORNER_TO_SOUTH[shrinks] | CORNER_TO_NORTH[shrinks]
