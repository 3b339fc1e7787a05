"""Watch Your Back!, gathered under the names of the game contract."""

# ruff: noqa: F401
from wyb.games._shipped import WEIGHTS_ROOT
from wyb.games.watch_your_back._classic import CLASSIC
from wyb.games.watch_your_back._defence import DEFENCE, MATERIAL
from wyb.games.watch_your_back._hints import clock_share, mirror_move, move_score
from wyb.games.watch_your_back._last_board import exact_result
from wyb.games.watch_your_back._notation import (
    SIDES,
    action_of,
    format_board,
    labelled_board,
    parse_board,
)
from wyb.games.watch_your_back._patterns import PATTERNS
from wyb.games.watch_your_back._protocol import PLAYER_PROTOCOL, protocol_turns
from wyb.games.watch_your_back._rules import (
    generate_moves,
    noisy_moves,
    outcome,
    play,
    side_to_move,
    start,
)
from wyb.games.watch_your_back._standard import STANDARD
from wyb.games.watch_your_back._view import BOARD, VIEW
from wyb.kernel import Judge, WeightsFolder

NAME = "wyb"
WEIGHTS = WeightsFolder(WEIGHTS_ROOT / NAME)
MAX_MOVES = 48  # 12 pieces, each with a step or a jump in 4 directions
MAX_PLIES = 400  # the rules have no limit, so matches call endless play a draw here
BENCH_DEPTH = 9
OPENING_PLIES = 4
# An opening is dealt only if it gives neither side a piece or a centre square for nothing.
OPENING_JUDGE = Judge({"opening.pieces": 1.0, "opening.centre": 1.0}, 1.0)
FEATURE_SETS = (STANDARD, MATERIAL, CLASSIC, DEFENCE, PATTERNS)
