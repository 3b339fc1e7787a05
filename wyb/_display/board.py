"""A position as SVG, or as its text if the game has no view.

Colours are attributes, so that a drawing needs no style sheet. Every mark has a shape of its own
and is spoken in its cell's label, so that nothing rests on colour.
"""

from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from markupsafe import Markup

from wyb._display.templating import render
from wyb._rules.position import Position
from wyb._rules.spec import Action
from wyb.kernel import Cell, Picture, Piece

_CELL_MARGIN, _LABEL_MARGIN = 0.72, 0.4  # from their centres to the edge of the drawing
_SPOKEN_GROUNDS = {"side": "side", "corner": "corner", "wall": "corner", "pit": "pit"}


@dataclass(frozen=True)
class LastMove:
    path: tuple[str, ...] = ()
    captured: dict[str, list[Piece]] = field(default_factory=dict)


def draw(position: Position, last: tuple[Position, Action] | None = None) -> Markup:
    """`last` is the position before this one, with the action that was played there."""
    game, view = position.game, position.game.spec.view
    if view is None or (picture := game.picture(position.state)) is None:
        text = str(position)
        return render("text_board.html", lines=_changes(str(last[0]) if last else text, text))
    move = LastMove()
    if last:
        before, path = last[0], game.path(last[0].state, last[1])
        earlier = game.picture(before.state) or picture
        move = LastMove(path, _captured(earlier, picture, path, before.side))
    return render(
        "board.svg",
        title=view.title or game.name,
        dark_side=view.dark_side,
        picture=picture,
        cells={cell.name: cell for cell in picture.cells},
        spoken={cell.name: _spoken(cell, position.game.sides, move) for cell in picture.cells},
        move=move,
        box=_bounds(picture),
    )


def note_on(position: Position) -> str:
    picture = position.game.picture(position.state)
    return picture.note if picture else ""


def _captured(
    before: Picture, after: Picture, path: tuple[str, ...], mover: int
) -> dict[str, list[Piece]]:
    """The pieces that would be on the board if the move had done nothing but move."""
    expected = {cell.name: [cell.piece] if cell.piece else [] for cell in before.cells}
    if len(path) == 2:
        expected[path[0]], expected[path[1]] = [], expected[path[1]] + expected[path[0]]
    elif path:
        expected[path[0]] = [Piece(mover)]  # a stone placed on another is a swap, not a capture
    lost = {
        cell.name: [piece for piece in expected.get(cell.name, ()) if piece != cell.piece]
        for cell in after.cells
    }
    return {name: pieces for name, pieces in lost.items() if pieces}


def _spoken(cell: Cell, sides: tuple[str, str], move: LastMove) -> str:
    def named(piece: Piece) -> str:
        return f"{sides[piece.side]} {piece.kind or 'piece'}"

    facts = [named(cell.piece)] if cell.piece else []
    facts += [_SPOKEN_GROUNDS[cell.ground]] if cell.ground in _SPOKEN_GROUNDS else []
    facts = facts or ["removed" if cell.ground == "removed" else "empty"]
    marks = {
        "last move": cell.name in move.path[-1:],
        "goes at the next shrink": cell.doomed,
        "in the winning shape": cell.winning,
    }
    facts += [mark for mark, present in marks.items() if present]
    facts += [f"{named(piece)} captured" for piece in move.captured.get(cell.name, ())]
    return f"{cell.name}: {', '.join(facts)}"


def _bounds(picture: Picture) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    spots = [(cell.x, cell.y, _CELL_MARGIN) for cell in picture.cells]
    spots += [(label.x, label.y, _LABEL_MARGIN) for label in picture.labels]
    left, right = min(x - room for x, _, room in spots), max(x + room for x, _, room in spots)
    top, bottom = min(y - room for _, y, room in spots), max(y + room for _, y, room in spots)
    return round(left, 2), round(top, 2), round(right - left, 2), round(bottom - top, 2)


def _changes(before: str, after: str) -> list[list[tuple[bool, str]]]:
    """Each line of `after` in runs of characters, with whether the run is new."""
    lines = []
    for old, new in zip_longest(before.splitlines(), after.splitlines(), fillvalue=""):
        is_row = len(old) == len(new)  # otherwise it is a status line, not worth marking
        marked = [(is_row and old[at] != shown, shown) for at, shown in enumerate(new)]
        runs = groupby(marked, key=lambda pair: pair[0])
        lines.append([(changed, "".join(shown for _, shown in run)) for changed, run in runs])
    return lines
