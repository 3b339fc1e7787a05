"""How a game's pieces look, and what its page says of it."""

import inspect
import re
from os.path import commonprefix
from typing import NamedTuple

from wyb._rules.game import Game
from wyb.kernel import Content, Picture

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
_CHESS = dict(zip(("king", "queen", "rook", "bishop", "knight", "pawn"), "♚♛♜♝♞♟", strict=True))
_HOLLOW = str.maketrans("♚♛♜♝♞♟", "♔♕♖♗♘♙")  # for light pieces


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


def symbols_of(game: Game, picture: Picture | None = None) -> dict[tuple[int | None, str], str]:
    """What is written on each content, by its side and name. Where pieces are all alike, a picture
    gives them no name, nor does it name a bare cell."""
    board, view = game.spec.board(), game.spec.view
    contents = board.contents if board else ()
    drawn = (cell.piece for cell in (picture.cells if picture else ()) if cell.piece)
    contents = [*dict.fromkeys([*contents, *(Content(p.kind, p.side) for p in drawn if p.kind)])]
    kinds = {each.name for each in contents if each.side is not None}
    short = _shortened(kinds) if len(kinds) > 1 or (view and picture) else {}
    grounds = _shortened({each.name for each in contents if each.side is None})
    symbols: dict[tuple[int | None, str], str] = {}
    for at, each in enumerate(contents):
        if at == game.bare_content or (each.side is not None and len(kinds) == 1):
            symbols[each.side, ""] = each.symbol
        ground = each.name if len(each.name) <= 6 else grounds.get(each.name, "")
        usual = ground if each.side is None else short.get(each.name, "")
        if each.side is not None and paints_of(game)[each.side].ink == _COLOURS["black"]:
            usual = usual.translate(_HOLLOW)
        symbols[each.side, each.name] = each.symbol or usual
    return symbols


def _shortened(names: set[str]) -> dict[str, str]:
    """Each keeps its number, and as many letters as no other name begins with."""
    if len(names) > 1 and {name.lower() for name in names} <= _CHESS.keys():
        return {name: _CHESS[name.lower()] for name in names}
    stems = {name: re.sub(r"[\d_\W]", "", name).capitalize() for name in names}
    short = {}
    for name, stem in stems.items():
        others, number = {*stems.values()} - {stem}, "".join(re.findall(r"(?:(?<!\w)-)?\d+", name))
        shared = max((len(commonprefix([stem, other])) for other in others), default=0)  # noqa: RUF071
        short[name] = (stem[: shared + 1] if others or not number else "") + number or name
    return short if len({*short.values()}) == len(names) else {name: name for name in names}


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
