"""The calls that the 2018 referee makes. `wyb.player.Player` and exported agents answer them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from wyb._protocols.session import Contestant
from wyb.kernel import State


class ProtocolPlayer(Contestant):
    """It charges its clock for its own calls only, as the referee does."""

    _Mistake: type[ValueError] = ValueError

    def __init__(self, colour: str) -> None:
        sides = self._entry.sides
        if colour not in sides:
            raise self._Mistake(f"colour must be {' or '.join(map(repr, sides))}, not {colour!r}")
        self._sit_down(sides.index(colour), self._entry.clock)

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


def _with_tuples(action: Any) -> Any:
    has_parts = isinstance(action, Collection) and not isinstance(action, str)
    return tuple(map(_with_tuples, action)) if has_parts else action
