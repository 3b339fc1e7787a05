"""Gomoku: what a feature needs to read a position. Columns and rows count from 0."""

from wyb.games.gomoku._board import (
    BLACK,
    WHITE,
    board_size,
    has_stone,
    pattern_count,
    row_stones,
    stones_played,
)
from wyb.games.gomoku._lines import CAPPED_FOUR, CAPPED_THREE, FIVE, OPEN_FOUR, OPEN_THREE, OPEN_TWO

__all__ = [
    "BLACK",
    "CAPPED_FOUR",
    "CAPPED_THREE",
    "FIVE",
    "OPEN_FOUR",
    "OPEN_THREE",
    "OPEN_TWO",
    "WHITE",
    "board_size",
    "has_stone",
    "pattern_count",
    "row_stones",
    "stones_played",
]
