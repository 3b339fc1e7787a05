"""The calls that the 2018 referee makes. `wyb.player.Player` and exported agents answer them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

from wyb._protocols.session import Clock, Entry, Session
from wyb.kernel import State


class ProtocolPlayer(ABC):
    """One side of one game. It charges its clock for its own calls only, as the referee does."""

    _entry: Entry
    _longest_move = float("inf")
    _Mistake: type[ValueError] = ValueError

    def __init__(self, colour: str) -> None:
        entry, clock = self._entry, Clock(self._entry.clock)
        if colour not in entry.sides:
            raise self._Mistake(
                f"colour must be {' or '.join(map(repr, entry.sides))}, not {colour!r}"
            )
        with clock.running(), clock.thinking():
            self._session = Session(entry, clock, self._search)
            self._begin(entry.sides.index(colour), self._session.random.getrandbits(31))

    @property
    def state(self) -> State:
        return self._session.state

    @state.setter
    def state(self, state: State) -> None:
        self._session.state = state

    def action(self, turns: int) -> Any:
        """Choose an action, and apply it. `turns` is not needed: the player counts for itself."""
        session = self._session
        with session.clock.running():
            if session.is_over():
                return None
            move = session.choose()
            action = self._entry.rules.action_of(session.state, move)
            session.play(move)
            return action

    def update(self, action: Any) -> None:
        """Apply the opponent's action. Any sequence may stand for a tuple."""
        session, wanted = self._session, _with_tuples(action)
        with session.clock.running():
            if session.is_over():
                return
            # A forfeit changes no piece, so the referee's word for it is enough.
            forfeit = self._entry.pass_move if action is None else None
            for move in session.moves(session.state) if forfeit is None else [forfeit]:
                if self._entry.rules.action_of(session.state, move) == wanted:
                    return session.play(move)
            raise self._Mistake(f"the opponent's action {action!r} is not legal")

    @abstractmethod
    def _begin(self, side: int, seed: int) -> None:
        """Make this game's searcher."""

    @abstractmethod
    def _search(self, state: State, clock: Clock) -> int:
        """A move, for a fair part of the time that is left to spend."""


def _with_tuples(action: Any) -> Any:
    has_parts = isinstance(action, Collection) and not isinstance(action, str)
    return tuple(map(_with_tuples, action)) if has_parts else action
