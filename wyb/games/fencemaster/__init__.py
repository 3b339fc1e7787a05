"""Fencemaster: what a feature needs to read a position.

A cell is a number. Get one from `cells`, `cell_at` or `neighbour`.
"""

from wyb.games.fencemaster._board import (
    BLACK,
    EMPTY,
    OFF_BOARD,
    WHITE,
    board_size,
    cell_at,
    cell_side,
    cells,
    content,
    coordinates,
    neighbour,
    ring,
)
from wyb.games.fencemaster._chains import chain_of, chain_sides, chain_size, wins_at

__all__ = [
    "BLACK",
    "EMPTY",
    "OFF_BOARD",
    "WHITE",
    "board_size",
    "cell_at",
    "cell_side",
    "cells",
    "chain_of",
    "chain_sides",
    "chain_size",
    "content",
    "coordinates",
    "neighbour",
    "ring",
    "wins_at",
]
