"""Fencemaster, gathered under the names of the game contract."""

# ruff: noqa: F401
from __future__ import annotations

from wyb.games._shipped import WEIGHTS_ROOT
from wyb.games.fencemaster._board import LARGEST_SIZE, cell_count, position_words
from wyb.games.fencemaster._book import book_move
from wyb.games.fencemaster._classic import CLASSIC
from wyb.games.fencemaster._hints import candidate_moves, clock_share, move_score, noisy_moves
from wyb.games.fencemaster._notation import (
    SIDES,
    action_of,
    format_board,
    labelled_board,
    options_of,
    parse_board,
)
from wyb.games.fencemaster._patterns import patterns
from wyb.games.fencemaster._rules import (
    generate_moves,
    hash_key,
    outcome,
    play,
    random_move,
    side_to_move,
    start,
)
from wyb.games.fencemaster._shapes import winning_shape
from wyb.games.fencemaster._standard import STANDARD
from wyb.games.fencemaster._view import VIEW, board
from wyb.kernel import FeatureSet, Option, WeightsFolder


def _longest_game(size: int) -> int:
    return cell_count(size) + 1  # the swap fills no cell


NAME = "fencemaster"
WEIGHTS = WeightsFolder(WEIGHTS_ROOT / NAME)
OPTIONS = {"size": Option(5, range(1, LARGEST_SIZE + 1))}
MAX_MOVES = cell_count
MAX_PLIES = _longest_game
POSITION_WORDS = position_words
BOARD = board
BENCH_DEPTH = 7


def FEATURE_SETS(size: int) -> tuple[FeatureSet, ...]:
    return STANDARD, CLASSIC, patterns(size)


def OPENING_PLIES(size: int) -> int:
    return min(4, size - 1)


def TRAINING(size: int) -> dict[str, int]:
    """A larger board has longer games that teach more each, so fewer of them are enough."""
    return {"games": max(640, min(4_800, 120_000 // size**2))}
