"""Watch Your Back!: what a feature needs to read a position.

A set of squares is a bitboard: bit `8 * y + x` stands for the square (x, y).
"""

from wyb.games.watch_your_back._board import (
    BLACK,
    CENTRE,
    WHITE,
    corners,
    east,
    empty_squares,
    live_squares,
    neighbours,
    north,
    pieces,
    ply,
    south,
    square,
    west,
)

__all__ = [
    "BLACK",
    "CENTRE",
    "WHITE",
    "corners",
    "east",
    "empty_squares",
    "live_squares",
    "neighbours",
    "north",
    "pieces",
    "ply",
    "south",
    "square",
    "west",
]
