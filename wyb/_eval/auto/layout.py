"""The layout: what is read from a state, and what is shared. A weights file holds it as data.

A *slot* is one thing that is read: a cell, a field of a word, or last of all the side to move. An
*input* is a slot with one of its values, so a position shows exactly one input for each slot.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from wyb._eval.auto.geometry import Permutation, Shape
from wyb._rules.game import Game
from wyb.kernel import Board, Content

MAX_INPUTS = 16_384
MAX_VALUES = 256  # a slot is a byte
MAX_ENTRIES = 4_000_000  # over all the windows
MAX_FILLINGS = 729  # of one window: more would each be seen too seldom
MAX_STAGES = 4

Kind = Literal["symbol", "number", "bit"]
Family = tuple[tuple[int, ...], ...]
"""The slots of windows that share their weights, as those of one shape do."""


@dataclass(frozen=True)
class Field:
    """A bit of a word, or else `(word - low) >> shift`, kept within 0 to `values` - 1."""

    kind: Kind
    word: int
    shift: int
    low: int
    values: int
    partner: int
    """The field that stands in this one's place from the other side, such as the other score."""
    stages: tuple[int, ...] = ()
    """Of one field at most: the values at which a new stage of the game begins."""

    @property
    def name(self) -> str:
        return f"word {self.word}" + (f", bit {self.shift}" if self.kind == "bit" else "")


@dataclass(frozen=True)
class Layout:
    board: Board | None  # without its `content_at`
    symmetries: tuple[Permutation, ...]  # they generate all the others
    flip: Permutation | None
    """How the second side's cells become the first's. With none, inputs are the first side's."""
    fields: tuple[Field, ...]
    shapes: tuple[Shape, ...]  # of the windows
    moves: tuple[Permutation, ...] = field(default=(), repr=False)
    """Where the fields' inputs go under each of `symmetries`, and last under `flip`.

    With none, they stay where they are, except that the flip exchanges partners.
    """
    tuples: tuple[Family, ...] = field(default=(), repr=False)  # more windows, which hold words

    @property
    def cells(self) -> int:
        return sum(self.board.rows) if self.board else 0

    @property
    def contents(self) -> tuple[Content, ...]:
        return tuple(self.board.contents) if self.board else ()

    @property
    def slot_sizes(self) -> list[int]:
        return [len(self.contents)] * self.cells + [each.values for each in self.fields] + [2]


def misfit(layout: Layout, game: Game) -> str | None:
    """Why the game no longer shows what the layout reads."""
    if any(each.word >= game.position_words for each in layout.fields):
        return "they read words that its positions do not have"
    if layout.board is None:
        return None
    if (board := game.spec.board()) is None:
        return "they were learned on a BOARD, which it does not declare"
    if replace(board, content_at=None) != layout.board:
        return "they were learned on a BOARD with another shape or other contents"
    return None


def counterparts(contents: tuple[Content, ...]) -> list[int] | None:
    """Each content as the other side sees it, if every piece has a counterpart."""
    others = [each if each.side is None else Content(each.name, 1 - each.side) for each in contents]
    return [*map(contents.index, others)] if set(others) == set(contents) else None
