"""The kernels that the engine calls on a game, with the defaults for the optional ones.

Engine kernels import this module as `rules`. Compiling one for a game swaps in that game's own
functions, so the calls are direct. docs/own-game.md is the guide for authors.
"""

from wyb.kernel import UNSOLVED, Moves, State

REQUIRED = ("side_to_move", "generate_moves", "play", "outcome")
HINTS = (
    "candidate_moves",
    "noisy_moves",
    "exact_result",
    "hash_key",
    "move_score",
    "random_move",
    "clock_share",
)

FIXED_SIZE = 0
"""The words in a state if that is known when compiling, or 0 if it depends on the options."""

HAS_HASH_KEY = False


def side_to_move(state: State) -> int:
    """0 for the side that starts, or 1. A side may move twice in a row."""
    raise NotImplementedError


def generate_moves(state: State, moves: Moves) -> int:
    """Write every legal move of an unfinished game, at least one, and return how many."""
    raise NotImplementedError


def play(state: State, move: int) -> None:
    """Make a legal move in place. The engine has already copied the state, so nothing undoes it."""
    raise NotImplementedError


def outcome(state: State) -> int:
    """ONGOING, DRAW, or the side that has won."""
    raise NotImplementedError


def candidate_moves(state: State, moves: Moves) -> int:
    """The legal moves that are worth searching, at least one. By default, all of them."""
    raise NotImplementedError


def noisy_moves(state: State, moves: Moves) -> int:
    """The legal moves that swing the evaluation, such as captures. Quiescence follows these."""
    return 0


def exact_result(state: State) -> int:
    """n if the side to move wins in n plies, -n if it loses in n, 0 for a draw, or UNSOLVED."""
    return UNSOLVED


def hash_key(state: State) -> int:
    """A word that identifies the position. By default, the engine hashes the whole state."""
    return 0


def move_score(state: State, move: int) -> int:
    """A cheap guess at a move's merit, within a million of zero, for ordering and pruning."""
    return 0


def random_move(state: State, bits: int) -> int:
    """A uniformly chosen legal move, from 31 random bits, or -1 to have the engine pick one."""
    return -1


def clock_share(state: State) -> float:
    """The part of its remaining clock that the side to move should spend now."""
    return 0.05


def recompute(state: State) -> None:
    """Rebuild, from the board alone, the words that `play` only updates. For `wyb check-game`."""
