"""The time limits that a Gomocup manager sets, turned into a plan for one move."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

from wyb._protocols.session import Clock

UNLIMITED_MILLISECONDS = 2**31 - 1  # as `time_left`
_UNLIMITED_THINKING = 1.0  # seconds a move, if the manager sets no limit at all
_KEPT_FOR_A_MOVE = 0.01  # even a move made at once takes time, and the board may fill
_AT_ONCE = 0.02  # even with no time left, a search of one ply gets this long


class Allowance(NamedTuple):
    """Seconds from the request."""

    search: float
    answer: float  # if the search has not come back by now, the engine moves without it


@dataclass
class ManagerClock(Clock):
    """All times are wall-clock seconds. None stands for a limit that was never set."""

    turn: float | None = None
    match: float | None = None  # 0 is unlimited
    left = 0.0
    is_otherwise_limited: bool = False  # by a depth or by nodes
    _left: float | None = None
    _just_told: bool = False
    _has_moved: bool = False

    def now(self) -> float:
        return time.monotonic()

    @property
    def spendable(self) -> float:
        return math.inf  # `allowance` decides

    def set_time_left(self, seconds: float) -> None:
        self._left = None if seconds >= UNLIMITED_MILLISECONDS / 1000 else seconds
        self._just_told = True

    def new_game(self) -> None:
        if not self._just_told:
            self._left = None

    def charge(self, seconds: float) -> None:
        """Keep count, since a manager need not say what is left before every move."""
        self._left, self._just_told = self._remaining() - seconds, False
        self._has_moved = True
        if self._left == math.inf:
            self._left = None

    def _remaining(self) -> float:
        if self._left is None or (self.match == 0 and self._left <= 0):
            return self.match or math.inf
        return max(self._left, 0.0)

    def allowance(self, share: float, most_moves_left: int) -> Allowance:
        """`share` is the part of the game's remaining time that this move deserves."""
        turn = math.inf if self.turn is None else self.turn
        if not self._has_moved:  # Gomocup's judge waits for no OK, so this move pays for our start
            turn /= 2
        remaining = self._remaining()
        limit = min(turn, remaining / 2)
        if limit == math.inf and self.is_otherwise_limited:
            return Allowance(math.inf, math.inf)
        if limit == math.inf:
            return Allowance(_UNLIMITED_THINKING, 30 * _UNLIMITED_THINKING)
        spare = max(remaining - _KEPT_FOR_A_MOVE * most_moves_left, remaining / 10)
        # The margins are for pipes and a busy scheduler.
        search = min(0.85 * limit - 0.03, share * spare - 0.005)
        return Allowance(max(search, 0.0), max(0.95 * limit - 0.02, _AT_ONCE))
