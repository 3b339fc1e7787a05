"""A position as SVG, or as its text if the game has neither a view nor a board.

Colours are attributes, so that a drawing needs no style sheet. Every mark has a shape of its own
and is spoken in its cell's label, so that nothing rests on colour.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest

from markupsafe import Markup

from wyb._rules.position import Position
from wyb._rules.sketch import Terrain
from wyb._web.display.looks import letters_of, paints_of, title_of
from wyb._web.display.narration import winning_cells
from wyb._web.display.pages import render
from wyb._web.display.steps import Step
from wyb.kernel import Cell, Picture, Piece

_CELL_MARGIN, _LABEL_MARGIN = 0.72, 0.4  # from their centres to the edge of the drawing
_SPOKEN_GROUNDS = {"side": "side", "corner": "corner", "wall": "corner", "pit": "pit"}


@dataclass(frozen=True)
class Marks:
    trail: Sequence[str] = ()
    last: Sequence[str] = ()
    captured: dict[str, list[Piece]] = field(default_factory=dict)
    shares: dict[str, float] = field(default_factory=dict)


def draw(position: Position, steps: Sequence[Step] = ()) -> Markup:
    """The last of `steps` is marked, and the captures of them all."""
    if (picture := position.game.picture(position.state)) is None:
        text = str(position)
        earlier = str(steps[-1].before) if steps else text
        return render("text_board.html", lines=_changes(earlier, text))
    captured: dict[str, list[Piece]] = {}
    for step in steps:
        for name, pieces in step.lost.items():
            captured[name] = [*captured.get(name, ()), *pieces][-2:]
    trail, path = (steps[-1].trail, steps[-1].path) if steps else ((), ())
    if won := winning_cells(position):
        cells = [replace(cell, winning=at in won) for at, cell in enumerate(picture.cells)]
        picture = replace(picture, cells=cells)
    return _svg(position, picture, Marks(trail, trail[-1:] or path, captured))


def draw_shares(position: Position, shares: Sequence[float]) -> Markup:
    """The declared board, with a number on each of its cells."""
    picture = position.game.sketched(position.state)
    assert picture
    names = (cell.name for cell in picture.cells)
    return _svg(position, picture, Marks(shares=dict(zip(names, shares, strict=True))))


def _svg(position: Position, picture: Picture, marks: Marks) -> Markup:
    game = position.game
    return render(
        "board.svg",
        title=title_of(game),
        paints=paints_of(game),
        letters=letters_of(game),
        picture=picture,
        cells={cell.name: cell for cell in picture.cells},
        spoken={cell.name: _spoken(cell, game.sides, marks) for cell in picture.cells},
        marks=marks,
        box=_bounds(picture),
    )


def _spoken(cell: Cell, sides: tuple[str, str], marks: Marks) -> str:
    def named(piece: Piece) -> str:
        return f"{sides[piece.side]} {piece.kind or 'piece'}"

    facts = [named(cell.piece)] if cell.piece else []
    facts += [cell.content] if isinstance(cell, Terrain) else []
    facts += [_SPOKEN_GROUNDS[cell.ground]] if cell.ground in _SPOKEN_GROUNDS else []
    facts = facts or ["removed" if cell.ground == "removed" else "empty"]
    states = {
        "last move": cell.name in marks.last,
        "goes at the next shrink": cell.doomed,
        "in the winning shape": cell.winning,
    }
    facts += [state for state, present in states.items() if present]
    facts += [f"{named(piece)} captured" for piece in marks.captured.get(cell.name, ())]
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
