"""A game so far. The page sends all its moves with each request, so the server keeps no games."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wyb._base.errors import IllegalAction
from wyb._rules.position import Position
from wyb._web.display.board import draw
from wyb._web.display.clicks import Path
from wyb._web.display.habits import habits_of, paths_of
from wyb._web.display.looks import has_pieces
from wyb._web.display.narration import events_of, move_limit, note_on, winning_cells
from wyb._web.display.steps import Step, notation, piece_counts

_RECENT = 2  # a person's move, and the reply that follows it at once


@dataclass(frozen=True)
class Line:
    start: Position
    steps: list[Step]

    @classmethod
    def replay(cls, start: Position, moves: Sequence[str]) -> "Line":
        limit = start.game.spec.max_plies
        if len(moves) > limit:
            raise IllegalAction(f"the game is over: it is a draw after {limit:,} plies")
        line = cls(start, [])
        for number, move in enumerate(moves, 1):
            position = line.position
            try:
                line.steps.append(
                    _step(position, move, position.state, position.ply, position.past)
                )
            except IllegalAction as error:
                raise IllegalAction(f"move {number}: {error}") from None
        return line

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.start

    @property
    def moves(self) -> list[int]:
        return [step.move for step in self.steps]

    @property
    def recent(self) -> list[Step]:
        return self.steps[-_RECENT:]

    @property
    def winner(self) -> str | None:
        return self.position.winner or ("draw" if self._is_at_limit else None)

    @property
    def _is_at_limit(self) -> bool:
        return len(self.steps) >= self.start.game.spec.max_plies

    @property
    def note(self) -> str:
        position, last = self.position, self.steps[-1] if self.steps else None
        note = note_on(position, last) if self.winner == position.winner else ""
        is_explained = note and (position.game.spec.view or winning_cells(position))
        if self._is_at_limit and not is_explained:
            return f"{note} {move_limit(position.game)}".strip()
        return note

    def describe(self) -> dict[str, Any]:
        position, game = self.position, self.position.game
        legal = {} if self.winner else _legal(position, position.state)
        picture = game.picture(position.state) if has_pieces(game) else None
        return {
            "board": draw(position, self.recent),
            "note": self.note,
            "events": [event for step in self.recent for event in events_of(step)],
            "pieces": picture and [piece_counts(picture)[side] for side in (0, 1)],
            "side": position.side,
            "winner": self.winner,
            "movers": [step.before.side for step in self.steps],  # sides need not alternate
            "legal": legal,
            "must_pass": len(legal) == 1 and _is_pass(position, *position.moves()),
            "drops": habits_of(game).drops,
            "last": self.steps[-1].path if self.steps else (),
        }


def _is_pass(position: Position, move: int) -> bool:
    return Step(position, move, position.after(move)).is_pass


@lru_cache(maxsize=64)
def _legal(position: Position, *also_by: object) -> dict[str, Path]:
    """Cached, since finding the cells may take playing every move."""
    moves = position.moves()
    names = (notation(position.action(move)) for move in moves)
    return dict(zip(names, paths_of(position, moves), strict=True))


@lru_cache(maxsize=2048)
def _step(position: Position, move: str, *also_by: object) -> Step:
    """Cached, since each request replays the game that the one before it did.

    Equal positions may differ in their last words and in their pasts, so those are in the key.
    """
    if position.winner:
        raise IllegalAction(f"the game is over ({position.winner}), so no move is legal")
    examples = []
    for number in position.moves():
        action = position.action(number)
        if notation(action) == move:
            return Step(position, number, position.after(number))
        examples.append(notation(action))
    raise IllegalAction(
        f"{move!r:.80} is not legal for {position.turn}; "
        f"there are {len(examples)} legal moves, such as {' and '.join(examples[:2])}"
    )
