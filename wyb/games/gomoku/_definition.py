"""Gomoku, gathered under the names of the game contract."""

# ruff: noqa: F401
from wyb.games._shipped import WEIGHTS_ROOT
from wyb.games.gomoku._board import LARGEST, SMALLEST
from wyb.games.gomoku._classic import CLASSIC
from wyb.games.gomoku._hints import (
    candidate_moves,
    clock_share,
    exact_result,
    move_score,
    noisy_moves,
    random_move,
)
from wyb.games.gomoku._notation import (
    SIDES,
    action_of,
    format_board,
    options_of,
    parse_board,
    winning_shape,
)
from wyb.games.gomoku._patterns import patterns
from wyb.games.gomoku._rules import generate_moves, hash_key, outcome, play, side_to_move, start
from wyb.games.gomoku._standard import STANDARD
from wyb.games.gomoku._view import VIEW, board
from wyb.kernel import FeatureSet, Judge, Option, WeightsFolder


def _cells(size: int) -> int:
    return size * size


NAME = "gomoku"
WEIGHTS = WeightsFolder(WEIGHTS_ROOT / NAME)
OPTIONS = {"size": Option(11, range(SMALLEST, LARGEST + 1))}
MAX_MOVES = MAX_PLIES = _cells
BOARD = board
BENCH_DEPTH = 7
OPENING_PLIES = 5
OPENING_JUDGE = Judge("standard", 0.2)  # moving first is worth so much that most deals are lopsided
DEFAULT_ORDERING = "action"


def FEATURE_SETS(size: int) -> tuple[FeatureSet, ...]:
    return STANDARD, CLASSIC, patterns(size)
