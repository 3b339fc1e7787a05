"""Between a game as its author wrote it and the flat form: a list of words, and numbered moves.

Exported agents run this too, so it needs only Python 3.8's own library.
"""

from __future__ import annotations

import operator
from enum import Enum
from functools import wraps
from typing import Any, Callable, Sequence

from wyb._compiler.digests import digest
from wyb._compiler.shapes import Misfit, Shape, is_immutable, parts_of
from wyb.kernel import ONGOING

Function = Callable[..., Any]

FIRST_DIGEST = 1 << 62
"""A move that is a whole number below this is its own number. Any other goes by its digest."""

_MOST_KNOWN = 200_000
_CHANGE_THE_STATE = ("play", "recompute", "add_piece")
_GIVE_A_MOVE = ("random_move", "book_move", "mirror_move", "from_referee")


def number_of(move: Any) -> int:
    if isinstance(move, int) and not isinstance(move, Enum) and 0 <= move < FIRST_DIGEST:
        return operator.index(move)
    return digest(move) | FIRST_DIGEST


def action_for(move: Any) -> Any:
    """A move as its own action, in plain numbers, strings and tuples."""
    if isinstance(move, Enum):
        return move.value if isinstance(move, (int, str)) else move.name
    if is_immutable(type(move)):
        name = () if isinstance(move, tuple) else (type(move).__name__,)
        return name + tuple(map(action_for, parts_of(move)))
    return int(move) if hasattr(move, "__index__") else move


def returns_moves(function: Function) -> bool:
    """Rather than write them to a list that it is given."""
    return function.__code__.co_argcount - len(function.__defaults__ or ()) < 2


def declared(function: Function) -> Function:
    """The author's own."""
    return getattr(function, "declared", function)


class Form:
    """`shape` is None if the state is flat, and `listing` is if moves are only ever numbers."""

    def __init__(self, shape: Shape | None, listing: Function | None) -> None:
        self.shape, self.listing = shape, listing
        self._known: dict[int, Any] = {}

    def state(self, words: Sequence[int]) -> Any:
        return self.shape.decode(words, 0) if self.shape else words

    def words(self, state: Any) -> Any:
        if not self.shape:
            return state
        words: list[int] = []
        self.shape.encode(state, words)
        return words

    def number(self, move: Any) -> int:
        try:
            number = number_of(move)
        except Misfit as misfit:
            raise Misfit(misfit.problem, f"a part of the move {move!r:.40}") from None
        if len(self._known) > _MOST_KNOWN:
            self._known = {}
        self._known[number] = move
        return number

    def move(self, words: Sequence[int] | None, number: int) -> Any:
        known = self._known
        if number < FIRST_DIGEST or not self.listing:
            return number
        if number in known or words is None:
            return known[number]
        return {self.number(each): each for each in self.listing(self.state(list(words)))}[number]

    def adapted(self, name: str, function: Any, parameters: Sequence[str] = ("state",)) -> Any:
        """The function as the flat form has it. `parameters` names those that need turning."""
        is_listing = function and name.endswith("_moves") and returns_moves(function)
        if function is None or not (self.shape or self.listing or is_listing):
            return function

        @wraps(function)
        def flat(*given: Any, **options: int) -> Any:
            if name in ("start", "parse_board"):
                return self.words(function(*given, **options))
            words = given[0] if parameters[0] == "state" else None
            turned = [self.state(words), *given[1:]] if words is not None else list(given)
            if "move" in parameters:
                at = parameters.index("move")
                turned[at] = self.move(words, given[at])
            answer = self._list(function(turned[0]), given[1]) if is_listing else function(*turned)
            is_watched = self.shape and name not in _CHANGE_THE_STATE and hasattr(words, "WATCHED")
            if is_watched and self.words(turned[0]) != words:
                given[0][:] = self.words(turned[0])  # which it will object to
            if name in _CHANGE_THE_STATE and self.shape:
                given[0][:] = self.words(turned[0])
                if type(answer) is self.shape.cls and answer is not turned[0]:
                    return self.words(answer)
            if name in _GIVE_A_MOVE and self.listing:
                return -1 if answer is None or answer == -1 else self.number(answer)
            return answer

        flat.declared = function  # type: ignore[attr-defined]
        return flat

    def _list(self, found: Any, moves: list[int]) -> int:
        count = 0
        for count, move in enumerate(found, 1):
            moves[count - 1] = self.number(move)
        return count

    def own_action(self, words: Sequence[int], number: int) -> Any:
        return action_for(self.move(words, number))


def with_stuck(outcome: Function, generate_moves: Function, stuck: Function, room: int) -> Function:
    """The whole outcome of a game whose own does not ask whether the mover has a move."""

    @wraps(outcome)
    def whole(words: list[int]) -> int:
        found = outcome(words)
        return stuck(words) if found == ONGOING and not generate_moves(words, [0] * room) else found

    whole.declared = declared(outcome)  # type: ignore[attr-defined]
    return whole
