"""Wumpus, Hero, Mage, gathered under the names of the game contract."""

# ruff: noqa: F401
from wyb.games._shipped import WEIGHTS_ROOT
from wyb.games.wumpus._heuristics import CLASSIC, HEURISTICS, ORDERINGS
from wyb.games.wumpus._notation import (
    OPTIONS,
    SIDES,
    action_of,
    format_board,
    labelled_board,
    options_of,
    parse_board,
)
from wyb.games.wumpus._patterns import patterns
from wyb.games.wumpus._rules import generate_moves, noisy_moves, outcome, play, side_to_move, start
from wyb.games.wumpus._standard import standard_set
from wyb.games.wumpus._view import VIEW, board
from wyb.kernel import FeatureSet, Judge, WeightsFolder

NAME = "wumpus"
WEIGHTS = WeightsFolder(WEIGHTS_ROOT / NAME)
BOARD = board
BENCH_DEPTH = 6
OPENING_PLIES = 4
OPENING_JUDGE = Judge("classic", 1.0)
TRAINING = {"games": 4000, "trace_decay": 0.8}


def FEATURE_SETS(size: int, quiet_limit: int) -> tuple[FeatureSet, ...]:
    return standard_set(size), HEURISTICS, CLASSIC, patterns(size)


def MAX_MOVES(size: int, quiet_limit: int) -> int:
    return 8 * size


def MAX_PLIES(size: int, quiet_limit: int) -> int:
    """The rules end every game by then: each piece's removal restarts the quiet count."""
    return 2 * size * quiet_limit
