"""The calls that the referees of 2023 and later make. Exported agents answer them."""

from __future__ import annotations

from contextlib import contextmanager
from typing import Any, Iterator

from wyb._protocols.session import Contestant, Session
from wyb.kernel import State


class ProtocolAgent(Contestant):
    """The referee tells it of every action, its own included."""

    _longest_move = 40.0  # CPU seconds: the 2023 referee waits 60 on the wall clock for each reply

    def __init__(self, color: Any, **referee: Any) -> None:
        entry = self._entry
        self._chosen: tuple[Any, int] | None = None
        # The referee numbers its colours in the order of their first turns.
        side = entry.rules.side_to_move(list(entry.start)) ^ color.value
        self._sit_down(side, min(entry.clock, referee.get("time_remaining") or entry.clock))

    def action(self, **referee: Any) -> Any:
        with self._on_the_clock(referee) as session:
            move = session.choose()
            self._chosen = self._entry.rules.to_referee(session.state.copy(), move), move
            return self._chosen[0]

    def update(self, color: Any, action: Any, **referee: Any) -> None:
        with self._on_the_clock(referee) as session:
            chosen, self._chosen = self._chosen, None
            if chosen and chosen[0] == action:
                return session.play(chosen[1])
            move = move_of(self._entry.rules, session.state, session.moves(session.state), action)
            if move is None:
                raise ValueError(f"{action} is no legal move here: try `wyb check-game --referee`")
            return session.play(move)

    turn = update  # its name in 2023

    @contextmanager
    def _on_the_clock(self, referee: dict[str, Any]) -> Iterator[Session]:
        """The referee's count also has the import in it, and the work around each call."""
        clock, told = self._session.clock, referee.get("time_remaining")
        clock.left = clock.left if told is None else min(clock.left, told)
        with clock.running():
            yield self._session


def move_of(rules: Any, state: State, moves: list[int], action: Any) -> int | None:
    """Which of the legal `moves` a referee's action is, if any."""
    if getattr(rules, "from_referee", None):
        move = rules.from_referee(list(state), action)
        return move if move in moves else None
    spellings = {}
    for move in moves:
        spellings[move] = rules.to_referee(list(state), move)
        if spellings[move] == action:
            return move
    # A piece's cells may come in any order, and a list may stand for a tuple.
    parts = _parts(action)
    alike = [move for move in moves if _parts(spellings[move]) == parts]
    return alike[0] if len(alike) == 1 else None


def _parts(action: Any) -> tuple[type, list[str]]:
    parts: list[Any] = []
    fields = [getattr(action, name) for name in getattr(action, "__dataclass_fields__", ())]
    for field in fields or [action]:
        parts += field if isinstance(field, (tuple, list, set, frozenset)) else [field]
    return type(action), sorted(map(repr, parts))
