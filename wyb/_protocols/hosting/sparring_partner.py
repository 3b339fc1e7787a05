"""An opponent that tries to make a game long, rather than to win it."""

import itertools
import math
import random

from wyb._play.agent_spec import default_spec, weights_of
from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._search.searcher import Searcher
from wyb._search.seat import Seat
from wyb._search.settings import Limit, SearchSettings

_IN_EARNEST = Limit(nodes=30_000)
_AT_A_GLANCE = Limit(depth=1)


class SparringPartner(Seat):
    """It captures only when well behind, and otherwise just keeps out of harm's way."""

    def __init__(self, game: Game, side: int, seed: int) -> None:
        strong = weights_of(default_spec(game), game)
        plain = weights_of(default_spec(game, "material"), game)
        margin = 2.0 if plain.features == "material" else 0.0
        self._earnest = Searcher(strong.model, side, _IN_EARNEST, SearchSettings(), seed)
        self._glance = Searcher(strong.model, 1 - side, _AT_A_GLANCE, SearchSettings(), seed)
        self._judge = Searcher(plain.model, 1 - side, _AT_A_GLANCE, SearchSettings(), seed)
        self._well_behind = -margin / plain.model.unit
        self._random, self._turns = random.Random(seed), itertools.count()
        self.staged: dict[int, int] = {}  # a move that it makes on one of its turns, legal or not

    def choose(self, position: Position) -> int:
        if (turn := next(self._turns)) in self.staged:
            return self.staged[turn]
        side, captures = position.side, position.game.rules.listed("noisy_moves", position.state)
        after = {move: position.after(move) for move in position.moves() if move not in captures}
        lasting = [move for move in after if after[move].winner is None]
        leads = {move: _score(self._judge, after[move], side) for move in lasting}
        lead = max(leads.values(), default=-math.inf)
        if lead <= self._well_behind:
            return self._earnest.choose(position)
        safe = [move for move in lasting if leads[move] >= min(lead, 0.0)]
        self._random.shuffle(safe)
        # The first move that it does not think bad: its best would crowd out a weak Player.
        scores = {}
        for move in safe:
            scores[move] = _score(self._glance, after[move], side)
            if scores[move] >= 0:
                return move
        return max(safe, key=scores.__getitem__)


def _score(searcher: Searcher, position: Position, side: int) -> float:
    searcher.choose(position)
    return searcher.turn.score * (1 if position.side == side else -1)
