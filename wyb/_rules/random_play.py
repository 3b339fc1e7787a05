"""Seeded random play, a move at a time."""

import random
from collections.abc import Iterator

from wyb._rules.position import Position


def random_game(position: Position, rng: random.Random) -> Iterator[tuple[Position, int]]:
    """Each unfinished position, up to the ply limit, with the move that is then played."""
    for _ in range(position.game.spec.max_plies):
        if not (moves := position.moves()):
            return
        yield position, (move := rng.choice(moves))
        position = position.after(move)
