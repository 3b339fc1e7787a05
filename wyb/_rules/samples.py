"""Positions from seeded random play."""

import random
from collections.abc import Iterator
from itertools import islice, pairwise, repeat

from wyb._base.errors import UserCodeError
from wyb._base.seeds import derive_seed
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.random_play import Step, random_line
from wyb.kernel import ONGOING

_SET_UPS = 1000


def playable_set_up(game: Game, seed: int) -> tuple[int, Position]:
    """A start, and its seed. A random set-up that is already over is drawn again."""
    for _ in range(_SET_UPS):
        if (start := game.start(seed)).outcome == ONGOING:
            return seed, start
        seed = derive_seed(seed, "set-up")
    raise UserCodeError(
        f"{game.source.label}: {_SET_UPS:,} set-ups in a row were over before the first move; "
        "make start give positions that can be played"
    )


def random_game(start: Position, rng: random.Random) -> Iterator[Step]:
    return random_line(start, rng, start.game.spec.max_plies, Position.moves, Position.after)


def random_steps(start: Position, count: int) -> list[tuple[Position, int]]:
    """Unfinished positions of as many games as it takes, each with the move that is then played."""
    games = map(random_game, repeat(start), repeat(random.Random(0)))
    steps = ((one.position, other.move) for game in games for one, other in pairwise(game))
    return list(islice(steps, count))
