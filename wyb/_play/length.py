"""How long games last, so that a clock can be spread over them."""

from functools import lru_cache

import numpy as np

from wyb._base.seeds import derive_seed
from wyb._eval.model import Model
from wyb._play.openings import random_opening
from wyb._play.playout import play_out
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit, SearchSettings

_GAMES, _EFFORT = 24, Limit(nodes=300)
_QUANTILE = 0.8  # time that is left over costs less than time that has run out


@lru_cache(maxsize=16)
def usual_moves(model: Model) -> int:
    """Of one side, in a fairly long game of these weights against themselves.

    It is 0 for a game that plans for itself, with `clock_share`.
    """
    game = model.inputs.game
    if game.spec.declares("clock_share"):
        return 0

    def moves_in(number: int) -> int:
        seed = derive_seed(0, "length", number)
        first, second = (Searcher(model, side, _EFFORT, SearchSettings(), seed) for side in (0, 1))
        trace = play_out(random_opening(game, seed, for_learning=True), (first, second), True)
        return (game.spec.opening_plies + trace.plies + 1) // 2

    lengths = [moves_in(number) for number in range(_GAMES)]
    return max(int(np.quantile(lengths, _QUANTILE)), 1)
