"""A referee's own `Board`, in our terms."""

from functools import partial
from typing import Any

from wyb._protocols.course.referee import Referee, blaming
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb.kernel import DRAW, ONGOING


class RefereeBoard:
    def __init__(self, referee: Referee, game: Game) -> None:
        self._referee, self._first_side = referee, game.start().side
        self._asking = partial(blaming, f"the Board in {referee.referee} raised")
        with self._asking():
            self._board = referee.game.Board()

    def colour_of(self, side: int) -> int:
        """Or the other way round: a referee numbers its colours in the order of their turns."""
        return side ^ self._first_side

    def side(self) -> int:
        with self._asking():
            return self.colour_of(self._board.turn_color.value)

    def other_result(self, position: Position) -> str | None:
        """Words for any difference over whether the game has ended, and how."""
        with self._asking():
            theirs = DRAW if self._board.game_over else ONGOING
            if theirs != ONGOING and (winner := self._board.winner_color) is not None:
                theirs = self.colour_of(winner.value)
        if theirs == (ours := position.refereed_outcome):
            return None
        words = {ONGOING: "play goes on", DRAW: "it is a draw"}
        words |= {side: f"{name} has won" for side, name in enumerate(position.game.sides)}
        return f"by your rules {words[ours]}, but by the referee's {words[theirs]}"

    def objection(self, action: Any) -> str | None:
        """Play the action, or say why it will not."""
        try:
            self._board.apply_action(action)
        except self._referee.game.IllegalActionException as refusal:
            return str(refusal.args[0] if refusal.args else "") or "it is illegal"
        except Exception as failure:  # a malformed action can get past its own checks
            return f"{type(failure).__name__}: {failure}"
        return None

    def undo(self) -> None:
        with self._asking():
            self._board.undo_action()

    def picture(self) -> str:
        """Empty if it cannot draw this position."""
        try:
            return str(self._board.render())
        except Exception:
            return ""
