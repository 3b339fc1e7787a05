"""A Watch Your Back! tournament player on the compiled engine.

The environment variable `WYB_AGENT` names the agent, with any settings: `mine.xml,clock=120`. The
default is `champion`, with 60 CPU seconds a game. Importing this module reads the variable and
compiles, which the referee does not time. Under a memory limit, use `wyb export` instead.
"""

import os

# The tournament allows one thread, and NumPy's BLAS would start more as it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from wyb._errors import WybError
from wyb._play.book import Book
from wyb._protocols.entry import make_entrant
from wyb._protocols.player.protocol import DEFAULT_CLOCK, Entry, ProtocolPlayer
from wyb._rules.game import load_game
from wyb._rules.position import Position
from wyb._search.budget import time_limit
from wyb.kernel import State

__all__ = ["Player"]

_game = load_game("wyb")
try:
    _entrant = make_entrant(
        os.environ.get("WYB_AGENT", "").strip() or "champion", _game, DEFAULT_CLOCK
    )
except WybError as error:
    raise type(error)(f"WYB_AGENT: {error}") from None
_agent = _entrant.agent
_agent.prepare()


class Player(ProtocolPlayer):
    """`Player(colour)`, `action(turns)` and `update(action)`, as the referee calls them."""

    _entry = Entry(
        rules=_game._rules,
        sides=_game.sides,
        start=_game.start()._state,
        max_moves=_game._max_moves,
        pass_move=_entrant.pass_move,
        clock=_entrant.clock,
        endgame=_agent.plays_solved_positions_perfectly,
        book=(_agent.book or Book()).moves,
        position_words=_game._position_words,
        scripted=False,
    )

    def _begin(self, side: int, seed: int) -> None:
        self._brain = _agent.brain(side, seed)

    def _search(self, state: State, clock_left: float) -> int:
        seat = self._brain.seat
        seat.clock_left = clock_left
        if limit := _entrant.fixed_limit:
            longest = time_limit(clock_left, _game._rules.clock_share(state))
            seat.move_time = max(min(longest, limit.get("move_time", longest)), 1e-9)
        return self._brain.choose(Position(_game, state))
