"""A witness: one game, with a checksum of what a layout read at each ply.

`auto` and a network know a state's words only by their places. After an edit that moves a word, or
changes what it counts, they would read something else, and nothing but their play would show it.
"""

import random
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise

from wyb._eval.auto.layout import Layout
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._rules.samples import random_game

MAX_PLIES = 120

Step = tuple[int, int]
"""A move, and the checksum after it. The first step is the start, whose move is 0."""


@lru_cache(maxsize=8)  # a run saves its weights often
def witness_of(game: Game, layout: Layout) -> list[Step]:
    played = islice(pairwise(random_game(game.start(), random.Random(0))), MAX_PLIES + 1)
    return [(step.move, _checksum(step.position, layout)) for step, _ in played]


def first_difference(steps: Sequence[Step], game: Game, layout: Layout) -> int | None:
    """The ply at which the game cannot show what it did. Its moves may have been renumbered."""
    position = game.start()
    for ply, (move, checksum) in enumerate(steps):
        likeliest_first = sorted(position.moves(), key=lambda each: each != move)
        reached = map(position.after, likeliest_first) if ply else [position]
        if not (same := next((p for p in reached if _checksum(p, layout) == checksum), None)):
            return ply
        position = same
    return None


def _checksum(position: Position, layout: Layout) -> int:
    state = position.state
    cells = position.game.held(state) if layout.board and position.game.spec.board() else []
    words = [state[word] for word in sorted({each.word for each in layout.fields})]
    return zlib.crc32(" ".join(map(str, [*cells, *words, position.side])).encode())
