"""A Watch Your Back! tournament player on the compiled engine.

The environment variable `WYB_AGENT` names the agent, with any settings: `mine.xml,clock=120`. The
default is `champion`, with the referee's 120 CPU seconds a game. Importing this module reads the
variable and compiles, which the referee does not time. Under a memory limit, use `wyb export`.
"""

import os

# The tournament allows one thread, and NumPy's BLAS would start more as it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from wyb._base.errors import WybError
from wyb._protocols.entry import enter
from wyb._protocols.player.protocol import ProtocolPlayer
from wyb._protocols.session import Clock
from wyb._rules.game_loader import load_game
from wyb._rules.position import Position
from wyb.kernel import State

__all__ = ["Player"]

_game, _spec = load_game("wyb"), os.environ.get("WYB_AGENT", "").strip() or "champion"
try:
    _agent, _entry = enter(_spec, _game)
except WybError as error:
    raise type(error)(f"WYB_AGENT: {error}") from None
_agent.prepare()


class Player(ProtocolPlayer):
    """`Player(colour)`, `action(turns)` and `update(action)`, as the referee calls them."""

    _entry = _entry
    _Mistake = WybError

    def _begin(self, side: int, seed: int) -> None:
        self._seat = _agent.compiled_seat(side, seed)

    def _search(self, state: State, clock: Clock) -> int:
        turn = self._seat.turn
        turn.clock_left = clock.spendable
        if self._entry.limit:
            turn.move_time = max(self._session.plan()[1], 1e-9)
        return self._seat.choose(Position(_game, state, self._session.ply))
