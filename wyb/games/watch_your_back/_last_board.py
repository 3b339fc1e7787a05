"""The exact value of every position on the 4 x 4 board. scripts/solve_last_board.py finds them."""

from __future__ import annotations

import zlib
from array import array
from pathlib import Path

from wyb.games.watch_your_back._board import MOVER, SHRINKS, WAITER
from wyb.kernel import UNSOLVED, State

SQUARES = 12
FILE = Path(__file__).with_name("last_board.zlib")

# One signed byte for each position: n if the mover wins in n plies, -n if it loses, 0 for a draw.
RESULTS = array("b", zlib.decompress(FILE.read_bytes()))

# Six bits, read as the digits of a number in base 3.
_TERNARY = [int(format(bits, "b"), 3) for bits in range(64)]


def _digits(squares: int) -> int:
    top = squares >> 19 & 0b11 | squares >> 24 & 0b111100
    bottom = squares >> 34 & 0b1111 | squares >> 39 & 0b110000
    return _TERNARY[top] + 3**6 * _TERNARY[bottom]


def index_of(mover: int, waiter: int) -> int:
    return _digits(mover) + 2 * _digits(waiter)


def exact_result(state: State) -> int:
    if state[SHRINKS] < 2:
        return UNSOLVED
    return RESULTS[index_of(state[MOVER], state[WAITER])]
