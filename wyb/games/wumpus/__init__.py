"""Wumpus, Hero, Mage: what a feature needs to read a position.

Rows and columns count from 0, and row 0 is the top. The other side is `1 - side`.
"""

from wyb.games.wumpus._board import (
    BOTTOM,
    HERO,
    MAGE,
    NO_PIECE,
    TOP,
    WUMPUS,
    board_size,
    count,
    hunter_of,
    is_pit,
    kind_at,
    location,
    prey_of,
    quiet_plies,
)

__all__ = [
    "BOTTOM",
    "HERO",
    "MAGE",
    "NO_PIECE",
    "TOP",
    "WUMPUS",
    "board_size",
    "count",
    "hunter_of",
    "is_pit",
    "kind_at",
    "location",
    "prey_of",
    "quiet_plies",
]
