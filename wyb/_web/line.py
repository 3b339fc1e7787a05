"""A game so far. The page sends all its moves with each request, so the server keeps no games."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wyb._base.errors import IllegalAction
from wyb._play.action_text import notation
from wyb._rules.position import Position
from wyb._web.display.board import draw
from wyb._web.display.clicks import clicks_of
from wyb._web.display.looks import has_pieces
from wyb._web.display.naming import naming_of, picture_of
from wyb._web.display.narration import NO_REASON, events_of, is_pass, move_limit, note_on
from wyb._web.display.steps import Step
from wyb.kernel import DRAW

_RECENT = 2  # a person's move, and the reply that follows it at once


@dataclass(frozen=True)
class Line:
    start: Position
    steps: list[Step]

    @classmethod
    def replay(cls, start: Position, moves: Sequence[str]) -> "Line":
        limit, steps = start.game.spec.max_plies, list[Step]()
        if len(moves) > limit:
            raise IllegalAction(f"the game is over: it is a draw after {limit:,} plies")
        for move in moves:
            steps.append(_step(steps[-1] if steps else start, move, start.state))
        return cls(start, steps)

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.start

    @property
    def recent(self) -> list[Step]:
        return self.steps[-_RECENT:]

    @property
    def winner(self) -> str | None:
        return self.position.winner or ("draw" if self.position.refereed_outcome == DRAW else None)

    @property
    def note(self) -> str:
        if self.winner != self.position.winner:
            return move_limit(self.start.game)
        return note_on(self.position) or (NO_REASON if self.winner else "")

    def describe(self) -> dict[str, Any]:
        position, game = self.position, self.position.game
        moves = [] if self.winner else position.moves()
        names = (notation(position.action(move)) for move in moves)
        legal = dict(zip(names, clicks_of(position, moves), strict=True))
        picture = picture_of(position) if has_pieces(game) else None
        sides = [cell.piece.side for cell in (picture.cells if picture else ()) if cell.piece]
        only = Step(position, moves[0], position.after(moves[0])) if len(moves) == 1 else None
        is_named = game.spec.board() and not (game.spec.view or game.spec.cells_of)
        return {
            "board": draw(position, self.recent),
            "note": self.note,
            "events": [event for step in self.recent[::-1] for event in events_of(step)],
            "pieces": picture and [sides.count(0), sides.count(1)],
            "side": position.side,
            "winner": self.winner,
            "movers": [step.mover for step in self.steps],  # sides need not alternate
            "legal": {name: each.path for name, each in legal.items()},
            "unsure": [name for name, each in legal.items() if not each.sure],
            "ordered": game.spec.cells_of is not None,
            "must_pass": only is not None and is_pass(only),
            "drops": bool(is_named and naming_of(game).drops),
            "last": self.steps[-1].path if self.steps else (),
        }


@lru_cache(maxsize=4096)
def _step(last: Step | Position, move: str, *also_by: object) -> Step:
    """Cached, since each request replays the game that the one before it did."""
    position = last.after if isinstance(last, Step) else last
    legal = {notation(position.action(number)): number for number in position.moves()}
    if move in legal:
        return Step(position, legal[move], position.after(legal[move]))
    cause = (
        f"{move!r:.80} is not legal for {position.turn}; "
        f"there are {len(legal)} legal moves, such as {' and '.join([*legal][:2])}"
    )
    over = f"the game is over ({position.winner}), so no move is legal"
    raise IllegalAction(f"move {position.ply + 1}: {cause if legal else over}")
