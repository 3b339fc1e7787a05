"""Seeded random play, a move at a time, in whatever form a game has."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple


class Step(NamedTuple):
    position: Any
    move: Any = 0  # that led here, unless this is the start
    choices: int = 0  # how many moves it was drawn from


def random_line(
    position: Any,
    rng: random.Random,
    plies: int,
    moves_of: Callable[[Any], Sequence[Any]],
    after: Callable[[Any, Any], Any],
) -> Iterator[Step]:
    """The start, and each position up to one with no moves. Each is given before it is asked."""
    yield Step(position)
    for _ in range(plies):
        if not (moves := moves_of(position)):
            return
        position = after(position, move := rng.choice(moves))
        yield Step(position, move, len(moves))
