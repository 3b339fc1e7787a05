"""A game so far. The page sends all its moves with each request, so the server keeps no games."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wyb._display.board import draw, note_on
from wyb._errors import IllegalAction
from wyb._rules.position import Position
from wyb._rules.spec import Action


def notation(action: Action) -> str:
    """An action as short text: `f6`, `3,3`, `3,3-3,4` or `pass`."""
    if action is None:
        return "pass"
    if not isinstance(action, tuple | list):
        return str(action)
    nested = any(isinstance(part, tuple | list) for part in action)
    return ("-" if nested else ",").join(map(notation, action))


@dataclass(frozen=True)
class Line:
    start: Position
    moves: list[int]
    position: Position
    last: tuple[Position, Action] | None
    movers: list[int]
    """The side that made each move. Sides need not alternate."""

    @classmethod
    def replay(cls, start: Position, moves: Sequence[str]) -> "Line":
        limit = start.game.spec.max_plies
        if len(moves) > limit:
            raise IllegalAction(f"the game is over: it is a draw after {limit:,} plies")
        position, last, movers, numbers = start, None, [], []
        for number, move in enumerate(moves, 1):
            try:
                side, played, action, after = _step(position, move, position.state, position.past)
            except IllegalAction as error:
                raise IllegalAction(f"move {number}: {error}") from None
            movers.append(side)
            numbers.append(played)
            position, last = after, (position, action)
        return cls(start, numbers, position, last, movers)

    @property
    def winner(self) -> str | None:
        out_of_plies = len(self.movers) >= self.position.game.spec.max_plies
        return self.position.winner or ("draw" if out_of_plies else None)

    def describe(self) -> dict[str, Any]:
        position, game = self.position, self.position.game
        actions = [] if self.winner else position.legal_actions()
        return {
            "board": draw(position, self.last),
            "note": note_on(position) if self.winner == position.winner else "The ply limit.",
            "side": position.side,
            "winner": self.winner,
            "movers": self.movers,
            "legal": {notation(action): game.path(position.state, action) for action in actions},
            "last": game.path(self.last[0].state, self.last[1]) if self.last else (),
        }


@lru_cache(maxsize=2048)
def _step(position: Position, move: str, *also_by: object) -> tuple[int, int, Action, Position]:
    """Cached, since each request replays the game that the one before it did.

    Equal positions may differ in their last words and in their pasts, so those are in the key.
    """
    if position.winner:
        raise IllegalAction(f"the game is over ({position.winner}), so no move is legal")
    examples = []
    for number in position.moves():
        action = position.action(number)
        if notation(action) == move:
            return position.side, number, action, position.after(number)
        examples.append(notation(action))
    raise IllegalAction(
        f"{move!r:.80} is not legal for {position.turn}; "
        f"there are {len(examples)} legal moves, such as {' and '.join(examples[:2])}"
    )
