"""Positions from seeded random play, on which users' code is tried when it is first compiled."""

import random
from functools import cache

from wyb._base.errors import UserCodeError
from wyb._base.seeds import derive_seed
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb.kernel import ONGOING

_MOST_GAMES = 8
_FEWEST_PLIES = 60
_WORK = 25_000  # words and moves, summed over the plies: uncompiled play is slow
_SPREAD = 40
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


@cache
def sampled_positions(game: Game) -> list[Position]:
    """The start, the end of each game, and others from all through them."""
    rng = random.Random(0)
    passed: list[Position] = []
    ends: list[Position] = []
    work = 0
    while len(ends) < _MOST_GAMES and work < _WORK:
        position = game.start(len(ends))
        for _ in range(game.spec.max_plies):
            if (work >= _WORK and len(passed) >= _FEWEST_PLIES) or not (moves := position.moves()):
                break
            passed.append(position)
            work += game.state_size + len(moves)
            position = position.after(rng.choice(moves))
        ends.append(position)
    return [game.start(), *rng.sample(passed, min(_SPREAD, len(passed))), *ends]
