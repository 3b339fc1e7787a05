"""What the tournament's referee tells a Player, and allows it."""

from wyb.games.watch_your_back._board import FIRST_SHRINK, MOVING_STARTS, PLY, SECOND_SHRINK
from wyb.games.watch_your_back._rules import FORFEIT
from wyb.kernel import State

PLAYER_PROTOCOL = {
    "clock": 120.0,
    "memory": 100.0,
    "libraries": ("numpy", "scipy"),
    "pass_move": FORFEIT,
    "stages": {
        "the moving phase": MOVING_STARTS,
        "the first shrink": FIRST_SHRINK,
        "the second shrink": SECOND_SHRINK,
    },
}


def protocol_turns(state: State) -> int:
    """The argument of `Player.action`, which restarts with the moving phase."""
    return state[PLY] if state[PLY] < MOVING_STARTS else state[PLY] - MOVING_STARTS
