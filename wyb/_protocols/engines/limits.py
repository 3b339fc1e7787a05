"""A manager's limits, which are on the wall clock. A C export has these functions compiled in."""

import math
from dataclasses import dataclass

from wyb._base.elo import ELO_PER_LOGIT
from wyb._search.budget import less_lag, move_less_lag
from wyb._search.conventions import MAX_DEPTH
from wyb._search.settings import Limit
from wyb._search.turn import Turn

AT_ONCE, _USUAL_SECONDS, _LONGEST_SECONDS = 1e-9, 1.0, 1e7
OPEN_ENDED = Limit(move_time=_LONGEST_SECONDS)


@dataclass
class Go:
    """All of these limits hold, and so does the agent's own."""

    depth: int = 0
    nodes: int = 0
    move_time: float = math.inf
    clock: float = math.inf  # what is left of it, which each move counts down
    increment: float = 0.0
    moves_to_go: int = 0
    infinite: bool = False


def restrict(go: Go, own: Limit) -> None:
    """To what the agent's own limit, and any lag, leave of it."""
    go.depth = min(_least(go.depth, own.depth or 0), MAX_DEPTH)
    go.nodes = min(_least(go.nodes, own.nodes or 0), 10**15)
    go.move_time = min(move_less_lag(go.move_time), own.move_time or math.inf)


def allot(turn: Turn, go: Go, spent: float, max_plies: int) -> None:
    """`spent` seconds have passed since the manager asked."""
    is_timed = min(go.move_time, go.clock) < math.inf
    seconds = go.move_time if is_timed or go.depth or go.nodes or go.infinite else _USUAL_SECONDS
    turn.move_time = max(min(seconds, _LONGEST_SECONDS) - spent, AT_ONCE)
    turn.saves_time, turn.on_clock, turn.increment = is_timed, go.clock < math.inf, go.increment
    turn.clock_left = less_lag(go.clock - spent, go.increment, max_plies // 2)
    turn.moves_to_go = go.moves_to_go


def centipawns_in(scale: float | None) -> float:
    """In a score of 1. With a scale, they are the Elo of the expected result."""
    return 2 * ELO_PER_LOGIT / scale if scale else 100.0


def _least(one: int, other: int) -> int:
    """0 is no limit."""
    return min(one or other, other or one)
