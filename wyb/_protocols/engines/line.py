"""A game so far, as engines write it."""

from functools import cache
from itertools import takewhile
from operator import eq

from wyb._base.errors import IllegalAction
from wyb._play.action_text import notation
from wyb._rules.game import Game
from wyb._rules.position import Position


class Line:
    def __init__(self, start: Position) -> None:
        self.positions, self.moves, self.words = [start], list[int](), list[str]()

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def play(self, move: int, before: Position | None = None) -> None:
        before = before or self.position
        self.words.append(word_of(before, move))
        self.moves.append(move)
        self.positions.append(before.after(move))

    def shared(self, words: list[str]) -> int:
        """How many of these it begins with."""
        return sum(takewhile(bool, map(eq, words, self.words)))

    def cut(self, plies: int) -> None:
        del self.positions[plies + 1 :], self.moves[plies:], self.words[plies:]


def word_of(position: Position, move: int) -> str:
    return "_".join(notation(position.action(move)).split()) or "pass"


def move_of(position: Position, word: str) -> int:
    """Case counts only where it tells two moves apart."""
    words = {move: word_of(position, move) for move in position.moves()}
    found = [move for move in words if words[move] == word]
    found = found or [move for move in words if _folded(words[move]) == _folded(word)]
    if len(found) != 1:
        raise IllegalAction(f"the {'ambiguous' if found else 'illegal'} move {word!a:.40}")
    return found[0]


def must_pass(position: Position) -> bool:
    return [_folded(word_of(position, move)) for move in position.moves()] == ["pass"]


@cache
def white_of(game: Game, is_first: bool) -> int:
    """By the sides' names if they say, or else by whether this protocol's white starts."""
    sides = [side.lower() for side in game.sides]
    if "white" in sides or "black" in sides:
        return sides.index("white") if "white" in sides else 1 - sides.index("black")
    return game.start().side ^ (not is_first)


def _folded(word: str) -> str:
    return "pass" if word == "0000" else word.lower()
