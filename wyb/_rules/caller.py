"""Single calls of a game's functions, uncompiled."""

from collections.abc import Sequence
from typing import Any

from wyb._rules.form import declared
from wyb._rules.spec import Action, GameSpec
from wyb.kernel import Board, Picture

Words = Sequence[int]


class Caller:
    """It takes each answer on trust. An `Inspector` holds it to the contract."""

    def __init__(self, spec: GameSpec) -> None:
        self.spec = spec

    def state_from(self, name: str, returned: Any) -> Words:
        """What `start` or `parse_board` has given."""
        return returned

    def ask(self, name: str, state: Words, *numbers: int) -> Any:
        return getattr(self.spec, name)(list(state), *numbers)

    def listed(self, name: str, state: Words) -> list[int]:
        moves = [0] * self.spec.max_moves
        return moves[: getattr(self.spec, name)(list(state), moves)]

    def played(self, state: Words, move: int) -> Words:
        self.spec.play(child := list(state), move)
        return child

    def action(self, state: Words, move: int) -> Action:
        return self.spec.action_of(list(state), move)

    def cells(self, board: Board, state: Words) -> list[int]:
        """Each cell's place in the board's contents."""
        if not board.content_at:
            return list(state[: sum(board.rows)])
        read, own = declared(board.content_at), self.spec.form.state(state)
        return [read(own, cell) for cell in range(sum(board.rows))]

    def viewed(self, state: Words) -> Picture | None:
        return self.spec.view.picture(list(state)) if self.spec.view else None

    def path(self, state: Words, action: Action) -> tuple[str, ...]:
        return tuple(self.spec.view.path(action)) if self.spec.view else ()
