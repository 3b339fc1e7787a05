"""An opponent that tries to make a game long, rather than to win it."""

import random

from wyb._agents.agent import Contestant
from wyb._agents.spec import default_spec, weights_of
from wyb._search.conventions import DECIDED
from wyb._search.searcher import Searcher
from wyb._search.settings import Limit, SearchSettings
from wyb.games._game import Game
from wyb.games._position import Position

_IN_EARNEST = Limit(nodes=30_000)
_AT_A_GLANCE = Limit(depth=1)


class SparringPartner(Contestant):
    """Behind, it plays its best. Otherwise it gives back any lead, to keep the game going."""

    def __init__(self, game: Game, side: int, seed: int) -> None:
        best = default_spec(game)
        judge, _ = game._declared("OPENING_JUDGE", (best, None))
        strong, plain = weights_of(best, game), weights_of(judge, game)
        self._earnest = Searcher(strong, side, _IN_EARNEST, SearchSettings(), seed)
        self._glance = Searcher(strong, 1 - side, _AT_A_GLANCE, SearchSettings(), seed)
        self._judge = Searcher(plain, 1 - side, _AT_A_GLANCE, SearchSettings(), seed)
        self._random = random.Random(seed)

    def choose(self, position: Position) -> int:
        side, moves = position._side, position._moves()
        self._random.shuffle(moves)
        after = {move: position._after(move) for move in moves}
        lasting = [move for move in moves if after[move].winner is None]
        leads = {move: min(_score(self._judge, after[move], side), DECIDED) for move in lasting}
        least = min((lead for lead in leads.values() if lead >= 0), default=None)
        if least is None:
            return self._earnest.choose(position)
        level = [move for move in lasting if leads[move] == least]
        return max(level, key=lambda move: min(_score(self._glance, after[move], side), DECIDED))


def _score(searcher: Searcher, position: Position, side: int) -> float:
    searcher.choose(position)
    return searcher.seat.score * (1 if position._side == side else -1)
