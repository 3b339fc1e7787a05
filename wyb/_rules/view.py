"""How a game looks. Each shipped game has a `_view` module that keeps this contract."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, cast

from wyb._rules.game import SHIPPED, Game
from wyb.kernel import State

if TYPE_CHECKING:
    from wyb._rules.position import Action

Ground = Literal["plain", "side", "corner", "wall", "pit", "removed"]


@dataclass(frozen=True)
class Piece:
    side: int
    kind: str = ""
    """Where pieces differ, a name whose initial is drawn on the piece."""


@dataclass(frozen=True)
class Cell:
    """Neighbouring centres are one unit apart, and y grows downwards."""

    name: str
    x: float
    y: float
    piece: Piece | None = None
    ground: Ground = "plain"
    doomed: bool = False
    winning: bool = False


@dataclass(frozen=True)
class Label:
    """A coordinate in the margin."""

    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Picture:
    tiling: Literal["squares", "crossings", "hexagons"]
    cells: Sequence[Cell]
    labels: Sequence[Label]
    note: str = ""
    """What the board alone does not say, such as a countdown."""
    stage: str = ""
    """Where play has stages, which one this is. Each gets a heat map of its own."""


class View(Protocol):
    TITLE: str
    RULES: str
    """Enough for a newcomer to play."""
    DARK_SIDE: int

    def picture(self, state: State) -> Picture: ...

    def path(self, action: "Action") -> tuple[str, ...]:
        """The cells to click: none for a pass, one to place a piece, or two to move one."""

    def add_piece(self, state: State, cell: str, side: int) -> bool:
        """Conjure a piece onto an empty cell, to weigh it. False if play could not go on so."""


def view_of(game: Game) -> View | None:
    """None for a user's game, which is shown as its board text."""
    if not game._trusted:
        return None
    return cast(View, importlib.import_module(f"wyb.games.{SHIPPED[game._label]}._view"))


def grid_labels(columns: Sequence[object], rows: Sequence[object]) -> list[Label]:
    """Coordinates above and to the left of a square board."""
    above = [Label(str(text), x, -0.8) for x, text in enumerate(columns)]
    return above + [Label(str(text), -0.8, y) for y, text in enumerate(rows)]


def counted(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"
