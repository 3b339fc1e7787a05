"""How a game's pieces look, and what its page says of it."""

import inspect
import re
from typing import NamedTuple

from wyb._rules.game import Game

_COLOURS = {
    "white": "#fbf8f1",
    "yellow": "#f5c928",
    "orange": "#f39a3c",
    "black": "#23201c",
    "red": "#c9342a",
    "blue": "#1c55a8",
    "green": "#1d7040",
    "purple": "#6f3fa0",
}
_LIGHT = ("white", "yellow", "orange")


class Paint(NamedTuple):
    fill: str
    ink: str
    ringed: bool  # so that two colours never differ by hue alone


def paints_of(game: Game) -> tuple[Paint, Paint]:
    """Without a view, sides that are named after colours have those colours."""
    first, second = (side.lower() for side in game.sides)
    view = game.spec.view
    if view or not {first, second} <= _COLOURS.keys() or first == second:
        first, second = ("black", "white") if view and view.dark_side == 0 else ("white", "black")
    are_alike = (first in _LIGHT) == (second in _LIGHT)
    return _paint(first, False), _paint(second, are_alike)


def _paint(name: str, ringed: bool) -> Paint:
    return Paint(_COLOURS[name], _COLOURS["black" if name in _LIGHT else "white"], ringed)


def letters_of(game: Game) -> dict[str, str]:
    """What is written on each kind of piece that the board declares. No two are alike."""
    board = game.spec.board()
    kinds = dict.fromkeys(c.name for c in (board.contents if board else ()) if c.side is not None)
    letters: dict[str, str] = {}
    for number, kind in enumerate(kinds if len(kinds) > 1 else ()):
        tries = (kind[0].upper(), kind[:2].capitalize(), str(number), f"#{number}")
        letters[kind] = next(each for each in tries if each not in letters.values())
    return letters


def has_pieces(game: Game) -> bool:
    """Whether anything that is drawn belongs to a side."""
    board = game.spec.board()
    return bool(game.spec.view or (board and any(c.side is not None for c in board.contents)))


def title_of(game: Game) -> str:
    return (game.spec.view and game.spec.view.title) or game.name


def rules_of(game: Game) -> str | None:
    if game.spec.view and game.spec.view.rules:
        return game.spec.view.rules
    wrapped = inspect.getdoc(game.source.module)
    return wrapped and re.sub(r"(?<=\S)\n(?=[A-Za-z])", " ", wrapped)  # lists keep their lines
