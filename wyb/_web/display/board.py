"""A position as SVG, or as its text if the game has neither a view nor a board.

Colours are attributes, so that a drawing needs no style sheet. Every mark has a shape of its own
and is spoken in its cell's label, so that nothing rests on colour.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest

from markupsafe import Markup

from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.sketch import Terrain
from wyb._web.display.looks import paints_of, symbols_of, title_of
from wyb._web.display.naming import picture_of
from wyb._web.display.narration import cells_in, named, note_on
from wyb._web.display.pages import render
from wyb._web.display.steps import Step
from wyb.kernel import Cell, Picture, Piece

_CELL_MARGIN, _LABEL_MARGIN = 0.72, 0.4  # from their centres to the edge of the drawing
_SPOKEN_GROUNDS = {"side": "side", "corner": "corner", "wall": "corner", "pit": "pit"}


@dataclass(frozen=True)
class Marks:
    trail: Sequence[str] = ()
    last: Sequence[str] = ()
    changed: Sequence[str] = ()  # in any other way
    captured: dict[str, list[tuple[Piece, bool]]] = field(default_factory=dict)  # and if just now
    figures: Mapping[str, str] = field(default_factory=dict)
    heat: Mapping[str, float] | None = None  # from -1 to 1, in place of what the cells hold


def draw(position: Position, steps: Sequence[Step] = ()) -> Markup:
    """The last of `steps` is marked, and the captures of them all."""
    if (picture := picture_of(position)) is None:
        text = str(position)
        earlier = str(steps[-1].before) if steps else text
        return render("text_board.html", lines=_changes(earlier, text))
    if position.winner in position.game.sides:
        won = cells_in(note_on(position))
        cells = [replace(cell, winning=cell.winning or cell.name in won) for cell in picture.cells]
        picture = replace(picture, cells=cells)
    if not steps:
        return svg(position.game, picture, Marks())
    step, captured = steps[-1], dict[str, list[tuple[Piece, bool]]]()
    for each in steps:
        for name, piece in each.lost:
            captured[name] = [*captured.get(name, ()), (piece, each is step)][-2:]
    shown = {*step.trail[:1], *step.trail[-1:], *(name for name, _ in step.lost)}
    last = step.trail[-1:] or step.path
    changed = [name for name in step.changed if name not in (*shown, *last)]
    return svg(position.game, picture, Marks(step.trail, last, changed, captured))


def svg(game: Game, picture: Picture, marks: Marks) -> Markup:
    return render(
        "board.svg",
        title=title_of(game),
        paints=paints_of(game),
        symbols=symbols_of(game, picture),
        picture=picture,
        names_cells=not (picture.labels or game.spec.view),
        cells={cell.name: cell for cell in picture.cells},
        spoken={cell.name: _spoken(cell, game, marks) for cell in picture.cells},
        marks=marks,
        box=_bounds(picture),
    )


def _spoken(cell: Cell, game: Game, marks: Marks) -> str:
    facts = [named(game, cell.piece)] if cell.piece else []
    facts += [cell.content] if isinstance(cell, Terrain) else []
    facts += [_SPOKEN_GROUNDS[cell.ground]] if cell.ground in _SPOKEN_GROUNDS else []
    facts = facts or ["removed" if cell.ground == "removed" else "empty"]
    states = {
        "last move": cell.name in marks.last,
        "changed": cell.name in marks.changed,
        "goes at the next shrink": cell.doomed,
        "in the winning shape": cell.winning,
    }
    facts += [state for state, present in states.items() if present]
    facts += [f"{named(game, piece)} lost" for piece, _ in marks.captured.get(cell.name, ())]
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
