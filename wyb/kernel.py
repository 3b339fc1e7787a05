"""The vocabulary for writing games and features.

A kernel is a plain function over whole numbers, floats and lists of them. The engine compiles
it for search and training, and runs the very same function uncompiled for single positions,
debugging and exported agents. Keep every whole number within 0 to 2**63 - 1 (mask after a left
shift or a multiplication), or small if negative, and the two ways agree.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, List, Literal, Protocol, Sequence, TypeVar

__all__ = [
    "DRAW",
    "ONGOING",
    "UNSOLVED",
    "FeatureSet",
    "Features",
    "Moves",
    "Option",
    "State",
    "Table",
    "feature",
    "lowest_bit",
    "popcount",
]

State = List[int]
"""A whole position, as a fixed number of 64-bit words."""

Moves = List[int]
"""A buffer that a move generator fills. A move is any whole number from 0 up."""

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
