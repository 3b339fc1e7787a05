"""Immutable positions.

A single step runs the game's kernels uncompiled. That takes microseconds, about what a call into
compiled code costs, and needs no compiler. Search, perft and whole games run them compiled.
"""

from collections.abc import Iterable
from dataclasses import is_dataclass
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from wyb._base.errors import IllegalAction
from wyb._rules.form import action_for
from wyb._rules.spec import Action
from wyb.kernel import DRAW, ONGOING

if TYPE_CHECKING:
    from wyb._rules.game import Game


Identity = tuple[int, ...]


class Position:
    """A moment in a game. A move is the rules' number for an action."""

    __slots__ = ("_outcome", "game", "past", "ply", "state")

    def __init__(
        self, game: "Game", state: Iterable[int], ply: int = 0, past: tuple[Identity, ...] = ()
    ) -> None:
        """`ply` counts from the start, or from a board that was read. `past` has the states before
        this one, if repetition can draw the game.
        """
        self.game, self.state, self.ply, self.past = game, game.state_of(state), ply, past
        self._outcome: int | None = None

    @property
    def side(self) -> int:
        return self.game.rules.ask("side_to_move", self.state)

    @property
    def turn(self) -> str:
        return self.game.sides[self.side]

    @property
    def outcome(self) -> int:
        if self._outcome is None:
            self._outcome = DRAW if self.is_repeated else self.game.rules.ask("outcome", self.state)
        return self._outcome

    @property
    def refereed_outcome(self) -> int:
        """As a match has it, in which the ply limit draws."""
        is_cut_off = self.outcome == ONGOING and self.ply >= self.game.spec.max_plies
        return DRAW if is_cut_off else self.outcome

    @property
    def occurrences(self) -> int:
        identity = self.identity
        return 1 + sum(state[: len(identity)] == identity for state in self.past)

    @property
    def is_repeated(self) -> bool:
        """Whether repetition has drawn the game."""
        often = bool(self.past) and self.occurrences >= self.game.spec.repetitions
        return often and self.game.rules.ask("outcome", self.state) == ONGOING

    @property
    def winner(self) -> str | None:
        outcome = self.outcome
        if outcome == ONGOING:
            return None
        return "draw" if outcome == DRAW else self.game.sides[outcome]

    @property
    def identity(self) -> Identity:
        """A game may follow its POSITION_WORDS with an index that depends on the order of moves."""
        return self.state[: self.game.position_words]

    def words(self) -> np.ndarray:
        return self.game.words(self.state)

    def moves(self) -> list[int]:
        if self.outcome != ONGOING:
            return []
        return self.game.rules.listed("generate_moves", self.state)

    def after(self, move: int) -> "Position":
        past = (*self.past, self.state) if self.game.spec.repetitions else ()
        state = self.game.rules.played(self.state, int(move))
        return Position(self.game, state, self.ply + 1, past)

    def action(self, move: int) -> Action:
        return self.game.rules.action(self.state, int(move))

    def legal_actions(self) -> list[Action]:
        return [self.action(move) for move in self.moves()]

    def play(self, action: Action) -> "Position":
        return self.after(self.move(action))

    def move(self, action: Action) -> int:
        if self.outcome != ONGOING:
            raise IllegalAction(f"the game is over ({self.winner}), so no action is legal")
        wanted = canonical(action)
        legal = [(self.action(move), move) for move in self.moves()]
        for candidate, move in legal:
            if candidate == wanted:
                return move
        examples = ", ".join(repr(candidate) for candidate, _ in legal[:3])
        raise IllegalAction(
            f"{action!r:.80} is not a legal action for {self.turn}; "
            f"there are {len(legal)}, such as {examples}"
        )

    def __str__(self) -> str:
        if format_board := self.game.spec.format_board:
            return str(self.game.call(format_board, list(self.state)))
        form = self.game.spec.form
        return str(form.state(self.state)) if form.shape else " ".join(map(str, self.state))

    def __repr__(self) -> str:
        return f"<{self.game.name} position\n{self}\n>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self.game is other.game and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)


def canonical(action: Action, depth: int = 0) -> Action:
    """Lists count as tuples and NumPy integers as ints. A float or bool matches nothing."""
    if isinstance(action, Enum) or is_dataclass(action):
        action = action_for(action)
    if isinstance(action, list | tuple) and depth < 8:
        return tuple(canonical(part, depth + 1) for part in action)
    if isinstance(action, int | np.integer) and not isinstance(action, bool):
        return int(action)
    return action if action is None or isinstance(action, str) else object()
