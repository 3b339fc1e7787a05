"""The vocabulary for writing games and features.

Rules and features are plain functions. The engine compiles them for search and training, and runs
the very same functions uncompiled for single positions, debugging and exported agents.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Callable, List, Literal, Mapping, Protocol, Sequence, TypeVar

__all__ = [
    "DRAW",
    "ONGOING",
    "UNSOLVED",
    "Board",
    "Cell",
    "Content",
    "FeatureSet",
    "Features",
    "Judge",
    "Label",
    "Moves",
    "Option",
    "Picture",
    "Piece",
    "Repetition",
    "State",
    "Table",
    "View",
    "WeightsFolder",
    "feature",
    "grid_labels",
    "lowest_bit",
    "popcount",
]

State = List[int]
"""A position in the flat form: a fixed number of 64-bit words. A dataclass may serve instead."""

Moves = List[int]
"""A buffer that a move generator may fill with whole numbers from 0 up."""

ONGOING = -1
"""An outcome: play goes on. The outcomes 0 and 1 name the side that has won."""

DRAW = 2
"""An outcome: the game is over and nobody has won."""

UNSOLVED = 1 << 30
"""What a game's `exact_result` returns for a position whose value it does not know."""


def popcount(bits: int) -> int:
    """The number of set bits: one instruction once compiled."""
    return bin(bits).count("1")


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, or -1 if there is none."""
    return (bits & -bits).bit_length() - 1


_Function = TypeVar("_Function", bound=Callable[..., float])


def feature(function: _Function) -> _Function:
    """Mark `function(state, side)` as a feature. It gets one weight, under its own name.

    @feature
    def on_the_edge(state, side):
        return popcount(pieces(state, side) & EDGE)
    """
    function._is_feature = True  # type: ignore[attr-defined]
    return function


class Features(Protocol):
    """Where a feature set writes its (index, value) pairs."""

    def add(self, index: int, value: float) -> None:
        """Add `value` to the feature that weight number `index` multiplies."""


@dataclass(frozen=True)
class Table:
    """A block of unnamed weights, such as one for each pattern that a window can show."""

    name: str
    size: int


@dataclass(frozen=True)
class FeatureSet:
    """A way to describe positions. A score is its pairs' dot product with the weights.

    `write(state, side, out)` adds the pairs from `side`'s view, at most `max_pairs` of them
    (by default, one for each name). Indices count through `names`, then through `tables`.
    `view` says whose view scores a leaf: the side to move there, or the side that is searching.
    """

    name: str
    write: Callable[[State, int, Features], None]
    names: Sequence[str]
    tables: Sequence[Table] = ()
    max_pairs: int = 0
    view: Literal["mover", "searcher"] = "mover"


@dataclass(frozen=True)
class Option:
    """A whole-number setting of a game, such as its board size."""

    default: int
    allowed: range


@dataclass(frozen=True)
class Content:
    """What a cell can hold. Two with one name and opposite sides are counterparts."""

    name: str
    side: int | None = None
    symbol: str = field(default="", compare=False, repr=False)
    """What is drawn for it. Weights do not depend on this."""


@dataclass(frozen=True)
class Board:
    """As `BOARD`, it says which cells a state has. Make one with `squares` or `hexagons`.

    Cells are numbered row by row from the top left. Cell `i` holds `contents[state[i]]`, or
    `contents[content_at(state, i)]` for any other encoding. `wrap` joins the opposite edges.
    """

    tiling: Literal["squares", "hexagons"]
    rows: Sequence[int]
    """How many cells each row has."""
    contents: Sequence[Content]
    content_at: Callable[[State, int], int] | None = None
    wrap: bool = False

    @classmethod
    def squares(
        cls,
        rows: int,
        columns: int,
        contents: Sequence[Content],
        content_at: Callable[[State, int], int] | None = None,
        wrap: bool = False,
    ) -> Board:
        """`Board.squares(3, 3, [Content("mark", 0), Content("mark", 1), Content("empty")])`"""
        return cls("squares", (columns,) * rows, tuple(contents), content_at, wrap)

    @classmethod
    def hexagons(
        cls,
        rows: Sequence[int],
        contents: Sequence[Content],
        content_at: Callable[[State, int], int] | None = None,
        wrap: bool = False,
    ) -> Board:
        """From each row's length: `[3, 4, 5, 4, 3]` is a hexagon, and `[11] * 11` a rhombus.

        A row that is longer than the one above starts half a cell to its left. Any other starts
        half a cell to its right.
        """
        return cls("hexagons", tuple(rows), tuple(contents), content_at, wrap)


@dataclass(frozen=True)
class Repetition:
    """As `REPETITION`, it draws a game in which one position occurs this many times.

    Fields with `compare=False`, and words after the `POSITION_WORDS`, do not count.
    """

    times: int = 3


@dataclass(frozen=True)
class Judge:
    """As `OPENING_JUDGE`, it keeps lopsided openings out of matches.

    An opening is dealt only if a two-ply search scores it within `margin` of zero. `weights` is
    a name in the game's `WEIGHTS`, or the values of some of its default features.
    """

    weights: str | Mapping[str, float]
    margin: float


@dataclass(frozen=True)
class WeightsFolder:
    """As `WEIGHTS`, it makes each NAME.xml there the agent NAME, and book.json the game's book.

    A relative path starts at the game's own file.
    """

    path: str | PathLike[str]


@dataclass(frozen=True)
class Piece:
    side: int
    kind: str = ""
    """Where pieces differ, its name. It is drawn as the `Content` of that name is."""


@dataclass(frozen=True)
class Cell:
    """Neighbouring centres are one unit apart, and y grows downwards."""

    name: str
    x: float
    y: float
    piece: Piece | None = None
    ground: Literal["plain", "side", "corner", "wall", "pit", "removed"] = "plain"
    doomed: bool = False
    winning: bool = False


@dataclass(frozen=True)
class Label:
    """A coordinate in the margin."""

    text: str
    x: float
    y: float


def grid_labels(columns: Sequence[object], rows: Sequence[object]) -> list[Label]:
    """Coordinates above and to the left of a board whose first cell is at (0, 0)."""
    above = [Label(str(text), x, -0.8) for x, text in enumerate(columns)]
    return above + [Label(str(text), -0.8, y) for y, text in enumerate(rows)]


@dataclass(frozen=True)
class Picture:
    tiling: Literal["squares", "crossings", "hexagons"]
    cells: Sequence[Cell]
    labels: Sequence[Label] = ()
    note: str = ""
    """What the board alone does not say, such as a countdown."""
    stage: str = ""
    """Where play has stages, which one this is. Each gets a heat map of its own."""


@dataclass(frozen=True)
class View:
    """As `VIEW`, it draws the game. Its functions are never compiled."""

    picture: Callable[[State], Picture]
    path: Callable[[Any], Sequence[str]]
    """The cells to click for an action: one to place a piece, two to move one, or none."""
    title: str = ""
    rules: str = ""
    """Enough for a newcomer to play."""
    dark_side: int = 1
    add_piece: Callable[[State, str, int], bool] | None = None
    """For heat maps: put a side's piece on an empty cell. False if play could not go on so."""
