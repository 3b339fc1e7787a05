"""Immutable positions.

A single step runs the game's kernels uncompiled. That takes microseconds, about what a call into
compiled code costs, and needs no compiler. Search, perft and whole games run them compiled.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from wyb._errors import IllegalAction, UserCodeError
from wyb.kernel import DRAW, ONGOING

if TYPE_CHECKING:
    from wyb._rules.game import Game

Action = Any
"""An action as a game's players write it: nested tuples of ints, a string, an int or None."""


class Position:
    """A moment in a game. Positions are immutable and hashable.

    >>> position = load_game("wyb").start().play((3, 3))
    >>> position.turn, position.winner
    ('black', None)
    """

    __slots__ = ("_game", "_state")

    def __init__(self, game: "Game", state: Iterable[int]) -> None:
        self._game = game
        self._state = tuple(map(int, state))

    @property
    def game(self) -> "Game":
        return self._game

    @property
    def turn(self) -> str:
        """The name of the side to move."""
        return self._game.sides[self._side]

    @property
    def winner(self) -> str | None:
        """None while play goes on, else the winning side's name or "draw"."""
        outcome = self._outcome
        if outcome == ONGOING:
            return None
        return "draw" if outcome == DRAW else self._game.sides[outcome]

    def legal_actions(self) -> list[Action]:
        """What the side to move may do. A finished game has no actions."""
        return [self._action(move) for move in self._moves()]

    def play(self, action: Action) -> "Position":
        """The position after `action`. Raises IllegalAction if the rules forbid it."""
        return self._after(self._move(action))

    def __str__(self) -> str:
        if not hasattr(self._game._rules, "format_board"):
            return " ".join(map(str, self._state))
        return str(self._game._call("format_board", list(self._state)))

    def __repr__(self) -> str:
        return f"<{self._game.name} position\n{self}\n>"

    def _repr_html_(self) -> str:
        from wyb._display.notebook import position_html

        return position_html(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._game is other._game and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[int, ...]:
        """A game may follow its POSITION_WORDS with an index that depends on the order of moves."""
        return self._state[: self._game._position_words]

    @property
    def _side(self) -> int:
        return self._game._ask("side_to_move", self._state)

    @property
    def _outcome(self) -> int:
        return self._game._ask("outcome", self._state)

    def _words(self) -> np.ndarray:
        try:
            return np.array(self._state, np.int64).reshape(self._game._state_size)
        except ValueError:
            raise UserCodeError(
                f"{self._game._label}: start must give states of one length, whatever the seed"
            ) from None

    def _moves(self) -> list[int]:
        return self._game._legal_moves(self._state) if self._outcome == ONGOING else []

    def _after(self, move: int) -> "Position":
        return Position(self._game, self._game._played(self._state, int(move)))

    def _action(self, move: int) -> Action:
        if not hasattr(self._game._rules, "action_of"):
            return int(move)
        action = self._game._call("action_of", list(self._state), int(move))
        if not self._game._trusted and _canonical(action) != action:
            raise UserCodeError(
                f"{self._game._label}: action_of returned {action!r:.40}; "
                "return a whole number, a string, None, or a tuple of those"
            )
        return action

    def _move(self, action: Action) -> int:
        """The kernel's number for a legal action."""
        if self._outcome != ONGOING:
            raise IllegalAction(f"the game is over ({self.winner}), so no action is legal")
        wanted = _canonical(action)
        legal = [(self._action(move), move) for move in self._moves()]
        for candidate, move in legal:
            if candidate == wanted:
                return move
        examples = ", ".join(repr(candidate) for candidate, _ in legal[:3])
        raise IllegalAction(
            f"{action!r:.80} is not a legal action for {self.turn}; "
            f"there are {len(legal)}, such as {examples}"
        )


def _canonical(action: Action, depth: int = 0) -> Action:
    """Lists count as tuples and NumPy integers as ints. A float or bool matches nothing."""
    if isinstance(action, list | tuple) and depth < 8:
        return tuple(_canonical(part, depth + 1) for part in action)
    if isinstance(action, int | np.integer) and not isinstance(action, bool):
        return int(action)
    return action if action is None or isinstance(action, str) else object()
